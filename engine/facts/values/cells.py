"""The lines and cells of text that is laid out as a table."""

import re

from chartsift.engine.performance.grades import VALUE, Value, numbers_in

Span = tuple[int, int]

LONGEST_LINE = 240
LONGEST_TABLE = 2000

RULES = tuple(map(re.compile, (r"\|", r"\t", r" {2,}", r"[,;]", r" +(?!kg|lb|cm|[ap]m\b|\d\d?:\d\d|\()")))
"""What may part the cells of a line, the plainest first."""

_SCORE_IN_CELL = re.compile(rf"[\s*]*(?:(?:ecog|kps|ps|who|grade)[ :]*)?({VALUE})(?![\w/%])")


def line_around(folded: str, at: int) -> Span:
    first, last = max(0, at - LONGEST_LINE), min(len(folded), at + LONGEST_LINE)
    end = folded.find("\n", at, last)
    return folded.rfind("\n", first, at) + 1 or first, last if end < 0 else end


def cells_of(folded: str, line: Span, rule: re.Pattern[str]) -> list[Span]:
    start, end = line
    if rule.pattern.startswith(" "):
        written = folded[start:end]
        start, end = end - len(written.lstrip()), start + len(written.rstrip())
    edges = [edge for found in rule.finditer(folded, start, end) for edge in found.span()]
    return list(zip([start, *edges[1::2]], [*edges[::2], end], strict=True))


def score_in(folded: str, cell: Span) -> Value | None:
    if not (score := _SCORE_IN_CELL.match(folded, *cell)):
        return None
    value = Value(*score.span(1), numbers_in(score[1]), tabled=True)
    return None if value.is_whole_scale else value
