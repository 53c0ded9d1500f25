"""The study's tables, less the small counts and every figure from which one could be worked out."""

import re
from collections import Counter
from dataclasses import replace
from typing import NamedTuple

from msgspec import structs

from chartsift.engine.study.characteristics import Characteristic, Sides
from chartsift.engine.study.odds import Model
from chartsift.engine.study.variables import Levels, Variable
from chartsift.store.report.sections.disparities import characteristics_table
from chartsift.store.report.sections.quality import measure_table
from chartsift.store.report.small_counts import HIDDEN, is_small, rows_to_hide
from chartsift.store.report.tables import Cell, Table
from chartsift.store.workflows.study.disparities import Disparities, FactorOdds
from chartsift.store.workflows.study.outcome import Outcome

POOLED = "pooled values"
_KNOWN = "known"


class _Hidden(NamedTuple):
    """One column's rows. The missing values' row is None, and a column of numbers has just one other."""

    levels: dict[str | None, Sides[int]]
    pooled: set[str | None]
    """Taken as one row and not named: a rare value can name someone, and to name a level says that it is not small."""
    splits: set[str | None]
    """The rows whose counts with and without a score are hidden."""


def _hidden_in(variable: Variable, quality: Outcome) -> _Hidden:
    is_levels = isinstance(variable, Levels)
    values = [None if value is None else str(value) if is_levels else _KNOWN for value in variable.values]
    sizes = list(Counter(values).items())
    pooled = {sizes[row][0] for row in rows_to_hide([[size] for _, size in sizes])}
    values = [POOLED if value in pooled else value for value in values]
    counts = Counter(zip(values, (one.patient_id not in quality.gaps for one in quality.denominator), strict=True))
    names = sorted(set(values), key=lambda name: (name is None, name == POOLED, str(name).casefold()))
    splits = [(counts[name, True], counts[name, False]) for name in names]
    levels = {name: Sides(sum(split), *split) for name, split in zip(names, splits, strict=True)}
    return _Hidden(levels, pooled, {names[row] for row in rows_to_hide(splits)})


def has_small_side(quality: Outcome) -> bool:
    return is_small(len(quality.documented.patients), len(quality.gaps))


def hidden_measure(quality: Outcome) -> Table[Cell]:
    table = measure_table(quality)
    sides, reasons = table.rows[:2], table.rows[2:]
    if has_small_side(quality):
        caption = f"Hidden, as only a few patients have {quality.terms.having}, or only a few have none."
        return replace(table, rows=[[row[0], HIDDEN, HIDDEN] for row in sides], caption=caption)
    counts, total = [int(row[1].figure.value or 0) for row in reasons if row[1].figure], len(quality.gaps)
    if is_small(*counts, *(total - count for count in counts), sum(counts) - total):
        return replace(table, rows=sides, caption=f"{table.caption} The reasons for having no score are hidden.")
    return table


def hidden_characteristics(study: Disparities) -> Table[Cell]:
    table = characteristics_table(replace(study, characteristics=[]))
    if has_small_side(study.quality):
        table.rows[0][2:4] = HIDDEN, HIDDEN
    for each in study.characteristics:
        table.rows += _rows(study, each, _hidden_in(study.variables[each.name], study.quality))
    table.caption += f" Small levels and a few missing values go uncounted, or join the next smallest as {POOLED}."
    return table


def _rows(study: Disparities, each: Characteristic, hidden: _Hidden) -> list[list[Cell]]:
    levels = {} if each.spread else {name: counts for name, counts in hidden.levels.items() if name is not None}
    shown = structs.replace(each, levels=levels, missing=hidden.levels.get(None, Sides(0, 0, 0)))
    heading, *rows = characteristics_table(replace(study, characteristics=[shown])).rows[1:]
    for row, name in zip(rows, [*levels, None], strict=False):
        if name in hidden.splits:
            row[2:4] = HIDDEN, HIDDEN
    if not (means := each.spread):
        # With the totals known, one table of counts alone gives a p-value.
        heading[4:] = [HIDDEN, Cell()] if hidden.splits or hidden.pooled else heading[4:]
    elif has_small_side(study.quality) or is_small(means.with_outcome.n, means.without_outcome.n):
        heading[1:] = HIDDEN if is_small(means.all.n) else heading[1], HIDDEN, HIDDEN, HIDDEN, Cell()
    return [heading, *rows]


def with_shown_odds(study: Disparities) -> Disparities:
    """An odds ratio and its interval give back the counts behind them, so a level hidden in one table is in both."""
    if has_small_side(study.quality):
        return replace(study, odds=[])
    used = {*study.covariates, *(factor.adjusted.factor for factor in study.odds)}
    hidden = {name: _hidden_in(study.variables[name], study.quality) for name in used}
    gaps_are_hidden = any(None in hidden[name].pooled for name in study.covariates)
    odds = [_shown(factor, hidden[factor.adjusted.factor], gaps_are_hidden) for factor in study.odds]
    with_a_ratio = {factor.adjusted.factor for factor in odds if factor.adjusted.odds}
    return replace(study, odds=[factor for factor in odds if factor.adjusted.factor in with_a_ratio])


def _shown(factor: FactorOdds, hidden: _Hidden, gaps_are_hidden: bool) -> FactorOdds:
    plain, adjusted = factor.unadjusted, factor.adjusted
    levels = hidden.levels.keys() - hidden.splits
    if plain.reference is not None and plain.reference not in levels:
        levels = set()
    elif plain.reference is None or factor.is_pooled:
        # These are of all who have a value, and so tell how many have none.
        levels = set() if (hidden.splits | hidden.pooled) & {None, _KNOWN} else {odds.level for odds in plain.odds}
    left_out = plain.missing, adjusted.missing, adjusted.missing - plain.missing, adjusted.uninformative
    tells = gaps_are_hidden or None in hidden.pooled or is_small(*left_out)

    def shown(model: Model) -> Model:
        kept = (odds for odds in model.odds if odds.level in levels)
        odds = tuple(structs.replace(each, problem=re.sub(r"has \d+", "has few", each.problem)) for each in kept)
        return structs.replace(model, odds=odds, missing=0 if tells else model.missing, uninformative=0)

    return FactorOdds(shown(plain), shown(adjusted), factor.is_pooled)
