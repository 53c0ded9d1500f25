"""95% intervals."""

from math import sqrt
from statistics import NormalDist

Interval = tuple[float, float]


def wilson(hits: float, total: float) -> Interval | None:
    if not total:
        return None
    z = NormalDist().inv_cdf(0.975)
    centre = hits + z * z / 2
    reach = z * sqrt(hits * (total - hits) / total + z * z / 4)
    return max(0.0, (centre - reach) / (total + z * z)), min(1.0, (centre + reach) / (total + z * z))
