"""Intervals for any figure of confusion matrices, by resampling patients."""

from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from functools import cached_property, lru_cache
from itertools import groupby, product
from statistics import NormalDist

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

from chartsift.engine.records import FAILED, UNKNOWN
from chartsift.engine.stats.confusion import Array, defined
from chartsift.engine.stats.intervals import UNSEEN, Estimate, Interval, Z

RESAMPLES = 5000
SEED = 2018
ABSTENTIONS = (UNKNOWN, FAILED)

_RESAMPLES_AT_ONCE = 100
_CELLS_AT_ONCE = 500_000
_ROUNDING = 1e-9
_NUDGE = 0.001
_THINNEST_TAIL = 0.005

Figure = Callable[[Array], Array]
Kind = tuple[str, tuple[tuple[int, float], ...]]
"""A patient's stratum, and the cell and weight of each of their cases."""


class Scored(Struct, frozen=True, gc=False):
    """A case with a true value and an answer. It stands for `weight` cases of its stratum."""

    patient_id: str
    note_id: str | None
    truth: str
    answer: str
    stratum: str = ""
    weight: float = 1.0
    values: tuple[str, str] | None = None
    """Where `truth` and `answer` are only classes, the values themselves."""


Groups = Sequence[Sequence[Scored]]


class Bootstrap:
    """A matrix for each group of cases, and the same again for each resample of the patients within their strata.

    A patient's cases, in every group, are drawn together. Resampling cannot draw what never happened, so each of the
    `unseen` outcomes, given as imagined patients, is half a patient of each stratum in the intervals.
    """

    def __init__(self, groups: Groups, values: Sequence[str], unseen: Sequence[Groups] = ()) -> None:
        self._groups, self._values, self._unseen = groups, values, unseen
        self._classes = classes_among(values)
        self._shape = len(groups), len(values), len(values)
        self._kinds = _kinds_of_patient(groups, values)
        self._seen = _Resamples(self._kinds, self._shape)
        self.matrices = self._seen.matrices

    def estimate(self, figure: Figure) -> Estimate:
        """`figure` takes a matrix for each group.

        With two classes, a cell that is empty is an unseen outcome. With more, most cells are empty for good reason,
        so they are imagined only if every resample gives the same figure.
        """
        value = defined(figure(self.matrices))
        if value is None:
            return Estimate()
        as_seen = not self._unseen and len(self._classes) > 2
        interval = (self._seen.interval(figure) if as_seen else None) or self._with_unseen.interval(figure)
        return Estimate(value, interval and (min(interval[0], value), max(interval[1], value)))

    @cached_property
    def _with_unseen(self) -> "_Resamples":
        kinds: dict[Kind, float] = dict(self._kinds)
        for outcome in self._unseen or [self._empty_cells()]:
            imagined = _kinds_of_patient(outcome, self._values)
            in_stratum = Counter(stratum for stratum, _ in imagined)
            for kind in imagined:
                kinds[kind] = kinds.get(kind, 0) + UNSEEN / in_stratum[kind[0]]
        return _Resamples(kinds, self._shape)

    def _empty_cells(self) -> Groups:
        pairs = set(product(self._classes, self._classes))
        empty = (pairs - {(case.truth, case.answer) for case in cases} for cases in self._groups)
        return [imagine(str(group), *each) for group, each in enumerate(zip(self._groups, empty, strict=True))]


def classes_among(values: Sequence[str]) -> list[str]:
    return [value for value in values if value not in ABSTENTIONS]


def imagine(name: str, like: Sequence[Scored], pairs: Collection[tuple[str, str]]) -> list[Scored]:
    """A patient for each (truth, answer) pair in each stratum of some real cases."""
    strata = {case.stratum: case.weight for case in like}
    imagined = product(sorted(strata.items()), sorted(pairs))
    return [Scored(f"{name} {number}", None, *pair, *stratum) for number, (stratum, pair) in enumerate(imagined)]


