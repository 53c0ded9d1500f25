"""Values in flowsheets and tables, each with the date of its row or column."""

import re
from itertools import pairwise, takewhile

from chartsift.engine.performance.marks import BOX, marked_column
from chartsift.engine.performance.names import Name
from chartsift.engine.performance.values import VALUE, Value, numbers_in
from chartsift.engine.performance.vocabulary import cues_in, roles, words_of
from chartsift.engine.records import Note
from chartsift.engine.text.dates import Dated, dates_in

LONGEST_LINE = 240
LONGEST_TABLE = 2000

_RULES = (r"\|", r"\t", r" {2,}", r",", r" +")
"""What may part the cells of a line, the plainest first."""
_NOT_A_FINDING = {"condition", "criteria", "demanded"}
_UNITS = r"(?:[ )*]*\((?:%|\d-\d+%?)\))?"
_BLANK = r"-+(?=\s|$)|n/?a\b|nd\b|nr\b|not\s(?:done|recorded|assessed)"
_SCORE_IN_CELL = re.compile(rf"[\s*]*(?:(?:ecog|kps|ps|who|grade)[ :]*)?({VALUE})(?![\w/%])")
_LABEL = re.compile(rf"\s*(?!{_BLANK}|ecog|kps|grade)[a-z]{{2}}")
_ROW_START = re.compile(rf"{_UNITS}[)*:.]*(?=[ \t|])")
_ROW_OF_SCORES = re.compile(
    rf"[ \t]+(?:(?P<score>{VALUE})(?![\w/])(?! [a-z]{{3,6}}s\b)(?:\s?[-=]\s?[a-z][a-z,;]*(?: [a-z,;]+)*)?|{_BLANK})"
)
_TWO_SCORES = re.compile(
    rf"{_UNITS}[)*:.]*(?:[ \t]*[|\t]|(?:{_ROW_OF_SCORES.pattern.replace('?P<score>', '?:')}){{2}})"
)
_TIME = r"(?:[ @]+(?:at\s)?\d\d?:?\d\d(?::\d\d)?(?:\s?[ap]m)?)?"
_AFTER_DATE = re.compile(rf"{_TIME}[\s|:=*)-]+({VALUE})(?![\w/])(?: (\w+))?")
_BETWEEN_DATES = re.compile(rf"{_TIME}[\s|*]*")
_STARTS_DATED_ROWS = re.compile(
    r"[^.\d]{0,70}(?:\d[^.\d]{1,50})?(?:\d{1,4}[/.-]\d\d?[/.-]\d\d|\d\d?/\d\d)"
    r"|[^.\d]{0,50}\n\W*(?:\d\d? )?[a-z]{3,9} \d"
)
# Prose goes on in words and punctuation. A table soon has a rule, a gap, a box, a line's end, a date or two numbers.
_MAY_BE_TABLE = re.compile(
    r"(?:[^\n|\t\d.]|\.\.+){0,70}?(?:[\n|\t☐☒☑]|  |[\[(][ x][\])]"
    r"|\d[\d%]*[ /.-]+\d|\d.{0,50}\d/\d|\d+ - [a-z])"
)
_COUNTING = re.compile(r"(?<![\w.])0\D{1,14}1\D{1,14}2\D{1,14}3\D{1,14}4(?:\D{1,14}5)?")
_DIGIT = re.compile(r"\d")
_CELL_START = re.compile(r"(?:^|[|\t\n,]|  |date |visit |cycle )[ *]*\Z")


def tabled_values(note: Note, folded: str, name: Name, next_name: int) -> list[Value]:
    if not _MAY_BE_TABLE.match(folded, name.end):
        return []
    values = (
        _ticked_in_grid(folded, name)
        or _along_row(note, folded, name)
        or _down_column(note, folded, name)
        or _beside_dates(note, folded, name, next_name)
    )
    return [value for value in values if name.fits(value)]


def _ticked_in_grid(folded: str, name: Name) -> list[Value]:
    """A row of boxes or one cross, under a heading that counts the grades."""
    start, end = _line_around(folded, name.start)
    row = folded[start:end]
    if _DIGIT.search(folded, name.end, end) or not (BOX.search(row) or re.search(r"[\s|][x✓✔](?![a-z])", row)):
        return []
    for heading in reversed(list(_COUNTING.finditer(folded, max(0, start - LONGEST_TABLE), start))):
        line = _line_around(folded, heading.start())[0]
        labels = [label.start() - line for label in _DIGIT.finditer(folded, *heading.span())]
        if (grade := marked_column(folded[line : heading.end()], labels, row)) is not None:
            return [Value(name.end, end, (grade,), tabled=True)]
    return []


def _along_row(note: Note, folded: str, name: Name) -> list[Value]:
    """The name heads a row, with a column for each date."""
    if not _TWO_SCORES.match(folded, name.end) or not (opening := _ROW_START.match(folded, name.end)):
        return []
    end = _line_around(folded, name.start)[1]
    rule = next((rule for rule in _RULES[:2] if re.match(f" *{rule}", folded[opening.end() : end])), None)
    cells: list[Value | None] = []
    if rule:
        spans = _cells(folded, opening.end(), end, rule)[1:]
        cells = [_score_in(folded, *cell) for cell in takewhile(lambda cell: not _LABEL.match(folded, *cell), spans)]
    else:
        position = opening.end()
        while cell := _ROW_OF_SCORES.match(folded, position):
            position = cell.end()
            cells.append(_score_in(folded, *cell.span()))
    dates = _heading_dates(note, folded, name.start)
    values = [value for value in cells if value]
    if not dates:
        return _under_headings(folded, name, cells, rule) if len(values) > 1 else []
    for index, value in enumerate(cells):
        if value and not rule and len(cells) < len(dates):
            value.date = _nearest_above(folded, value, dates).date
        elif value and index < len(dates):
            value.date = dates[index].date
    return values


