"""Values in flowsheets and tables, each with the date of its row or column."""

import datetime
import re
from contextlib import suppress
from itertools import pairwise, takewhile

from msgspec.structs import replace

from chartsift.engine.facts.values.cells import LONGEST_TABLE, RULES, cells_of, line_around, results_among, value_in
from chartsift.engine.facts.values.columns import beside_dates, down_column, under_dates, under_its_heading
from chartsift.engine.facts.values.marks import BOX, marked_column
from chartsift.engine.facts.values.measure import VALUE, Name, Value
from chartsift.engine.facts.values.occasions import oldest_first
from chartsift.engine.records import Note
from chartsift.engine.text.dates import Dated, dates_in
from chartsift.engine.text.units import UNIT

# Prose goes on in words and punctuation. A table soon has a rule, a gap, a box, a line's end, a date or two numbers.
_MAY_BE_TABLE = re.compile(
    r"(?>(?:[^\n|\t\d.☐☒☑ \[(]++| (?! )|[\[(](?![ x][\])])|\.\.++){0,24})"
    r"(?:[\n|\t☐☒☑]|  |[\[(][ x][\])]|\d[\d%]*[ /.,;-]+\d|\d.{0,50}\d/\d|\d+ - [a-z]|\d [a-z]+: \d"
    r"|\d\d?, \d{4}|\. [.x] )"
)
_BLANK = r"-+(?=\s|$)|n/?a\b|nd\b|nr\b|[?*]+(?=\s|$)|not\s(?:done|recorded|assessed)"
_ROW_START = re.compile(r"(?:[ )*]*\((?:%|\d-\d+%?)\))?[)*:.]*(?=[ \t|])")
_WORDING = r"\s?[-=]\s?[a-z][a-z,;]*(?: [a-z,;]+)*"
_SPACED_CELL = (
    rf"[ \t]+(?:(?:[<>≤≥] ?)?{VALUE}(?![\w/])(?! [a-z]{{3,6}}s\b)(?:{_WORDING}| ?\([!hla]\)| [hl]\b)?|{UNIT}|{_BLANK})"
)
_CELL_LINE = re.compile(r"(?:\d[\d.%]*(?: - [a-z ,]+)?|-+)(?= *(?:\n|\Z))")
_CELL_LINES = re.compile(rf"(?: *\n *{_CELL_LINE.pattern}){{2,}}")
_LIST_NUMBER = re.compile(r"(?<!\S)\d[.)] \Z")
_NEXT_ROW = re.compile(r"\d(?=  [a-z]{3})")
_RULE_NEXT = re.compile(r" *([|\t])")
_LABEL = re.compile(rf"\s*(?!{_BLANK}|grade)[a-z]{{2}}")
_BETWEEN_DATES = re.compile(r"(?:[ @]+\d\d?:?\d\d(?:\s?[ap]m)?)?[\s|*,;/]*")
_TIME = re.compile(r"[\s@]+(\d\d?):?(\d\d)(?![\d/])(?:\s?([ap])m)?")
_DAY_AND_MONTH = re.compile(r"[0-9](?<![\d/]\d)\d?/(?!5\b|10\b)\d\d?(?![\d/])")
_PAIR = re.compile(r"[0-9](?<![\d/]\d)\d?/\d\d?(?![\d/])")
_RUN_OF_DAYS = re.compile(rf"{_PAIR.pattern}(?:[ \t|]+{_PAIR.pattern})+")
_ITEM = re.compile(r"\d+(?:\.\d+)?%?")
_SERIES = re.compile(
    rf"((?:[^\d\n.]|last \d){{0,40}}?)({_ITEM.pattern}(?:(?:[,;] ?| / ){_ITEM.pattern}){{2,}})"
    r"(?![\d/]|,? (?:or|and) |\.\d)"
)
_ORDER = re.compile(r"trend|weekly|history|serial|visits|oldest|newest|recent|latest")
_NEWEST_FIRST = re.compile(r"(?:newest|recent|latest) (?:first|to)")
_HEADS_NO_RESULT = re.compile(r"\s*(?:(?:change|delta|trend|comments?|notes?)\s*)?")
_COUNTING = re.compile(r"(?<![\d.])(?<![a-fh-z])0\D{1,14}1\D{1,14}2\D{1,14}3(?:\D{1,14}4(?:\D{1,14}5)?)?")
_BOXES = re.compile(rf"(?:[\s|:]*(?:{BOX.pattern})){{4,6}}")
_CROSS = re.compile(r"[\s|:.o_-]+[x✓✔][\s|.o_-]*")
_DIGIT = re.compile(r"\d")