class _Resamples:
    """A resample draws only how many patients there are of each kind, so its cost hardly grows with their number."""

    def __init__(self, patients: Mapping[Kind, float], shape: tuple[int, int, int]) -> None:
        kinds = sorted(patients)
        self._shape = shape
        self._patients = np.array([patients[kind] for kind in kinds], float)
        self._cells = np.zeros((len(kinds), np.prod(shape)))
        for row, (_, cells) in zip(self._cells, kinds, strict=True):
            for cell, weight in cells:
                row[cell] += weight
        self._strata = [np.array(list(rows)) for _, rows in groupby(range(len(kinds)), lambda row: kinds[row][0])]
        self.matrices: Array = (self._patients @ self._cells).reshape(shape)

    def interval(self, figure: Figure) -> Interval | None:
        """Efron's bias-corrected and accelerated interval, if it has any width."""
        value, spread = figure(self.matrices), np.concatenate([figure(block) for block in self._blocks()])
        spread = spread[~np.isnan(spread)]
        if not spread.size:
            return None
        below = (np.sum(spread < value - _ROUNDING) + np.sum(spread <= value + _ROUNDING) + 1) / (2 * spread.size + 2)
        normal = NormalDist()
        bias, acceleration = normal.inv_cdf(below), self._acceleration(figure)
        levels = [normal.cdf(bias + (bias + z) / max(1 - acceleration * (bias + z), _ROUNDING)) for z in (-Z, Z)]
        # Half a patient skews the resamples so far that the correction would reach for the most extreme of them.
        tail = _THINNEST_TAIL if (self._patients % 1).any() else 0
        low, high = np.quantile(spread, np.clip(levels, tail, 1 - tail)).tolist()
        return (low, high) if high - low > _ROUNDING else None

    def _blocks(self) -> Iterator[Array]:
        """Of resampled matrices. Hundreds of questions' would not fit in memory at once."""
        used, totals = self._drawn()
        for part in np.array_split(totals, 1 + RESAMPLES * used.size // _CELLS_AT_ONCE):
            block = np.zeros((len(part), used.size))
            block[:, used] = part
            yield block.reshape(-1, *self._shape)

    @lru_cache(maxsize=4)  # noqa: B019  (a scorecard's figures are asked for together)
    def _drawn(self) -> tuple[NDArray[np.bool_], Array]:
        """Which cells hold anything, and those cells in each resample."""
        random, used = np.random.default_rng(SEED), (self._cells != 0).sum(axis=0) > 0
        totals = np.zeros((RESAMPLES, used.sum()))
        for rows in self._strata:
            patients, cells = self._patients[rows], self._cells[rows][:, used]
            size, chances = round(patients.sum()), patients / patients.sum()
            for block in np.split(totals, RESAMPLES // _RESAMPLES_AT_ONCE):
                block += random.multinomial(size, chances, len(block)) @ cells
        return used, totals

    def _acceleration(self, figure: Figure) -> float:
        """How fast the figure's spread changes with its value, from the pull of each kind of patient on it."""
        nudged = figure(self.matrices + _NUDGE * self._cells.reshape(-1, *self._shape))
        skew = spread = 0.0
        for rows in self._strata:
            patients = self._patients[rows]
            pull = nudged[rows] - np.average(nudged[rows], weights=patients)
            skew, spread = skew + patients @ pull**3, spread + patients @ pull**2
        return float(skew / (6 * spread**1.5)) if spread > _ROUNDING**3 else 0.0


def _kinds_of_patient(groups: Groups, values: Sequence[str]) -> Counter[Kind]:
    size, place = len(values), {value: index for index, value in enumerate(values)}
    cells: defaultdict[str, list[tuple[int, float]]] = defaultdict(list)
    strata: dict[str, str] = {}
    for group, cases in enumerate(groups):
        for case in cases:
            cell = (group * size + place[case.truth]) * size + place[case.answer]
            cells[case.patient_id].append((cell, case.weight))
            strata.setdefault(case.patient_id, case.stratum)
    return Counter((strata[patient], tuple(sorted(own))) for patient, own in cells.items())
