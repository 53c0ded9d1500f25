"""Building the grids of an evaluation, in which each figure opens the cases behind it."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

from rich.text import Text

from chartsift.engine.records import Case
from chartsift.engine.stats.bootstrap import Scored
from chartsift.engine.stats.scorecard import Scorecard, Test
from chartsift.store.project import Project
from chartsift.store.review.cases import CaseFilter
from chartsift.store.workflows.results.evaluate import Evaluation, Result
from chartsift.store.workflows.review.request import ReviewRequest
from chartsift.tui.display import one_line
from chartsift.tui.reports.grid import Grid, Lookup, number

FAINTEST_SHADE = 0.2


class Linked(NamedTuple):
    text: Text
    lookup: Lookup | None = None
    shade: float = 0


def add_row(grid: Grid, *cells: Text | Linked, total: bool = False) -> None:
    row = len(grid.rows)
    linked = [cell if isinstance(cell, Linked) else Linked(cell) for cell in cells]
    grid.rows.append([cell.text for cell in linked])
    grid.lookups |= {(row, column): cell.lookup for column, cell in enumerate(linked) if cell.lookup}
    grid.shades |= {(row, column): cell.shade for column, cell in enumerate(linked) if cell.shade}
    if total:
        grid.totals.add(row)


def add_sums(grid: Grid) -> None:
    """A last row with the total of each column of counts."""
    if len(grid.rows) > 1:
        columns = list(zip(*grid.as_table().rows, strict=True))[1:]
        sums = [sum(cell.figure.value or 0 for cell in column if cell.figure) for column in columns]
        add_row(grid, Text("All", "bold"), *(number(total, style="bold") for total in sums), total=True)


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

    def where(self, text: Text, title: str, card: Scorecard, test: Test) -> Linked:
        has_cases = any(test(*pair) for pair in card.confusion.counts)
        return Linked(text, self.lookup(title, lambda _: card.cases_where(test)) if has_cases else None)

    def name(self, card: Scorecard) -> Linked:
        return self.where(one_line(self.question), "scored cases", card, lambda *_: True)

    def count(self, title: str, cases: list[Case] | list[Scored], style: str = "") -> Linked:
        text = number(len(cases), style=style if cases else "faint")
        return Linked(text, self.lookup(title, lambda _: cases) if cases else None)

    def count_where(self, title: str, card: Scorecard, test: Test, style: str = "") -> Linked:
        count = sum(count for pair, count in card.confusion.counts.items() if test(*pair))
        return self.where(number(count, style=style if count else "faint"), title, card, test)

    def matrix_cell(self, card: Scorecard, truth: str, answer: str) -> Linked:
        """Shaded by its share of the true value's cases."""
        title = f"{self.against} {truth}, {self.source} {answer}"
        cell = self.count_where(title, card, lambda *pair: pair == (truth, answer))
        return cell._replace(shade=shade_of(card, truth, answer))

    def _request(
        self, title: str, find: Callable[[Project], Iterable[Case | Scored]], project: Project
    ) -> ReviewRequest:
        cases = tuple(sorted(Case(case.patient_id, case.note_id) for case in find(project)))
        return ReviewRequest(self.question, self.source, self.against, CaseFilter(only=cases, title=title))


def shade_of(card: Scorecard, truth: str, answer: str) -> float:
    if not (count := card.confusion.counts[truth, answer]):
        return 0
    depth = FAINTEST_SHADE + (1 - FAINTEST_SHADE) * count / card.confusion.truths(truth)
    return depth if truth == answer else -depth


def is_wrong(truth: str, answer: str) -> bool:
    return truth != answer
