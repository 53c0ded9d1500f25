"""How one source's values fall against another's.

A matrix has a row for each true value and a column for each answer, in the same order. Each figure here takes one
matrix or a stack of them, so that a figure and its resamples come from the same code. An undefined figure is NaN.
"""

from collections import Counter
from collections.abc import Mapping, Sequence

import numpy as np
from numpy.typing import NDArray

from chartsift.engine.stats.intervals import Interval, wilson

Array = NDArray[np.float64]


def ratio(part: Array, whole: Array) -> Array:
    return np.asarray(part / np.where(whole > 0, whole, np.nan))


def defined(figure: Array) -> float | None:
    return None if np.isnan(figure) else float(figure)


def accuracy(matrix: Array) -> Array:
    return ratio(np.trace(matrix, axis1=-2, axis2=-1), matrix.sum((-2, -1)))


def kappa(matrix: Array, power: int = 0) -> Array:
    """Cohen's kappa. A disagreement costs its distance to this power: 1 gives linear weights, and 2 quadratic."""
    steps = np.arange(matrix.shape[-1])
    distance = abs(steps[:, None] - steps)
    cost = np.where(distance, distance**power, 0)
    by_chance = (matrix.sum(-1) @ cost * matrix.sum(-2)).sum(-1)
    return 1 - ratio((matrix * cost).sum((-2, -1)) * matrix.sum((-2, -1)), by_chance)


class Confusion:
    """Counts of (truth, answer) pairs. A figure with no cases behind it is None."""

    def __init__(self, counts: Mapping[tuple[str, str], int]) -> None:
        self.counts = Counter(counts)
        self.n = self.counts.total()
        self.correct = sum(count for (truth, answer), count in counts.items() if truth == answer)

    def truths(self, value: str) -> int:
        return sum(count for (truth, _), count in self.counts.items() if truth == value)

    def answers(self, value: str) -> int:
        return sum(count for (_, answer), count in self.counts.items() if answer == value)

    def matrix(self, values: Sequence[str]) -> Array:
        return np.array([[self.counts[truth, answer] for answer in values] for truth in values], float)

    @property
    def accuracy(self) -> float | None:
        return self.correct / self.n if self.n else None

    @property
    def accuracy_interval(self) -> Interval | None:
        return wilson(self.correct, self.n)

    @property
    def kappa(self) -> float | None:
        values = sorted({value for pair in self.counts for value in pair})
        return defined(kappa(self.matrix(values))) if values else None
