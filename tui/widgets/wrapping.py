"""Wrapping text into rows that are spans of it, so that a highlight's offsets need no translating."""

import re
from collections.abc import Iterator

from rich.cells import cell_len

from chartsift.tui.display import printable

_LINE = re.compile(r"([^\r\n]*)(?:\r\n?|\n|$)")


def wrap(text: str, width: int) -> list[tuple[int, int]]:
    return [row for line in _LINE.finditer(text.rstrip()) if line[0] for row in _wrap_line(text, *line.span(1), width)]


def _wrap_line(text: str, start: int, end: int, width: int) -> Iterator[tuple[int, int]]:
    while True:
        cut = min(end, start + max(1, width))
        if not text[start:cut].isascii():
            while cut > start + 1 and (excess := cell_len(printable(text[start:cut])) - width) > 0:
                cut = max(start + 1, cut - (excess + 1) // 2)
        if cut == end:
            yield start, end
            return
        space = text.rfind(" ", start + 1, cut + 1)
        yield start, (cut if space < 0 else space)
        start = cut if space < 0 else space + 1
