"""How many of the screened-out were missed, from a random sample of them."""

from bisect import bisect_left
from collections.abc import Sequence
from math import exp, lgamma
from typing import NamedTuple

from chartsift.engine.stats.intervals import Estimate, StratumCount, weighted_share

RISK = 0.05


class Checked(NamedTuple):
    """What review found among the cases that silence gave one value."""

    population: int
    missed: int
    right: int
    unsettled: int


def missed_share(strata: Sequence[Checked]) -> Estimate:
    """Of the settled cases. It is undefined until each stratum has one."""
    if not all(each.missed + each.right for each in strata):
        return Estimate()
    settled = ((each, each.missed + each.right) for each in strata)
    return weighted_share([StratumCount(n, each.population / n, each.missed, each.right) for each, n in settled])


def upper_bound(strata: Sequence[Checked]) -> int:
    """A case that the reviewers could not settle may be a miss, so here it counts as one."""
    doubtful = ((each, each.missed + each.unsettled) for each in strata)
    return sum(most_missed(each.population, each.right + n, n, RISK / len(strata)) for each, n in doubtful)


def most_missed(population: int, reviewed: int, missed: int, risk: float = RISK) -> int:
    """The exact one-sided upper bound on the misses in the whole population, for a draw without replacement."""

    def too_many(total: int) -> bool:
        possible = range(max(0, reviewed - (population - total)), missed + 1)
        draws = _log_choose(population, reviewed)
        ways = (_log_choose(total, seen) + _log_choose(population - total, reviewed - seen) for seen in possible)
        return sum(exp(way - draws) for way in ways) < risk - 1e-9

    totals = range(missed, population - (reviewed - missed) + 1)
    return totals[bisect_left(totals, True, key=too_many) - 1]


def _log_choose(n: int, k: int) -> float:
    return lgamma(n + 1) - lgamma(k + 1) - lgamma(n - k + 1)
