"""Wrapping text into rows that are spans of it, so that a highlight's offsets need no translating."""

import re
from collections.abc import Iterator

from rich.cells import cell_len

from chartsift.engine.text.sentences import is_wrapped
from chartsift.tui.display import printable

_LINE = re.compile(r"([^\r\n]*)(?:\r\n?|\n|$)")


def wrap(text: str, width: int) -> list[tuple[int, int]]:
    """A sentence wrapped for a wider page flows on over its line breaks, which a row then holds."""
    flat = text.replace("\n", " ")
    rows: list[tuple[int, int]] = []
    flows_on = False
    for line in _LINE.finditer(text.rstrip()):
        if line[0]:
            pieces = list(_wrap_line(flat, rows.pop()[0] if flows_on else line.start(), line.end(1), width))
            rows += pieces
            flows_on = len(pieces) > 1 and line[0][-1] == "\n" and is_wrapped(text, line.end() - 1)
    return rows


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
