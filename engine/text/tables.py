"""Tables of results, with tests or dates across the top."""

import re
from collections.abc import Iterator
from typing import NamedTuple

LONGEST_ROW, MOST_ROWS = 160, 12

_GAP = re.compile(r"\s*\|\s*|\s*\t\s*|\s{2,}")
_VALUE = re.compile(r"(?<![\w.])\d")
_ROW = re.compile(rf"(?:[ \t|=+-]*\r?\n)+([^\r\n]{{1,{LONGEST_ROW}}})")


class Cell(NamedTuple):
    text: str
    row: tuple[int, int]


def cells_under(text: str, position: int) -> Iterator[Cell]:
    """The column under a position, if its line is a header: several names and no value."""
    end = text.find("\n", position, position + LONGEST_ROW)
    start = text.rfind("\n", 0, position) + 1 if end > 0 else 0
    if end < 0 or end - start > LONGEST_ROW or _VALUE.search(text, start, end):
        return
    names = _cells(text[start:end])
    from_right = len(_cells(text[position:end]))
    for _ in range(MOST_ROWS if len(names) > 1 else 0):
        row = _ROW.match(text, end)
        cells = _cells(row[1]) if row else []
        # The column of dates often has no name.
        if not row or len(cells) - len(names) not in (0, 1) or not _VALUE.search(row[1]):
            return
        yield Cell(cells[-from_right], (row.start(1), row.start(1) + len(row[1].rstrip())))
        end = row.end()


def rows_above(text: str, position: int) -> Iterator[tuple[int, int]]:
    """If a position is in a table, the spans of the rows above it, nearest first."""
    earliest = max(0, position - LONGEST_ROW * MOST_ROWS)
    end = text.rfind("\n", earliest, position)
    while end > 0:
        start = max(earliest, text.rfind("\n", earliest, end) + 1)
        if end - start > LONGEST_ROW or len(_cells(text[start:end])) < 2:
            return
        yield start, end
        end = start - 1 if start > earliest else 0


def _cells(line: str) -> list[str]:
    return _GAP.split(line.strip(" \t\r|"))