def tabled_values(note: Note, folded: str, name: Name, later: list[int]) -> list[Value]:
    """A table ends before the names that start at `later`, but for those in its own heading."""
    if not _MAY_BE_TABLE.match(folded, name.end):
        return []
    end = min([*later, len(folded), name.end + LONGEST_TABLE])
    values = (
        _ticked_in_grid(folded, name)
        or under_its_heading(folded, name)
        or under_dates(note, folded, name)
        or _along_row(note, folded, name, end)
        or _cell_to_a_line(note, folded, name, end)
        or _in_series(note, folded, name, end)
        or down_column(note, folded, name, later)
        or beside_dates(note, folded, name, end)
    )
    values = [value for value in values if name.measure.fits(value) and not (value.bound and name.measure.has_grades)]
    is_dated = all(value.date for value in values)
    return sorted(values, key=lambda value: _time_of(folded, value)) if is_dated else values


def _time_of(folded: str, value: Value) -> tuple[int, int]:
    """The hour and minute after its date, which put one day's scores in order."""
    if not (value.date and (time := _TIME.match(folded, value.date.end))):
        return 0, 0
    return int(time[1]) % 12 + 12 * (time[3] == "p") if time[3] else int(time[1]), int(time[2])


def _ticked_in_grid(folded: str, name: Name) -> list[Value]:
    """A row of boxes or one cross, under a heading that counts the grades."""
    start, end = line_around(folded, name.start)
    if boxes := _BOXES.match(folded, name.end):
        start, end = boxes.span()
    elif not _CROSS.fullmatch(folded, name.end, end):
        return []
    for heading in reversed(list(_COUNTING.finditer(folded, max(0, start - LONGEST_TABLE), start))):
        line = line_around(folded, heading.start())[0]
        labels = [label.start() - line for label in _DIGIT.finditer(folded, *heading.span())]
        if (grade := marked_column(folded[line : heading.end()], labels, folded[start:end])) is not None:
            return [Value(name.end, end, (grade,), tabled=True)] if name.measure.has_grades else []
    return []


def _along_row(note: Note, folded: str, name: Name, end: int) -> list[Value]:
    """The name heads a row, with a column for each date."""
    if not (opening := _ROW_START.match(folded, name.end)):
        return []
    position = opening.end()
    spans = []
    if ruled := _RULE_NEXT.match(folded, position):
        rule = RULES[ruled[1] == "\t"]
        end = min(end, line_around(folded, name.start)[1])
        lost_break = _NEXT_ROW.search(folded, position, end)
        spans = cells_of(folded, (position, lost_break.end() if lost_break else end), rule)[1:]
    else:
        rule = RULES[2]
        while cell := name.measure.pattern(_SPACED_CELL).match(folded, position, end):
            position = cell.end()
            spans.append(cell.span())
    if len(spans) < 2 or (not ruled and _LIST_NUMBER.search(folded, max(0, name.start - 4), name.start)):
        return []
    results = results_among(folded, name, spans)
    cells = [value_in(folded, name, cell) for cell in takewhile(lambda cell: not _LABEL.match(folded, *cell), results)]
    values = [value for value in cells if value]
    if len(cells) < 2 or not values:
        return values if ruled and len(results) < len(spans) else []
    dates = _heading_dates(note, folded, name.start, len(cells)) or _dates_beneath(note, folded, name, len(cells))
    if not dates:
        is_row = len(values) > 2 or (len(values) == 2 and rule.search(folded, values[0].end, values[1].start))
        return _under_headings(note, folded, name, values, rule) if is_row else []
    for index, value in enumerate(cells):
        if value and not ruled and len(cells) < len(dates):
            value.date = _nearest_above(folded, value, dates)
        elif value and index < len(dates):
            value.date = dates[index]
    return values


def _cell_to_a_line(note: Note, folded: str, name: Name, end: int) -> list[Value]:
    """A table that was copied from a page may come with each cell on a line of its own, its dates first."""
    if not (row := _CELL_LINES.match(folded, name.end, end)):
        return []
    cells = [value_in(folded, name, cell.span()) for cell in _CELL_LINE.finditer(folded, *row.span())]
    dates = _heading_dates(note, folded, name.start, len(cells))
    if len(dates) != len(cells):
        return []
    return [replace(value, date=date) for value, date in zip(cells, dates, strict=True) if value]


