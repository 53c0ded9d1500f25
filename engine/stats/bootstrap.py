"""Intervals for any figure of confusion matrices, by resampling patients."""

from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from itertools import groupby
from statistics import NormalDist

import numpy as np
from msgspec import Struct

from chartsift.engine.stats.confusion import Array, defined
from chartsift.engine.stats.intervals import Estimate, Z

RESAMPLES = 2000
SEED = 2018
_RESAMPLES_AT_ONCE = 100
_ROUNDING = 1e-9

Figure = Callable[[Array], Array]


class Scored(Struct, frozen=True, gc=False):
    """A case with a true value and an answer. It stands for `weight` cases of its stratum."""

    patient_id: str
    note_id: str | None
    truth: str
    answer: str
    stratum: str = ""
    weight: float = 1.0


class Bootstrap:
    """A matrix for each group of cases, and the same again for each resample of the patients within their strata.

    A patient's cases, in every group, are drawn together. Patients whose cases fall alike are one kind, and a
    resample only draws how many there are of each kind, so its cost hardly grows with the number of patients.
    """

    def __init__(self, groups: Sequence[Sequence[Scored]], values: Sequence[str]) -> None:
        kinds = sorted(_kinds_of_patient(groups, values).items())
        self._shape = len(groups), len(values), len(values)
        self._patients = np.array([patients for _, patients in kinds], float)
        self._cells = np.zeros((len(kinds), np.prod(self._shape)))
        for row, ((_, cells), _) in zip(self._cells, kinds, strict=True):
            for cell, weight in cells:
                row[cell] += weight
        by_stratum = groupby(range(len(kinds)), lambda row: kinds[row][0][0])
        self._strata = [list(rows) for _, rows in by_stratum]
        self.matrices: Array = (self._patients @ self._cells).reshape(self._shape)
        self._resamples = self._resample()

    def estimate(self, figure: Figure) -> Estimate:
        """With Efron's bias-corrected and accelerated interval. `figure` takes a matrix for each group."""
        value = defined(figure(self.matrices))
        if value is None:
            return Estimate()
        spread = figure(self._resamples)
        spread = spread[~np.isnan(spread)]
        # With no error to draw, every resample is perfect. That says nothing of how good the figure is.
        if not spread.size or np.ptp(spread) < _ROUNDING:
            return Estimate(value)
        below = (np.sum(spread < value - _ROUNDING) + np.sum(spread <= value + _ROUNDING) + 1) / (2 * spread.size + 2)
        normal = NormalDist()
        bias, acceleration = normal.inv_cdf(below), self._acceleration(figure)
        levels = [normal.cdf(bias + (bias + z) / (1 - acceleration * (bias + z))) for z in (-Z, Z)]
        low, high = np.quantile(spread, levels).tolist()
        return Estimate(value, (min(low, value), max(high, value)))

    def _resample(self) -> Array:
        random = np.random.default_rng(SEED)
        totals = np.zeros((RESAMPLES, self._cells.shape[1]))
        for rows in self._strata:
            patients, cells = self._patients[rows], self._cells[rows]
            for block in np.split(totals, RESAMPLES // _RESAMPLES_AT_ONCE):
                block += random.multinomial(int(patients.sum()), patients / patients.sum(), len(block)) @ cells
        return totals.reshape(RESAMPLES, *self._shape)

    def _acceleration(self, figure: Figure) -> float:
        """How fast the figure's spread changes with its value, from leaving out one patient of each kind."""
        without = figure((self.matrices - self._cells.reshape(-1, *self._shape)).round(9))
        skew = spread = 0.0
        for rows in self._strata:
            known = [row for row in rows if not np.isnan(without[row])]
            if known:
                patients = self._patients[known]
                pull = np.average(without[known], weights=patients) - without[known]
                skew, spread = skew + patients @ pull**3, spread + patients @ pull**2
        return float(skew / (6 * spread**1.5)) if spread else 0.0


def _kinds_of_patient(
    groups: Sequence[Sequence[Scored]], values: Sequence[str]
) -> Counter[tuple[str, tuple[tuple[int, float], ...]]]:
    """Counts of patients by stratum and by the cells that their cases fall in, with the weight of each."""
    size, place = len(values), {value: index for index, value in enumerate(values)}
    cells: defaultdict[str, list[tuple[int, float]]] = defaultdict(list)
    strata: dict[str, str] = {}
    for group, cases in enumerate(groups):
        for case in cases:
            cell = (group * size + place[case.truth]) * size + place[case.answer]
            cells[case.patient_id].append((cell, case.weight))
            strata.setdefault(case.patient_id, case.stratum)
    return Counter((strata[patient], tuple(sorted(own))) for patient, own in cells.items())
