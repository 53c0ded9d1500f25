"""Two sources on the same cases."""

from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import permutations
from typing import NamedTuple

import numpy as np
from msgspec.structs import replace

from chartsift.engine.stats.bootstrap import Bootstrap, Figure, Groups, classes_among, imagine
from chartsift.engine.stats.confusion import Array, defined
from chartsift.engine.stats.intervals import Estimate


class Difference(NamedTuple):
    first: float | None
    second: float | None
    gain: Estimate
    """The second less the first."""


class Paired:
    """Each side has a group of cases for each question, and the two list the same cases in the same order."""

    def __init__(self, first: Groups, second: Groups, values: Sequence[str]) -> None:
        pairs = [pair for groups in zip(first, second, strict=True) for pair in zip(*groups, strict=True)]
        self.cases = [now for _, now in pairs]
        self.fixed = [now for was, now in pairs if was.answer != now.answer == now.truth]
        self.broken = [now for was, now in pairs if now.answer != was.answer == was.truth]
        # Three cases fixed and none broken is weak evidence, yet no resample of them would ever show a loss.
        errors = list(permutations(classes_among(values), 2))
        wrong = [imagine(str(group), cases, errors) for group, cases in enumerate(second)]
        right = [[replace(case, answer=case.truth) for case in cases] for cases in wrong]
        unseen = [[*wrong, *right]] * (not self.fixed) + [[*right, *wrong]] * (not self.broken)
        self._bootstrap, self._groups = Bootstrap([*first, *second], values, unseen), len(first)

    def difference(self, figure: Figure) -> Difference:
        """Both sides are scored on the same resamples. `figure` takes a matrix for each question."""

        def sides(stack: Array) -> tuple[Array, Array]:
            return figure(stack[..., : self._groups, :, :]), figure(stack[..., self._groups :, :, :])

        first, second = sides(self._bootstrap.matrices)
        gain = self._bootstrap.estimate(lambda stack: np.subtract(*reversed(sides(stack))))
        return Difference(defined(first), defined(second), gain)

    @property
    def p_value(self) -> float:
        gains = Counter(case.patient_id for case in self.fixed)
        gains.subtract(case.patient_id for case in self.broken)
        return mcnemar(gains.values())


def mcnemar(gains: Iterable[int]) -> float:
    """McNemar's exact two-sided test, from each patient's count of cases fixed less cases broken.

    If the two sources are equally good, each patient's gain was as likely to be a loss. With one case for each
    patient that is the usual binomial test; with several, it keeps them from counting as independent.
    """
    gains = [gain for gain in gains if gain]
    chances = np.ones(1)
    for size, patients in Counter(map(abs, gains)).items():
        spaced = np.zeros(size * patients + 1)
        spaced[::size] = _coin_tosses(patients)
        chances = np.convolve(chances, spaced)
    lesser = min(sum(gain for gain in gains if gain > 0), -sum(gain for gain in gains if gain < 0))
    return min(1.0, 2 * float(chances[: lesser + 1].sum()))


def _coin_tosses(tosses: int) -> Array:
    """The chance of each number of heads."""
    heads = np.arange(1, tosses + 1)
    log_ways = np.concatenate([[0], np.cumsum(np.log((tosses - heads + 1) / heads))])
    return np.asarray(np.exp(log_ways - tosses * np.log(2)))
