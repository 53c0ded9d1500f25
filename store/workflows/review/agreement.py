"""How well reviewers agree, and how much is left for an adjudicator."""

from collections import Counter, defaultdict
from dataclasses import dataclass
from itertools import combinations
from typing import Any

from chartsift.engine.questions.question import Question
from chartsift.engine.questions.types import AnswerType
from chartsift.engine.records import Case
from chartsift.engine.stats.bootstrap import Bootstrap, Scored
from chartsift.engine.stats.confusion import Confusion, kappa
from chartsift.engine.stats.intervals import Interval
from chartsift.store.answers.questions import current_questions
from chartsift.store.answers.sources import ADJUDICATED, SourceKind, get_source
from chartsift.store.project import Project
from chartsift.store.review.cases import CaseFilter, Show, Viewpoint, find_cases
from chartsift.store.review.history import PastLabel, label_history
from chartsift.store.review.samples import get_sample
from chartsift.store.review.scope import Scope, in_scope


@dataclass(frozen=True)
class Pair:
    """Two reviewers, on the cases that both labelled. `unknown` counts as a value like any other."""

    reviewers: tuple[str, str]
    confusion: Confusion
    kappa: float | None
    """Values that cannot be listed have none."""
    kappa_interval: Interval | None
    stale: int
    """Cases left out, because a label is stale."""
    not_independent: int
    """Cases counted, though one of the two had first seen someone else's label."""

    def as_json(self) -> dict[str, Any]:
        figures = self.confusion
        return {
            "reviewers": self.reviewers,
            "n": figures.n,
            "agreement": figures.accuracy,
            "agreement_ci": figures.accuracy_interval,
            "kappa": self.kappa,
            "kappa_ci": self.kappa_interval,
            "stale": self.stale,
            "not_independent": self.not_independent,
        }


@dataclass(frozen=True)
class Agreement:
    question: Question
    pairs: list[Pair]
    disputed: int
    settled: int

    def as_json(self) -> dict[str, Any]:
        pairs = [pair.as_json() for pair in self.pairs]
        return {"pairs": pairs, "to_adjudicate": self.disputed, "adjudicated": self.settled}


def agreements(project: Project, scope: Scope) -> list[Agreement]:
    """For each question on which there is something to compare or to settle."""
    sample = get_sample(project, scope.sample) if scope.sample else None
    adjudicated, found = get_source(project, ADJUDICATED), []
    for question in current_questions(project):
        if not sample or sample.asks(question):
            view = Viewpoint(question, adjudicated, adjudicated, adjudicating=True)
            counts = (len(find_cases(project, view, CaseFilter(show), scope)) for show in (Show.DISPUTED, Show.SETTLED))
            history = label_history(project, question, among=in_scope(project, scope, question))
            found.append(Agreement(question, _pairs(history, question.type), *counts))
    return [each for each in found if each.pairs or each.disputed or each.settled]


def _pairs(history: list[PastLabel], type_: AnswerType) -> list[Pair]:
    opinions: defaultdict[str, dict[Case, PastLabel]] = defaultdict(dict)
    for label in history:
        if label.kind is SourceKind.REVIEWER and not label.undone:
            earlier = opinions[label.source].get(label.case)
            # A change of mind after seeing a colleague's label must not raise kappa.
            if not (earlier and label.saw_labels and not earlier.saw_labels and not earlier.stale):
                opinions[label.source][label.case] = label
    pairs = []
    for one, other in combinations(sorted(opinions), 2):
        both = [(label, opinions[other][case]) for case, label in opinions[one].items() if case in opinions[other]]
        current = [(a, b) for a, b in both if not (a.stale or b.stale)]
        if both:
            confusion = Confusion(
                Counter((a.value, a.value if type_.concur(a.value, b.value) else b.value) for a, b in current)
            )
            by_chance = (None, None) if type_.is_open else (confusion.kappa, _kappa_interval(current))
            prompted = sum(a.saw_labels or b.saw_labels for a, b in current)
            pairs.append(Pair((one, other), confusion, *by_chance, len(both) - len(current), prompted))
    return pairs


def _kappa_interval(labels: list[tuple[PastLabel, PastLabel]]) -> Interval | None:
    cases = [Scored(*one.case, one.value, other.value) for one, other in labels]
    values = sorted({label.value for pair in labels for label in pair})
    return Bootstrap([cases], values).estimate(lambda each: kappa(each[..., 0, :, :])).interval if cases else None
