"""The lines and cells of text that is laid out as a table."""

import re
from collections.abc import Iterator

from chartsift.engine.facts.values.marks import GRADE_PREFIX
from chartsift.engine.facts.values.measure import VALUE, Name, Value
from chartsift.engine.text.units import UNIT

Span = tuple[int, int]

LONGEST_LINE = 240
LONGEST_TABLE = 2000
WIDEST_RESULT = 2

RULES = tuple(map(re.compile, (r"\|", r"\t", r" {2,}", r"[,;]", r" +(?!kg|lb|cm|[ap]m\b|\d\d?:\d\d|\()")))
"""What may part the cells of a line, the plainest first."""

_VALUE_IN_CELL = rf"[\s*]*(?:{GRADE_PREFIX}[ :]*)?(?:([<>≤≥]) ?)?({VALUE})(?![\w/%])"
_RULED_LINE = re.compile(r"[-=|+: ]+")
_UNIT_ALONE = re.compile(rf"\s*(?:{UNIT}|[hl]\b|high|low)\W*")


def line_around(folded: str, at: int) -> Span:
    first, last = max(0, at - LONGEST_LINE), min(len(folded), at + LONGEST_LINE)
    end = folded.find("\n", at, last)
    return folded.rfind("\n", first, at) + 1 or first, last if end < 0 else end


def lines_below(folded: str, end: int) -> Iterator[Span]:
    """The rows under a heading that ends at `end`, without ruled lines or double spacing."""
    is_double_spaced, farthest = folded.startswith("\n\n", end), end + LONGEST_TABLE
    while folded.startswith("\n", end) and end < farthest:
        start, end = line_around(folded, end + 1)
        if not (_RULED_LINE.fullmatch(folded, start, end) or (is_double_spaced and start == end)):
            yield start, end


def cells_of(folded: str, line: Span, rule: re.Pattern[str]) -> list[Span]:
    start, end = line
    if rule.pattern.startswith(" "):
        written = folded[start:end]
        start, end = end - len(written.lstrip()), start + len(written.rstrip())
    edges = [edge for found in rule.finditer(folded, start, end) for edge in found.span()]
    return list(zip([start, *edges[1::2]], [*edges[::2], end], strict=True))


def value_at(folded: str, name: Name, start: int, end: int) -> Value | None:
    """The value that starts a stretch of text, if it is one of the name's."""
    found = name.measure.pattern(VALUE).match(folded, start, end)
    value = name.measure.value(folded, *found.span()) if found else None
    return value if value and name.measure.fits(value) else None


def value_in(folded: str, name: Name, cell: Span) -> Value | None:
    if not (found := name.measure.pattern(_VALUE_IN_CELL).match(folded, *cell)):
        return None
    value = name.measure.value(folded, *found.span(2), tabled=True)
    value.bound = found[1] or ""
    return value


def results_among(folded: str, name: Name, cells: list[Span]) -> list[Span]:
    """A row without its unit, its flags and its reference range, wherever those stand."""
    cells = [cell for cell in cells if not _UNIT_ALONE.fullmatch(folded, *cell)]
    values = {cell: value for cell in cells if (value := value_in(folded, name, cell))}
    legends = [cell for cell, value in values.items() if name.measure.is_legend(value)]
    ranges = [cell for cell, value in values.items() if len(value.numbers) == 2]
    if not (legends or name.measure.has_grades) and len(ranges) == 1:
        # A laboratory's limits may lie far from the usual ones, but no result is given so loosely.
        low, high = values[ranges[0]].numbers
        legends = ranges if high >= WIDEST_RESULT * low else []
    # Of ">60  >60", the last is the range.
    legend = max(reversed(legends), key=lambda cell: len(values[cell].numbers)) if legends and len(values) > 1 else None
    return [cell for cell in cells if cell != legend]
