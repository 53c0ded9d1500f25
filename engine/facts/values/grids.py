"""Grids with the grades along one side and occasions along the other, and a mark where two cross."""

from collections.abc import Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from chartsift.engine.facts.values.cells import RULES, Span, cells_of, line_around, lines_below
from chartsift.engine.facts.values.marks import BOX, marked_column, ticks_in
from chartsift.engine.facts.values.occasions import date_of, is_occasion, oldest_first
from chartsift.engine.records import Note
from chartsift.engine.text.dates import Dated


class Crossing(NamedTuple):
    grade: int
    """Its place among the grades."""
    occasion: Span


def latest_marked(note: Note, folded: str, labels: Sequence[int]) -> tuple[int, Dated | None] | None:
    """Of grades whose numbers stand at `labels`, the index of the one marked on the latest occasion, and its date."""
    is_across = "\n" not in folded[labels[0] : labels[-1]]
    found = (_grades_across if is_across else _grades_down)(folded, labels)
    crossings = sorted((each for each in found if is_occasion(note, folded, each.occasion)), key=lambda each: each[1])
    occasions = [each.occasion for each in crossings]
    if len(set(occasions)) < 2:
        return None
    order = oldest_first(note, folded, occasions, (occasions[0][0], occasions[-1][1]))
    return (crossings[order[-1]].grade, date_of(note, occasions[order[-1]])) if order else None


def marked_beneath(folded: str, labels: Sequence[int]) -> list[int]:
    """Grades across one line, and a mark under one of them in the next."""
    return [grade for _, grade in islice(_rows_marked(folded, labels), 1) if grade is not None]


def _rows_marked(folded: str, labels: Sequence[int]) -> Iterator[tuple[Span, int | None]]:
    start, end = line_around(folded, labels[-1])
    if start <= labels[0] and not BOX.search(folded, start, end):
        columns = [label - start for label in labels]
        for row in lines_below(folded, end):
            yield row, marked_column(folded[start:end], columns, folded[slice(*row)])


def _grades_across(folded: str, labels: Sequence[int]) -> Iterator[Crossing]:
    for row, grade in _rows_marked(folded, labels):
        if grade is None:
            return
        yield Crossing(grade, (row[0], ticks_in(folded, *row)[0]))


def _grades_down(folded: str, labels: Sequence[int]) -> Iterator[Crossing]:
    rows = [line_around(folded, label) for label in labels]
    top = line_around(folded, max(0, rows[0][0] - 1))
    rule = next((rule for rule in RULES[:3] if rule.search(folded, *top)), None)
    if not rule:
        return
    headings = cells_of(folded, top, rule)
    columns = [(start + end) // 2 - top[0] for start, end in headings]
    for grade, (start, end) in enumerate(rows):
        for tick in ticks_in(folded, start, end):
            if rule is RULES[2]:
                column = min(range(len(columns)), key=lambda at: abs(columns[at] - tick + start))
            else:
                column = len(rule.findall(folded, start, tick))
            if column < len(headings):
                yield Crossing(grade, headings[column])
