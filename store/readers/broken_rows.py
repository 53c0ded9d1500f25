"""Rows that a line break has cut, or a stray quote has joined, in a file that does not quote its text."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence

from chartsift.store.readers.cells import is_missing
from chartsift.store.readers.rows import Place, RawRow, Rejection

NEEDS_QUOTES = "A cell that holds the separator or a line break needs quotes"

_DIGITS, _LETTERS = re.compile(r"\d+"), re.compile(r"[^\W\d_]+")
_DECIMAL = re.compile(r"\d\.\d*[1-9]")
_KEYS = ("patient_id", "note_id", "date")

Line = tuple[RawRow | Rejection, bool]
"""What was read, and whether its text stood in quotes."""


def without_first_fragments(
    lines: Iterable[Line], width: int, fields: Mapping[str, int]
) -> Iterator[RawRow | Rejection]:
    """A cut row may look whole until the next line is seen."""
    held: RawRow | None = None
    is_cut = False
    for row, is_quoted in lines:
        goes_on = held is not None and _continues(row[2], held[2], width, fields)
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


def are_rows(first: Sequence[str], last: Sequence[str], width: int, fields: Mapping[str, int]) -> bool:
    """Whether the first and last lines of a quoted cell are each a row, with ids and dates of the same kind."""
    if min(len(first), len(last)) < width or last[1 % width].startswith(" ") > first[1 % width].startswith(" "):
        return False
    # The text may hold separators, so the columns after it are counted from the end.
    keys = [at - width * (at > fields.get("text", width)) for key, at in fields.items() if key in _KEYS]
    pairs = [(first[at], last[at]) for at in keys if not (is_missing(first[at]) or is_missing(last[at]))]
    is_telling = len(pairs) > 1 or any(_DIGITS.search(cell) for cell, _ in pairs)
    return is_telling and all(_kind(cell) == _kind(other) for cell, other in pairs)


def _kind(cell: str) -> tuple[bool, ...]:
    return *(bool(part.search(cell)) for part in (_DIGITS, _LETTERS, _DECIMAL)), " " in cell.strip(), '"' in cell


def _are_alike(cells: Sequence[str], others: Sequence[str]) -> bool:
    """Whether two rows have an id or a date of one pattern in the same column."""
    return any(_pattern(cell) == _pattern(other) != "" for cell, other in zip(cells, others, strict=False))


def _pattern(cell: str) -> str:
    return _DIGITS.sub("9", _LETTERS.sub("a", cell.strip())) if _DIGITS.search(cell) else ""


def _continues(cells: Sequence[str], above: Sequence[str], width: int, fields: Mapping[str, int]) -> bool:
    """Prose may hold just enough commas to fill the columns, and Excel pads a short line with empty cells."""
    text_column = fields["text"]
    if not any(cells[1:]) or _is_table_in_text(cells, above, fields):
        return True
    if len(cells) == width and (_is_prose(above, text_column) or not _is_prose(cells, text_column)):
        return False
    return not _are_alike(cells[:text_column], above)


def _is_table_in_text(cells: Sequence[str], above: Sequence[str], fields: Mapping[str, int]) -> bool:
    """A line such as `Hgb, 9.1, 2024-01-14, low` has words for its patient, and one more cell that does not fit."""
    pairs = {
        key: (cells[at], above[at]) for key, at in fields.items() if key in _KEYS and at < min(len(cells), len(above))
    }
    unlike = {key for key, (cell, other) in pairs.items() if _kind(cell) != _kind(other)}
    unlike -= {key for key in ("note_id", "date") if key in pairs and is_missing(pairs[key][0])}
    if "patient_id" not in unlike or not _DIGITS.search(pairs["patient_id"][1]):
        return False
    patient, date = pairs["patient_id"][0].strip(), pairs.get("date", ("", ""))[0]
    is_words = " " in patient or not _DIGITS.search(patient)
    return is_words and ("note_id" in unlike or ("date" in unlike and not _DIGITS.search(date)))


def _is_prose(cells: Sequence[str], text_column: int) -> bool:
    return all(cell.startswith(" ") for cell in cells[1 : text_column + 1])


def _refused(row: RawRow, cause: str) -> Rejection:
    return Rejection(row[0], f"{cause}. {NEEDS_QUOTES}", tuple(row[2]))
