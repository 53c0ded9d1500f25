"""Rows that a line break has cut, in a file that does not quote its text. A fragment must not pass for the note."""

import re
from collections.abc import Iterable, Iterator, Sequence

from chartsift.store.readers.rows import Place, RawRow, Rejection

NEEDS_QUOTES = "A cell that holds the separator or a line break needs quotes"

_DIGITS, _LETTERS = re.compile(r"\d+"), re.compile(r"[^\W\d_]+")

Line = tuple[RawRow | Rejection, bool]
"""What was read, and whether its text stood in quotes."""


def without_first_fragments(lines: Iterable[Line], width: int, text_column: int) -> Iterator[RawRow | Rejection]:
    """A cut row may look whole until the next line is seen."""
    held: RawRow | None = None
    is_cut = False
    for row, is_quoted in lines:
        goes_on = held is not None and _continues(row[2], held[2], width, text_column)
        if held and not is_cut:
            yield _refused(held, f"its text seems to go on at line {row[0].line}") if goes_on else held
        is_cut = goes_on
        if held and goes_on:
            yield Rejection(row[0], f"it seems to be more of the text of line {held[0].line}")
        elif isinstance(row, Rejection) or is_quoted or len(row[2]) < width:
            held = None
            yield row
        else:
            held = row
    if held and not is_cut:
        yield held


def without_last_fragments(lines: Iterable[Line], width: int) -> Iterator[RawRow | Rejection]:
    """Where the text is the first column, a cut row's last line looks whole."""
    short: Place | None = None
    for row, is_quoted in lines:
        if isinstance(row, Rejection) or len(row[2]) < width:
            short = None if isinstance(row, Rejection) else short or row[0]
            yield row
        else:
            yield _refused(row, f"its text seems to start at line {short.line}") if short and not is_quoted else row
            short = None


def are_alike(cells: Sequence[str], others: Sequence[str]) -> bool:
    """Whether two rows have an id or a date of one pattern in the same column."""
    return any(_pattern(cell) == _pattern(other) != "" for cell, other in zip(cells, others, strict=False))


def _pattern(cell: str) -> str:
    return _DIGITS.sub("9", _LETTERS.sub("a", cell.strip())) if _DIGITS.search(cell) else ""


def _continues(cells: Sequence[str], above: Sequence[str], width: int, text_column: int) -> bool:
    """Prose may hold just enough commas to fill the columns, and Excel pads a short line with empty cells."""
    if not any(cells[1:]):
        return True
    if len(cells) == width and (_is_prose(above, text_column) or not _is_prose(cells, text_column)):
        return False
    return not are_alike(cells[:text_column], above)


def _is_prose(cells: Sequence[str], text_column: int) -> bool:
    return all(cell.startswith(" ") for cell in cells[1 : text_column + 1])


def _refused(row: RawRow, cause: str) -> Rejection:
    return Rejection(row[0], f"{cause}. {NEEDS_QUOTES}", tuple(row[2]))
