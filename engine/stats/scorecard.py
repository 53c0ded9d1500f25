"""The figures for one question."""

from collections import Counter, defaultdict
from collections.abc import Callable, Mapping, Sequence
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from msgspec.structs import replace

from chartsift.engine.records import FAILED, NOT_REPORTED, REPORTED, UNKNOWN
from chartsift.engine.stats.bootstrap import ABSTENTIONS, Bootstrap, Figure, Scored
from chartsift.engine.stats.confusion import Array, Confusion, accuracy, kappa
from chartsift.engine.stats.intervals import Estimate, StratumCount, weighted_share
from chartsift.engine.stats.n2c2 import overall_f1

Test = Callable[[str, str], bool]
"""Of a true value and an answer."""


class Share(NamedTuple):
    """Of the cases `among`, those that are `right`."""

    among: Test
    right: Test


ACCURACY = Share(lambda truth, answer: True, lambda truth, answer: truth == answer)


def level_shares(level: str) -> dict[str, Share]:
    """One value against all the others. An abstention is right about none: it is neither a hit nor a true negative."""

    def hit(truth: str, answer: str) -> bool:
        return truth == answer == level

    def ruled_out(truth: str, answer: str) -> bool:
        return truth != level and answer not in (level, *ABSTENTIONS)

    return {
        "sensitivity": Share(lambda truth, _: truth == level, hit),
        "specificity": Share(lambda truth, _: truth != level, ruled_out),
        "ppv": Share(lambda _, answer: answer == level, hit),
        "npv": Share(lambda _, answer: answer not in (level, *ABSTENTIONS), ruled_out),
    }


def weigh(cases: Sequence[Scored], population: Mapping[str, float], *, by_patient: bool = False) -> list[Scored]:
    """The scored members of a stratum share its whole population, so a sample that is part labelled still adds up."""
    members = {(case.stratum, case.patient_id, None if by_patient else case.note_id) for case in cases}
    scored = Counter(stratum for stratum, *_ in members)
    return [replace(case, weight=population[case.stratum] / scored[case.stratum]) for case in cases]


class Scorecard:
    """`confusion` counts the cases as they are. Every figure is weighted."""

    def __init__(self, cases: Sequence[Scored], classes: Sequence[str], levels: Sequence[str] = ()) -> None:
        """`levels` are the first of the classes, if those have an order."""
        self.cases, self.classes, self.levels, self.values = cases, classes, levels, (*classes, *ABSTENTIONS)
        self._strata: defaultdict[tuple[str, float], Counter[tuple[str, str]]] = defaultdict(Counter)
        self._cells: defaultdict[tuple[str, str], list[Scored]] = defaultdict(list)
        for case in cases:
            self._strata[case.stratum, case.weight][case.truth, case.answer] += 1
            self._cells[case.truth, case.answer].append(case)
        self.confusion = Confusion({pair: len(cell) for pair, cell in self._cells.items()})

    def cases_where(self, test: Test) -> list[Scored]:
        return [case for pair, cell in self._cells.items() if test(*pair) for case in cell]

    def share(self, share: Share) -> Estimate:
        counts = []
        for (_, weight), pairs in self._strata.items():
            # Strata follow answers, so a stratum could hold any truth but only the answers seen in it.
            possible = {(truth, answer) for _, answer in pairs for truth in self.classes if share.among(truth, answer)}
            hits = {pair for pair in possible if share.right(*pair)}
            found = (sum(pairs[pair] for pair in cells) if cells else None for cells in (hits, possible - hits))
            counts.append(StratumCount(pairs.total(), weight, *found))
        return weighted_share(counts)

    def estimate(self, figure: Figure) -> Estimate:
        """Any figure of the matrix, with its interval over patients."""
        return self._bootstrap.estimate(lambda stack: figure(stack[..., 0, :, :]))

    @property
    def matrix(self) -> Array:
        return self._bootstrap.matrices[0, ...]

    @cached_property
    def patients(self) -> int:
        return len({case.patient_id for case in self.cases})

    @cached_property
    def accuracy(self) -> Estimate:
        return self.share(ACCURACY)

    @cached_property
    def kappa(self) -> Estimate:
        """An abstention is a class of its own, which agrees with nothing."""
        return self.estimate(kappa)

    @cached_property
    def overall_f1(self) -> Estimate:
        """The official figure, but undefined where neither side has one of the two values."""
        return self.estimate(lambda matrix: np.where(_has_both_values(matrix), overall_f1(matrix), np.nan))

    def weighted_kappa(self, power: int) -> Estimate:
        """Of the levels, where both sides give one: `not reported` has no place in their order."""
        grades = len(self.levels)
        return self.estimate(lambda matrix: kappa(matrix[..., :grades, :grades], power))

    def both_graded(self, truth: str, answer: str) -> bool:
        return truth in self.levels and answer in self.levels

    def shares(self, level: str) -> dict[str, Any]:
        return {name: self.share(share) for name, share in level_shares(level).items()}

    @property
    def accuracy_over_patients(self) -> Estimate:
        return self.estimate(accuracy)

    @cached_property
    def reported_by_patient(self) -> "Scorecard":
        """Whether any of a patient's scored notes reports a value. A patient weighs what their notes do on average."""
        by_patient: defaultdict[str, list[Scored]] = defaultdict(list)
        for note in self.cases:
            by_patient[note.patient_id].append(note)
        patients = []
        for patient_id, own in by_patient.items():
            truth, answer = _reported({note.truth for note in own}), _reported({note.answer for note in own})
            weight = round(sum(note.weight for note in own) / len(own), 9)
            patients.append(Scored(patient_id, None, truth, answer, own[0].stratum, weight))
        return Scorecard(patients, (REPORTED, NOT_REPORTED))

    @cached_property
    def _bootstrap(self) -> Bootstrap:
        return Bootstrap([self.cases], self.values)


def _has_both_values(matrix: Array) -> Array:
    return np.asarray((matrix.sum(-1) + matrix.sum(-2))[..., :2].all(-1))


def _reported(values: set[str]) -> str:
    if values - {NOT_REPORTED, *ABSTENTIONS}:
        return REPORTED
    return FAILED if FAILED in values else UNKNOWN if UNKNOWN in values else NOT_REPORTED
