"""The table of characteristics, the table of odds ratios and its forest plot."""

import math
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from typing import NamedTuple

from rich.text import Text

from chartsift.engine.study.characteristics import Characteristic, Spread
from chartsift.engine.study.odds import PER_UNIT, Model, Odds
from chartsift.engine.study.variables import MOST_LEVELS
from chartsift.store.workflows.study.disparities import Disparities
from chartsift.store.workflows.study.documentation import Group
from chartsift.tui.display import one_line
from chartsift.tui.reports.grid import number
from chartsift.tui.reports.quality import PatientGrid

SIGNIFICANT = 0.05
LONGEST_LABEL = 40
# The plot's axis runs from 1/16 to 16 at most. An interval that goes further ends in an arrow.
MOST_DOUBLINGS = 4

_SIDES = {None: "", True: ", with a score", False: ", with no score"}
_ONE_SIDED = "in a covariate's level where all have the same outcome"
_Test = Callable[[object], bool]


def disparity_grids(study: Disparities, plot_width: int = 41) -> list[PatientGrid]:
    return [characteristics_grid(study), odds_grid(study), forest_grid(study, plot_width)]


def _group(study: Disparities, column: str, label: str, holds: _Test, had: bool | None = None) -> Group:
    quality = study.quality
    pairs = zip(quality.denominator, study.variables[column].values, strict=True)
    patients = [one for one, value in pairs if holds(value) and had in (None, one.patient_id not in quality.gaps)]
    return Group(f"{column} {label}{_SIDES[had]}", patients)


def _is(level: str | None) -> _Test:
    return lambda value: value == level


def _is_known_and_not(level: str | None) -> _Test:
    return lambda value: value not in (None, level)


def _label(text: str, style: str = "", indent: int = 2) -> Text:
    label = Text(" " * indent) + one_line(text, style)
    label.truncate(LONGEST_LABEL, overflow="ellipsis")
    return label


def _right(text: str, style: str = "") -> Text:
    return Text(text, style, justify="right")


def _p(p: float | None) -> Text:
    if p is None:
        return _right("–", "faint")
    return _right("<0.001" if p < 0.001 else f"{p:.3f}", "bold" if p < SIGNIFICANT else "")


def characteristics_grid(study: Disparities) -> PatientGrid:
    quality = study.quality
    sizes = len(quality.denominator), quality.measure.documented, len(quality.gaps)
    grid = PatientGrid("Characteristics", ["", "All", "With score", "Without", "p", "Test"])
    grid.caption = (
        f"Patients of {quality.plan.cohort} with and without {quality.outcome}: n (% of the column), or mean (SD)."
        " Missing values take no part in a test."
    )
    if study.too_varied:
        grid.caption += f" Not shown, with more than {MOST_LEVELS} levels: {', '.join(study.too_varied)}."
    everyone = Group(quality.plan.cohort, quality.denominator)
    grid.add([Text("Patients", "bold"), *map(number, sizes), _right(""), Text()], lambda: everyone)
    grid.groups |= {(0, 2): lambda: quality.documented, (0, 3): lambda: quality.undocumented}
    for each in study.characteristics:
        for cells, label, holds in _characteristic_rows(each, sizes):
            group, row = partial(_group, study, each.name, label, holds), len(grid.rows)
            grid.add(cells, group)
            grid.groups |= {(row, 2): partial(group, had=True), (row, 3): partial(group, had=False)}
    return grid


def _characteristic_rows(each: Characteristic, sizes: tuple[int, ...]) -> Iterator[tuple[list[Text], str, _Test]]:
    spreads = (each.spread.all, each.spread.with_outcome, each.spread.without_outcome) if each.spread else (None,) * 3
    heading = [_label(each.name, "bold", 0), *map(_spread, spreads), _p(each.p), Text(each.test, "muted")]
    yield heading, "known", _is_known_and_not(None)
    for level, counts in (*each.levels.items(), *([(None, each.missing)] if each.missing.all else [])):
        style, label = ("", level) if level else ("muted", "no number" if each.spread else "missing")
        pairs = zip((counts.all, counts.with_outcome, counts.without_outcome), sizes, strict=True)
        figures = (_right(f"{count:,} {f'({count / size:.0%})':>5}" if size else "–", style) for count, size in pairs)
        yield [_label(label, style), *figures, Text(), Text()], label, _is(level)


def _spread(spread: Spread | None) -> Text:
    if not spread or spread.mean is None:
        return _right("–" if spread else "")
    places = 1 if abs(spread.mean) >= 10 else 2
    return _right(f"{spread.mean:,.{places}f} ({'–' if spread.sd is None else f'{spread.sd:,.{places}f}'})")


class _Line(NamedTuple):
    """A row of the odds table or the plot: a factor's heading, its reference level, or a level with odds."""

    label: Text
    n: int | None
    group: Callable[[], Group]
    odds: tuple[Odds, Odds] | None = None
    """Unadjusted, then adjusted."""

    @property
    def in_place_of_odds(self) -> Text:
        return Text("" if self.n is None else "reference", "muted")


