"""The table of characteristics, and the table of odds ratios."""

from collections.abc import Callable, Iterable, Iterator
from functools import partial
from typing import NamedTuple

from chartsift.engine.study.characteristics import Characteristic, Spread
from chartsift.engine.study.odds import PER_UNIT, Model, Odds
from chartsift.engine.study.variables import MOST_LEVELS
from chartsift.store.report.sections.quality import of_group
from chartsift.store.report.tables import Cell, Table, Tone, number
from chartsift.store.workflows.study.disparities import Disparities
from chartsift.store.workflows.study.documentation import PatientGroup

SIGNIFICANT = 0.05
LONGEST_LABEL = 40

_ONE_SIDED = "in a covariate's level where all have the same outcome"
_Test = Callable[[object], bool]


def _group(study: Disparities, column: str, label: str, holds: _Test, had: bool | None = None) -> PatientGroup:
    quality = study.quality
    pairs = zip(quality.denominator, study.variables[column].values, strict=True)
    patients = [one for one, value in pairs if holds(value) and had in (None, one.patient_id not in quality.gaps)]
    side = {None: "", True: f", with {quality.terms.having}", False: f", {quality.terms.lacking}"}[had]
    return PatientGroup(f"{column} {label}{side}", patients)


def _is(level: str | None) -> _Test:
    return lambda value: value == level


def _is_known_and_not(level: str | None) -> _Test:
    return lambda value: value not in (None, level)


def _label(text: str, tone: Tone = "", *, indented: bool = True) -> Cell:
    return Cell(text if len(text) < LONGEST_LABEL else f"{text[: LONGEST_LABEL - 2]}…", tone, indented=indented)


def _right(text: str, tone: Tone = "") -> Cell:
    return Cell(text, tone, right=True)


def _p(p: float | None) -> Cell:
    if p is None:
        return _right("–", "faint")
    return _right("<0.001" if p < 0.001 else f"{p:.3f}", "strong" if p < SIGNIFICANT else "")


def characteristics_table(study: Disparities) -> Table[Cell]:
    quality = study.quality
    sizes = len(quality.denominator), len(quality.documented.patients), len(quality.gaps)
    table = Table[Cell]("Characteristics", ["", "All", quality.terms.heading, "Without", "p", "Test"])
    table.caption = (
        f"Patients of {quality.plan.cohort} with and without {quality.outcome}: n (% of the column), or mean (SD)."
        " Missing values take no part in a test."
    )
    if study.too_varied:
        table.caption += f" Not shown, with more than {MOST_LEVELS} levels: {', '.join(study.too_varied)}."
    groups = PatientGroup(quality.plan.cohort, quality.denominator), quality.documented, quality.undocumented
    counts = [number(len(group.patients))._replace(opens=partial(PatientGroup, *group)) for group in groups]
    table.add(*of_group([Cell("Patients", "strong"), *counts, _right(""), Cell()], partial(PatientGroup, *groups[0])))
    for each in study.characteristics:
        for cells, label, holds in _characteristic_rows(each, sizes):
            group = partial(_group, study, each.name, label, holds)
            cells[2:4] = (cells[2 + side]._replace(opens=partial(group, had=not side)) for side in (0, 1))
            table.add(*of_group(cells, group))
    return table


def _characteristic_rows(each: Characteristic, sizes: tuple[int, ...]) -> Iterator[tuple[list[Cell], str, _Test]]:
    spreads = (each.spread.all, each.spread.with_outcome, each.spread.without_outcome) if each.spread else (None,) * 3
    heading = [
        _label(each.name, "strong", indented=False),
        *map(_spread, spreads),
        _p(each.p),
        Cell(each.test, "muted"),
    ]
    yield heading, "known", _is_known_and_not(None)
    for level, counts in (*each.levels.items(), *([(None, each.missing)] if each.missing.all else [])):
        tone: Tone = "" if level else "muted"
        label = level or ("no number" if each.spread else "missing")
        pairs = zip((counts.all, counts.with_outcome, counts.without_outcome), sizes, strict=True)
        figures = (_right(f"{count:,} {f'({count / size:.0%})':>5}" if size else "–", tone) for count, size in pairs)
        yield [_label(label, tone), *figures, Cell(), Cell()], label, _is(level)