def _in_series(note: Note, folded: str, name: Name, end: int) -> list[Value]:
    """As in "ECOG trend: 0, 1, 1, 2". One that only counts through the grades is a series if something says so."""
    if not (series := _SERIES.match(folded, name.end, end)):
        return []
    values = [
        value for number in _ITEM.finditer(folded, *series.span(2)) if (value := value_in(folded, name, number.span()))
    ]
    if len(dates := _heading_dates(note, folded, name.start, len(values))) == len(values):
        for value, date in zip(values, dates, strict=True):
            value.date = date
        return values
    counts = all(abs(other.numbers[0] - one.numbers[0]) in (1, 10) for one, other in pairwise(values))
    if (counts or not name.measure.has_grades) and not _ORDER.search(folded, max(0, name.start - 10), series.end(1)):
        return []
    return values[::-1] if _NEWEST_FIRST.search(series[1]) else values


def _dates_beneath(note: Note, folded: str, name: Name, columns: int) -> list[Dated]:
    below = line_around(folded, min(len(folded), line_around(folded, name.start)[1] + 1))
    dates = dates_in(note.text, *below, note.date) if folded[slice(*below)].lstrip(" |").startswith("date") else []
    return dates if len(dates) == columns else []


def _heading_dates(note: Note, folded: str, before: int, columns: int) -> list[Dated]:
    """The nearest run of dates with nothing between them, or else as many dates as columns on one line."""
    start = max(0, before - LONGEST_TABLE // 2)
    # Among dates, "3/4" is a date too.
    short = {
        pair.start(): date._replace(start=pair.start(), end=pair.end())
        for pair in _DAY_AND_MONTH.finditer(folded, start, before)
        for date in dates_in(f"on {pair[0]}", 0, len(pair[0]) + 3, note.date)
    }
    # After a date, "2000" is a time of day.
    found = dates_in(note.text, start, before, note.date)
    times = {time.start(1) for date in found if (time := _TIME.match(folded, date.end))}
    whole = {date.start: date for date in found if date.start not in times}
    dates = sorted((short | whole | _days_without_years(note, folded, start, before)).values())
    run: list[Dated] = []
    for one, other in reversed(list(pairwise(dates))):
        if _BETWEEN_DATES.fullmatch(folded, one.end, other.start):
            run = [one, *(run or [other])]
        elif run:
            break
    last = dates[-columns:]
    on_one_line = len(last) == columns and "\n" not in folded[last[0].start : last[-1].end]
    return run or (last if on_one_line else [])


def _days_without_years(note: Note, folded: str, start: int, end: int) -> dict[int, Dated]:
    """Side by side, "11/20 12/18 1/15" are days."""
    if not (note.date and (run := _RUN_OF_DAYS.search(folded, start, end))):
        return {}
    pairs = {pair.span(): [*map(int, pair[0].split("/"))] for pair in _PAIR.finditer(folded, *run.span())}
    is_day_first = any(first > 12 for first, _ in pairs.values())
    days = {}
    for span, pair in pairs.items():
        month, day = reversed(pair) if is_day_first else pair
        with suppress(ValueError):
            date = datetime.date(note.date.year - ((month, day) > (note.date.month, note.date.day)), month, day)
            days[span[0]] = Dated(*span, date, date, date, relative=True)
    return days


def _nearest_above(folded: str, value: Value, dates: list[Dated]) -> Dated:
    column = value.start - line_around(folded, value.start)[0]
    heading = line_around(folded, dates[0].start)[0]
    return min(dates, key=lambda date: abs((date.start + date.end) / 2 - heading - column))


def _under_headings(note: Note, folded: str, name: Name, values: list[Value], rule: re.Pattern[str]) -> list[Value]:
    """With no dates, the last column is the latest, unless the headings say otherwise."""
    top = line_around(folded, name.start)
    while top[0] and name.start - top[0] < LONGEST_TABLE and rule.search(folded, *line_around(folded, top[0] - 1)):
        top = line_around(folded, top[0] - 1)
    headings = [cell for cell in cells_of(folded, top, rule) if not _HEADS_NO_RESULT.fullmatch(folded, *cell)][
        -len(values) :
    ]
    if top[0] <= name.start <= top[1] or len(headings) != len(values):
        return values
    return [values[at] for at in oldest_first(note, folded, headings, top)]