def _lines(study: Disparities) -> Iterator[_Line]:
    for factor in study.odds:
        model = factor.unadjusted
        group = partial(_group, study, model.factor)
        if not factor.is_pooled:
            yield _Line(_label(model.factor, "bold", 0), None, partial(group, "known", _is_known_and_not(None)))
        if model.reference and not factor.is_pooled:
            yield _Line(
                _label(model.reference), model.reference_n, partial(group, model.reference, _is(model.reference))
            )
        for odds in zip(model.odds, factor.adjusted.odds, strict=True):
            level = odds[0].level
            holds = _is_known_and_not(model.reference) if factor.is_pooled or not model.reference else _is(level)
            label = _label(level, "italic" if factor.is_pooled or level == PER_UNIT else "")
            yield _Line(label, odds[0].n, partial(group, level, holds), odds)


def _ratio(odds: Odds, problems: list[str]) -> Text:
    """Where there is no estimate, a letter for the reason, which is added to `problems`."""
    if odds.odds_ratio is None or not odds.interval:
        problems += [] if odds.problem in problems else [odds.problem]
        return Text(f"no estimate ({chr(ord('a') + problems.index(odds.problem))})", "caution")
    ratio, low, high = (f"{x:.2f}" if 0.01 <= x < 100 else f"{x:.3g}" for x in (odds.odds_ratio, *odds.interval))
    return Text(f"{ratio} ({low}–{high})")


def _left_out(models: Iterable[Model]) -> str:
    return "; ".join(
        f"{count:,} {why} ({model.factor})"
        for model in models
        for why, count in (("with missing values", model.missing), (_ONE_SIDED, model.uninformative))
        if count
    )


def _caption(study: Disparities, problems: list[str], *, both: bool) -> str:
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


def odds_grid(study: Disparities) -> PatientGrid:
    kinds = ["Unadjusted", "Adjusted"][: 2 if study.covariates else 1]
    grid = PatientGrid("Odds of a documented score", ["", "n", *(name for kind in kinds for name in (kind, "p"))])
    problems: list[str] = []
    for line in _lines(study):
        if line.odds:
            figures = [cell for odds in line.odds[: len(kinds)] for cell in (_ratio(odds, problems), _p(odds.p))]
        else:
            figures = [line.in_place_of_odds, _right("")] * len(kinds)
        grid.add([line.label, _right("") if line.n is None else number(line.n), *figures], line.group)
    grid.caption = _caption(study, problems, both=True)
    return grid


def forest_grid(study: Disparities, width: int) -> PatientGrid:
    lines = list(_lines(study))
    ends = [end for line in lines if line.odds for end in line.odds[1].interval or ()]
    axis = _Axis(min(MOST_DOUBLINGS, max([1, *(math.ceil(abs(math.log2(end))) for end in ends)])), (width - 1) // 2)
    kind = "Adjusted" if study.covariates else "Unadjusted"
    heading = f"{'← less often':>{axis.half - 1}}   more often →"
    grid = PatientGrid("Forest plot", ["", heading, kind])
    problems: list[str] = []
    for line in lines:
        odds = line.odds[1] if line.odds else None
        grid.add([line.label, axis.plot(odds), _ratio(odds, problems) if odds else line.in_place_of_odds], line.group)
    grid.rows += [[Text(), part, Text()] for part in axis.scale() if lines]
    grid.caption = _caption(study, problems, both=False)
    return grid


class _Axis(NamedTuple):
    """Logarithmic, with 1 in the middle."""

    doublings: int
    half: int

    def place(self, ratio: float) -> int:
        return self.half + round(math.log2(ratio) / self.doublings * self.half)

    def end_at(self, ratio: float) -> int:
        """Never rounded onto the middle line, which an interval should touch only if it includes 1."""
        place = self.place(ratio)
        return place if place != self.half else place + (ratio > 1) - (ratio < 1)

    def plot(self, odds: Odds | None) -> Text:
        last = 2 * self.half
        marks = {self.half: ("│", "faint")}
        if odds and odds.odds_ratio and odds.interval:
            style = "caution" if (odds.p or 0) < SIGNIFICANT else "accent"
            (low, high), ratio = map(self.end_at, odds.interval), self.place(odds.odds_ratio)
            marks |= {x: ("┼" if x == self.half else "─", style) for x in range(max(0, low), min(last, high) + 1)}
            marks |= {ratio: ("■", style)}
            marks |= {x: (arrow, style) for x, arrow, off in ((0, "◂", low < 0), (last, "▸", high > last)) if off}
        return Text.assemble(*(marks.get(x, " ") for x in range(last + 1)))

    def scale(self) -> tuple[Text, Text]:
        width = 2 * self.half + 1
        ticks = {self.place(2.0**power): power for power in range(-self.doublings, self.doublings + 1)}
        labels = ""
        for x, power in ticks.items():
            label = f"1/{2**-power}" if power < 0 else str(2**power)
            start = min(max(0, x - len(label) // 2), width - len(label))
            if (not labels or start > len(labels)) and (power >= 0 or start + len(label) < self.half):
                labels = labels.ljust(start) + label
        return Text("".join("┴" if x in ticks else "─" for x in range(width)), "muted"), Text(labels, "muted")
