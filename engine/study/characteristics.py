"""Patients with and without an outcome, compared on one variable. Needs SciPy."""

from collections import Counter
from collections.abc import Sequence
from statistics import fmean, stdev
from typing import Generic, NamedTuple, TypeVar

from msgspec import Struct

from chartsift.engine.study.variables import Levels, Numbers, Variable

LEAST_EXPECTED_COUNT = 5
RESAMPLES = 9_999

Figure = TypeVar("Figure")


class Sides(Struct, Generic[Figure], frozen=True):
    all: Figure
    with_outcome: Figure
    without_outcome: Figure


class Spread(Struct, frozen=True):
    n: int
    mean: float | None
    sd: float | None


class Significance(NamedTuple):
    p: float | None
    test: str
    """The test's name or, with no p-value, why there is none."""


class Characteristic(Struct, frozen=True):
    """It has levels or a spread. Missing values are counted, and take no part in the test."""

    name: str
    missing: Sides[int]
    p: float | None
    test: str
    levels: dict[str, Sides[int]] = {}
    spread: Sides[Spread] | None = None


def characteristic(variable: Variable, outcome: Sequence[bool]) -> Characteristic:
    gaps = Counter(had for value, had in zip(variable.values, outcome, strict=True) if value is None)
    missing = Sides(gaps.total(), gaps[True], gaps[False])
    if isinstance(variable, Levels):
        counts = Counter(zip(variable.values, outcome, strict=True))
        levels = {level: Sides(n, counts[level, True], counts[level, False]) for level, n in _ordered(variable)}
        return Characteristic(variable.name, missing, *_compare_counts(list(levels.values())), levels=levels)
    with_it, without = _numbers(variable, outcome, True), _numbers(variable, outcome, False)
    spread = Sides(_spread(with_it + without), _spread(with_it), _spread(without))
    return Characteristic(variable.name, missing, *_compare_means(spread), spread=spread)


def _ordered(variable: Levels) -> list[tuple[str, int]]:
    """By name, which keeps quartiles, stages and codes in their own order."""
    return sorted(variable.counts.items(), key=lambda level: level[0].casefold())


def _numbers(variable: Numbers, outcome: Sequence[bool], side: bool) -> list[float]:
    return [value for value, had in zip(variable.values, outcome, strict=True) if value is not None and had == side]


def _spread(values: Sequence[float]) -> Spread:
    return Spread(len(values), fmean(values) if values else None, stdev(values) if len(values) > 1 else None)


def _compare_counts(levels: Sequence[Sides[int]]) -> Significance:
    import numpy as np
    from scipy import stats

    table = [[level.with_outcome for level in levels], [level.without_outcome for level in levels]]
    if len(levels) < 2:
        return Significance(None, "no variation")
    if not all(map(sum, table)):
        return Significance(None, "a group is empty")
    pearson = stats.chi2_contingency(table, correction=False)
    if pearson.expected_freq.min() >= LEAST_EXPECTED_COUNT:
        return Significance(float(pearson.pvalue), "chi-square")
    if len(levels) == 2:
        return Significance(float(stats.fisher_exact(table).pvalue), "Fisher")
    seeded = stats.MonteCarloMethod(n_resamples=RESAMPLES, rng=np.random.default_rng(0))
    return Significance(np.asarray(stats.fisher_exact(table, method=seeded).pvalue).item(), "Fisher, MC")


def _compare_means(spread: Sides[Spread]) -> Significance:
    from scipy import stats

    one, other = spread.with_outcome, spread.without_outcome
    if one.sd is None or other.sd is None:
        return Significance(None, "a group is too small")
    if not (one.sd or other.sd):
        return Significance(None, "no variation")
    welch = stats.ttest_ind_from_stats(one.mean, one.sd, one.n, other.mean, other.sd, other.n, equal_var=False)
    return Significance(float(welch.pvalue), "Welch t")
