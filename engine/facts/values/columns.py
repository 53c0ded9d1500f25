"""Tables in which a name heads a column, with a row for each visit."""

import re
from collections.abc import Iterator
from itertools import takewhile

from msgspec.structs import replace

from chartsift.engine.facts.values.cells import (
    LONGEST_LINE,
    LONGEST_TABLE,
    RULES,
    Span,
    cells_of,
    line_around,
    lines_below,
    value_in,
)
from chartsift.engine.facts.values.measure import VALUE, Name, Value
from chartsift.engine.facts.values.vocabulary import roles, words_of
from chartsift.engine.records import Note
from chartsift.engine.text.dates import LONGEST_DATE, dates_in

LONGEST_HEADING = 80

_STARTS_CELL = re.compile(r"(?:^|[|\t,;]|  |\b(?:date|visit|cycle|weight|wt|pain) )[ *]*\Z")
_ENDS_HEADING = re.compile(r"(?:[a-z *)]{0,12}|\W*\([^()]*\)\W*)")
_HAS_ITS_NUMBER = re.compile(r":? \d[\d.]*+[ ,;]")
_UNDER_TITLE = re.compile(r"[^\n.]{0,40}\n[\s=_-]*[^\n\d:]{0,60}?\b(score|grade|value|result)\b[^\n\d:]*\n")
_DATE = re.compile(r"\d{1,4}[/.-](?:\d\d?|[a-z]{3})[/.-]\d\d+")
_ONLY_DATES = re.compile(rf":?(?:[ \t]+{_DATE.pattern})+ *\n(?:score|grade|value)?")
_HEADING_OF_DATES = re.compile(r"\b(?:date|dt)\b[^\d:.]*\Z")
_AFTER_DATE = rf"(?>(?:[ @]+(?:at\s)?\d\d?:?\d\d(?::\d\d)?(?:\s?[ap]m)?)?)[\s|:=*)-]+({VALUE})(?![\w/])(?: (\w+))?"
_BEFORE_DATE = rf"\n[ *-]*({VALUE})[ \t|(-]+\Z"
_ROW_AFTER_HEADINGS = re.compile(r"(?P<headings>(?: +[a-z]+\d?)*)  +(?P<numbers>\d[\d./%]*(?: +\d[\d./%]*){2,})")
_STARTS_DATED_ROWS = re.compile(r"[^.\d]{0,70}(?:\d[^.\d]{1,50})?\d+(?:[/.-]\d|, ?\d{4}|-[a-z]{3}-\d| [a-z]{3,9} \d\d)")


def down_column(note: Note, folded: str, name: Name, later: list[int]) -> list[Value]:
    name = _score_heading(folded, name) or name
    if _HAS_ITS_NUMBER.match(folded, name.end):
        return []
    for layout in (_lines, _run_together):
        heading, rows = layout(folded, name)
        if not _STARTS_CELL.search(folded[max(heading[0], name.start - 8) : name.start]):
            continue
        end = next((start for start in later if start >= heading[1]), len(folded))
        rows = _before(end, rows)
        for rule in RULES:
            headings = cells_of(folded, heading, rule)
            column = next((at for at, cell in enumerate(headings) if cell[0] <= name.start < name.end <= cell[1]), -1)
            if len(headings) > 1 and column >= 0:
                if _heads_column(folded, name, headings[column:]) and (
                    values := list(_read_rows(note, folded, name, rows, rule, headings, column))
                ):
                    return values
                break
    return []


def under_its_heading(folded: str, name: Name) -> list[Value]:
    """One row of headings and one of numbers, with the line break lost: "Pain Fatigue ECOG Distress  4 6 1 3"."""
    if not (row := _ROW_AFTER_HEADINGS.match(folded, name.end)):
        return []
    numbers = cells_of(folded, row.span("numbers"), RULES[-1])
    column = len(numbers) - 1 - len(row["headings"].split())
    before = folded[max(0, name.start - LONGEST_HEADING) : name.start].split()[::-1]
    if column < 0 or sum(1 for _ in takewhile(_is_measure, before)) != column:
        return []
    value = value_in(folded, name, numbers[column])
    return [value] if value and all(map(_is_measure, row["headings"].split())) else []


def _is_measure(word: str) -> bool:
    return roles().get(word) == "measure"


