"""95% intervals for shares."""

from collections.abc import Sequence
from math import sqrt
from statistics import NormalDist
from typing import NamedTuple

Interval = tuple[float, float]

Z = NormalDist().inv_cdf(0.975)
UNSEEN = 0.5
"""An outcome that could have happened and did not is worth this many cases, when an interval's width is at stake."""


class Estimate(NamedTuple):
    """A figure that is undefined has no value. One whose spread the cases cannot show has no interval."""

    value: float | None = None
    interval: Interval | None = None


class StratumCount(NamedTuple):
    """One stratum's part in a share. `hits` or `misses` is None where the stratum could hold no such case."""

    cases: int
    weight: float
    hits: int | None
    misses: int | None


def wilson(hits: float, total: float) -> Interval | None:
    if not total:
        return None
    centre = hits + Z * Z / 2
    reach = Z * sqrt(hits * (total - hits) / total + Z * Z / 4)
    return max(0.0, (centre - reach) / (total + Z * Z)), min(1.0, (centre + reach) / (total + Z * Z))


def weighted_share(strata: Sequence[StratumCount]) -> Estimate:
    """A share in the population, with Wilson's interval at the sample's effective size."""
    strata = [stratum for stratum in strata if stratum.hits is not None or stratum.misses is not None]
    hits = sum(stratum.weight * (stratum.hits or 0) for stratum in strata)
    total = hits + sum(stratum.weight * (stratum.misses or 0) for stratum in strata)
    if not total:
        return Estimate()
    size = total / strata[0].weight if len({stratum.weight for stratum in strata}) == 1 else _effective_size(strata)
    return Estimate(hits / total, wilson(size * (hits / total), size))


def _effective_size(strata: Sequence[StratumCount]) -> float:
    """How many cases drawn at random would measure the share as precisely."""
    # A thinly sampled stratum that shows no miss may still hold many.
    counts = [
        [0 if count is None else count or UNSEEN for count in (stratum.hits, stratum.misses)] for stratum in strata
    ]
    total = sum(stratum.weight * sum(count) for stratum, count in zip(strata, counts, strict=True))
    share = sum(stratum.weight * hits for stratum, (hits, _) in zip(strata, counts, strict=True)) / total
    variance = 0.0
    for stratum, (hits, misses) in zip(strata, counts, strict=True):
        squares, drift = hits * (1 - share) ** 2 + misses * share**2, hits * (1 - share) - misses * share
        variance += (stratum.weight / total) ** 2 * (squares - drift**2 / max(stratum.cases, hits + misses))
    seen = sum((stratum.hits or 0) + (stratum.misses or 0) for stratum in strata)
    return share * (1 - share) / variance if variance > 1e-15 else seen