def _heading_dates(note: Note, folded: str, before: int) -> list[Dated]:
    """The nearest run of two or more dates with nothing between them."""
    dates = dates_in(note.text, max(0, before - LONGEST_TABLE // 2), before, note.date)
    run: list[Dated] = []
    for one, other in reversed(list(pairwise(dates))):
        if _BETWEEN_DATES.fullmatch(folded, one.end, other.start):
            run = [one, *(run or [other])]
        elif run:
            break
    return run


def _nearest_above(folded: str, value: Value, dates: list[Dated]) -> Dated:
    column = value.start - _line_around(folded, value.start)[0]
    heading = _line_around(folded, dates[0].start)[0]
    return min(dates, key=lambda date: abs((date.start + date.end) / 2 - heading - column))


def _under_headings(folded: str, name: Name, cells: list[Value | None], rule: str | None) -> list[Value]:
    """With no dates, the last column is the latest, unless the headings say otherwise."""
    values = [value for value in cells if value]
    if not rule and len(values) < 3 and "  " not in folded[values[0].end : values[1].start]:
        return []
    start, end = _line_around(folded, name.start)
    while start and name.start - start < LONGEST_TABLE:
        above = _line_around(folded, start - 1)
        if not re.search(rule or "  ", folded[slice(*above)]):
            break
        start, end = above
    headings = [cell for cell in _cells(folded, start, end, rule or _RULES[2]) if folded[slice(*cell)].strip()]
    kinds = [{cue.kind for cue in cues_in(folded, *cell)} for cell in headings[-len(values) :]]
    if start <= name.start <= end or len(kinds) != len(values):
        return values
    kept = [(value, of) for value, of in zip(values, kinds, strict=True) if not of & _NOT_A_FINDING]
    return [value for value, of in sorted(kept, key=lambda column: "now" in column[1])]


def _down_column(note: Note, folded: str, name: Name) -> list[Value]:
    """The name heads a column, with a row for each visit."""
    start, end = _line_around(folded, name.start)
    if not folded.startswith("\n", end) or not _CELL_START.search(folded[max(start, name.start - 8) : name.start]):
        return []
    for rule in _RULES:
        headings = _cells(folded, start, end, rule)
        column = next((at for at, (first, last) in enumerate(headings) if first <= name.start < name.end <= last), None)
        if len(headings) > 1 and column is not None:
            break
    else:
        return []
    if column is None or re.search(r"[:=.]|\d", re.sub(r"\(.*?\)", "", folded[name.end : headings[column][1]])):
        return []
    if column + 1 < len(headings) and _score_in(folded, *headings[column + 1]):
        return []
    values = []
    limit = min(len(folded), end + LONGEST_TABLE)
    while end < limit:
        start, end = _line_around(folded, end + 1)
        if re.fullmatch(r"[-=|+: ]+", folded[start:end]):
            continue
        cells = _cells(folded, start, end, rule)
        if len(cells) != len(headings):
            break
        if value := _score_in(folded, *cells[column]):
            dates = dates_in(note.text, start, end, note.date)
            value.date = dates[0].date if dates else None
            values.append(value)
    return values


def _beside_dates(note: Note, folded: str, name: Name, next_name: int) -> list[Value]:
    """The name heads a list of dates, each followed by its score."""
    if not _STARTS_DATED_ROWS.match(folded, name.end):
        return []
    values: list[Value] = []
    reached = name.end
    for date in dates_in(note.text, name.end, min(next_name, name.end + LONGEST_TABLE), note.date):
        if date.start - reached > LONGEST_LINE // (1 if values else 3):
            break
        if (row := _AFTER_DATE.match(folded, date.end)) and row[2] not in words_of("unit"):
            values.append(Value(*row.span(1), numbers_in(row[1]), date=date.date, tabled=True))
            reached = row.end()
    heading = re.findall(r"[a-z]+", folded[name.end : values[0].start]) if values else []
    return values if len(values) > 1 and all(roles().get(word) != "measure" for word in heading) else []


def _score_in(folded: str, start: int, end: int) -> Value | None:
    score = _SCORE_IN_CELL.match(folded, start, end)
    return Value(*score.span(1), numbers_in(score[1]), tabled=True) if score else None


def _cells(folded: str, start: int, end: int, rule: str) -> list[tuple[int, int]]:
    if rule.startswith(" "):
        line = folded[start:end]
        start, end = end - len(line.lstrip()), start + len(line.rstrip())
    edges = [edge for found in re.compile(rule).finditer(folded, start, end) for edge in found.span()]
    return list(zip([start, *edges[1::2]], [*edges[::2], end], strict=True))


def _line_around(folded: str, at: int) -> tuple[int, int]:
    first, last = max(0, at - LONGEST_LINE), min(len(folded), at + LONGEST_LINE)
    end = folded.find("\n", at, last)
    return folded.rfind("\n", first, at) + 1 or first, last if end < 0 else end