def _spread(spread: Spread | None) -> Cell:
    if not spread or spread.mean is None:
        return _right("–" if spread else "")
    places = 1 if abs(spread.mean) >= 10 else 2
    return _right(f"{spread.mean:,.{places}f} ({'–' if spread.sd is None else f'{spread.sd:,.{places}f}'})")


class _Line(NamedTuple):
    """A row of the odds table or the plot: a factor's heading, its reference level, or a level with odds."""

    label: Cell
    n: int | None
    group: Callable[[], PatientGroup]
    odds: tuple[Odds, Odds] | None = None
    """Unadjusted, then adjusted."""

    @property
    def in_place_of_odds(self) -> Cell:
        return Cell("" if self.n is None else "reference", "muted")


def odds_lines(study: Disparities) -> Iterator[_Line]:
    for factor in study.odds:
        model = factor.unadjusted
        group = partial(_group, study, model.factor)
        if not factor.is_pooled:
            yield _Line(
                _label(model.factor, "strong", indented=False), None, partial(group, "known", _is_known_and_not(None))
            )
        if model.reference and not factor.is_pooled:
            yield _Line(
                _label(model.reference), model.reference_n, partial(group, model.reference, _is(model.reference))
            )
        for odds in zip(model.odds, factor.adjusted.odds, strict=True):
            level = odds[0].level
            holds = _is_known_and_not(model.reference) if factor.is_pooled or not model.reference else _is(level)
            label = _label(level, "emphasis" if factor.is_pooled or level == PER_UNIT else "")
            yield _Line(label, odds[0].n, partial(group, level, holds), odds)


def ratio_cell(odds: Odds, problems: list[str]) -> Cell:
    """Where there is no estimate, a letter for the reason, which is added to `problems`."""
    if odds.odds_ratio is None or not odds.interval:
        problems += [] if odds.problem in problems else [odds.problem]
        return Cell(f"no estimate ({chr(ord('a') + problems.index(odds.problem))})", "caution")
    ratio, low, high = (f"{x:.2f}" if 0.01 <= x < 100 else f"{x:.3g}" for x in (odds.odds_ratio, *odds.interval))
    return Cell(f"{ratio} ({low}–{high})")


def _left_out(models: Iterable[Model]) -> str:
    return "; ".join(
        f"{count:,} {why} ({model.factor})"
        for model in models
        for why, count in (("with missing values", model.missing), (_ONE_SIDED, model.uninformative))
        if count
    )


def odds_caption(study: Disparities, problems: list[str], *, both: bool) -> str:
    if not study.odds:
        return "No factor is chosen. Name some with --factor, or in the study's settings."
    adjusted = f"Adjusted for {', '.join(study.covariates)}" if study.covariates else "Unadjusted"
    parts = [f"Odds ratios (95% intervals) of having {study.quality.outcome}. {adjusted}; one model for each factor."]
    factors = [factor for factor in study.odds if not factor.is_pooled]
    left_out = _left_out(factor.adjusted for factor in factors)
    if both and (unadjusted := _left_out(factor.unadjusted for factor in factors)) != left_out:
        parts.append(f"Left out when unadjusted: {unadjusted or 'none'}. When adjusted: {left_out}.")
    elif left_out:
        parts.append(f"Left out: {left_out}.")
    parts += [f"({chr(ord('a') + index)}) {why[0].upper()}{why[1:]}." for index, why in enumerate(problems)]
    return " ".join(parts)


def odds_table(study: Disparities) -> Table[Cell]:
    kinds = ["Unadjusted", "Adjusted"][: 2 if study.covariates else 1]
    table = Table[Cell](
        f"Odds of {study.quality.terms.event}", ["", "n", *(name for kind in kinds for name in (kind, "p"))]
    )
    problems: list[str] = []
    for line in odds_lines(study):
        if line.odds:
            figures = [cell for odds in line.odds[: len(kinds)] for cell in (ratio_cell(odds, problems), _p(odds.p))]
        else:
            figures = [line.in_place_of_odds, _right("")] * len(kinds)
        table.add(*of_group([line.label, _right("") if line.n is None else number(line.n), *figures], line.group))
    table.caption = odds_caption(study, problems, both=True)
    return table