def beside_dates(note: Note, folded: str, name: Name, end: int) -> list[Value]:
    """The name heads a list of dates, each followed by its score."""
    first = _STARTS_DATED_ROWS.match(folded, name.end)
    if not (first and dates_in(note.text, name.end, min(end, first.end() + LONGEST_DATE), note.date)):
        return []
    values: list[Value] = []
    reached, dates = name.end, dates_in(note.text, name.end, end, note.date)
    rows = [
        name.measure.pattern(_BEFORE_DATE).search(folded, max(name.end, date.start - 20), date.start) for date in dates
    ]
    if len(rows) > 1 and all(rows):
        spans = [row.span(1) for row in rows if row]
        return [
            replace(name.measure.value(folded, *span, tabled=True), date=date)
            for span, date in zip(spans, dates, strict=True)
        ]
    for date in dates:
        if date.start - reached > (LONGEST_LINE if values else LONGEST_HEADING):
            break
        if (row := name.measure.pattern(_AFTER_DATE).match(folded, date.end)) and row[2] not in words_of("unit"):
            values.append(replace(name.measure.value(folded, *row.span(1), tabled=True), date=date))
            reached = row.end()
    heading = re.findall(r"[a-z]+", folded[name.end : values[0].start]) if values else []
    return values if len(values) > 1 and all(roles().get(word) != "measure" for word in heading) else []


def under_dates(note: Note, folded: str, name: Name) -> list[Value]:
    """The name is in the corner of a table, with dates beside it and its values beneath them."""
    if not (heading := _ONLY_DATES.match(folded, name.end)):
        return []
    dates = dates_in(note.text, *heading.span(), note.date)
    values = [
        value_in(folded, name, cell)
        for cell in cells_of(folded, (heading.end(), line_around(folded, heading.end())[1]), RULES[-1])
    ]
    if len(values) != len(dates):
        return []
    return [replace(value, date=date) for value, date in zip(values, dates, strict=True) if value]


def _score_heading(folded: str, name: Name) -> Name | None:
    """Where the name is a table's title, the column headed "Score" stands for it."""
    heading = _UNDER_TITLE.match(folded, name.end)
    return heading and replace(name, start=heading.start(1), end=heading.end(1))


def _before(end: int, rows: Iterator[Span]) -> Iterator[Span]:
    for first, last in rows:
        if first >= end:
            return
        yield first, min(last, end)


def _lines(folded: str, name: Name) -> tuple[Span, Iterator[Span]]:
    heading = line_around(folded, name.start)
    return heading, lines_below(folded, heading[1])


def _run_together(folded: str, name: Name) -> tuple[Span, Iterator[Span]]:
    """Where line breaks were lost, the heading runs from "Date", and each date starts a row."""
    heading = _HEADING_OF_DATES.search(folded, max(0, name.start - LONGEST_HEADING), name.start)
    starts = [date.start() for date in _DATE.finditer(folded, name.end, name.end + LONGEST_TABLE)] if heading else []
    if not heading or not starts or starts[0] > name.end + LONGEST_HEADING:
        return (name.start, name.end), iter(())
    ends = [*starts[1:], min(len(folded), starts[-1] + LONGEST_HEADING)]
    return (heading.start(), starts[0]), zip(starts, ends, strict=True)


def _heads_column(folded: str, name: Name, headings: list[Span]) -> bool:
    """Not so if the name has its value beside it."""
    has_value = len(headings) > 1 and value_in(folded, name, headings[1])
    return not has_value and bool(_ENDS_HEADING.fullmatch(folded, name.end, headings[0][1]))


def _read_rows(
    note: Note, folded: str, name: Name, rows: Iterator[Span], rule: re.Pattern[str], headings: list[Span], column: int
) -> Iterator[Value]:
    for row in rows:
        cells = cells_of(folded, row, rule)
        dates = dates_in(note.text, *row, note.date)
        if len(cells) == len(headings) or (dates and len(cells) > len(headings)):
            value = value_in(folded, name, cells[column])
        elif dates or (len(cells) > 2 and headings[column][0] + row[0] - headings[0][0] in dict(cells)):
            # Some cells are blank, so only its place on the line shows a cell's column.
            shift = row[0] - line_around(folded, headings[0][0])[0]
            first, last = (edge + shift for edge in headings[column])
            value = next((value_in(folded, name, cell) for cell in cells if first - 1 <= cell[0] <= last), None)
        else:
            return
        if value:
            value.date = dates[0] if dates else None
            yield value
