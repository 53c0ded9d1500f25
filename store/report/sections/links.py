"""The cells of an evaluation, each of which opens the cases behind its figure."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import partial

from chartsift.engine.records import Case
from chartsift.engine.stats.bootstrap import Scored
from chartsift.engine.stats.scorecard import Scorecard, Test
from chartsift.store.project import Project
from chartsift.store.report.tables import Cell, Tone, number
from chartsift.store.review.cases import CaseFilter
from chartsift.store.workflows.results.evaluate import Evaluation, Result
from chartsift.store.workflows.review.request import ReviewRequest

FAINTEST_SHADE = 0.2


Lookup = Callable[[Project], ReviewRequest]


@dataclass(frozen=True)
class Links:
    """Makes the cells that open one question's cases."""

    question: str
    source: str
    against: str

    @classmethod
    def of(cls, evaluation: Evaluation, result: Result) -> "Links":
        return cls(result.question.id, evaluation.source.name, evaluation.against.name)

    def lookup(self, title: str, find: Callable[[Project], Iterable[Case | Scored]]) -> Lookup:
        return partial(self._request, title, find)

    def where(self, cell: Cell, title: str, card: Scorecard, test: Test) -> Cell:
        has_cases = any(test(*pair) for pair in card.confusion.counts)
        return cell._replace(opens=self.lookup(title, lambda _: card.cases_where(test)) if has_cases else None)

    def name(self, card: Scorecard) -> Cell:
        return self.where(Cell(self.question), "scored cases", card, lambda *_: True)

    def count(self, title: str, cases: list[Case] | list[Scored], tone: Tone = "") -> Cell:
        cell = number(len(cases), tone=tone if cases else "faint")
        return cell._replace(opens=self.lookup(title, lambda _: cases) if cases else None)

    def count_where(self, title: str, card: Scorecard, test: Test, tone: Tone = "") -> Cell:
        count = sum(count for pair, count in card.confusion.counts.items() if test(*pair))
        return self.where(number(count, tone=tone if count else "faint"), title, card, test)

    def matrix_cell(self, card: Scorecard, truth: str, answer: str) -> Cell:
        """Shaded by its share of the true value's cases."""
        title = f"{self.against} {truth}, {self.source} {answer}"
        cell = self.count_where(title, card, lambda *pair: pair == (truth, answer))
        return cell._replace(shade=shade_of(card, truth, answer))

    def _request(
        self, title: str, find: Callable[[Project], Iterable[Case | Scored]], project: Project
    ) -> ReviewRequest:
        cases = tuple(sorted({Case(case.patient_id, case.note_id) for case in find(project)}))
        return ReviewRequest(self.question, self.source, self.against, CaseFilter(only=cases, title=title))


def shade_of(card: Scorecard, truth: str, answer: str) -> float:
    if not (count := card.confusion.counts[truth, answer]):
        return 0
    depth = FAINTEST_SHADE + (1 - FAINTEST_SHADE) * count / card.confusion.truths(truth)
    return depth if truth == answer else -depth


def is_wrong(truth: str, answer: str) -> bool:
    return truth != answer
