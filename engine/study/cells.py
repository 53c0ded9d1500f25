"""The cells of a patient table, which are text: when two are the same, and when one is a number."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable

_PLAIN = re.compile(r"[-+]?(?:\d{1,15}(?:\.\d*)?|\.\d+)(?:[eE][-+]\d\d?)?")
_THOUSANDS = re.compile(r"[-+]?[1-9]\d{0,2}(?:,\d{3}){1,4}(?:\.\d+)?")
_SPACED = re.compile(r"[-+]?[1-9]\d{0,2}(?:[ '’]\d{3}){1,4}(?:[.,]\d+)?")
_DECIMAL_COMMA = re.compile(r"[-+]?\d{1,15},\d+")
_POINT_NUMBER = re.compile(rf"{_THOUSANDS.pattern}|[-+]?\d{{1,15}}(?:\.\d+)?")
_SWAPPED_MARKS = str.maketrans(".,", ",.")


def column_name(heading: str) -> str:
    """`Race/Ethnicity` is `race_ethnicity`, however it is typed."""
    return "_".join(re.findall(r"[^\W_]+", heading.casefold()))


def as_number(cell: str) -> float | None:
    cell = unicodedata.normalize("NFKC", cell).replace("−", "-")
    cell = re.sub("[ '’]", "", cell) if _SPACED.fullmatch(cell) else cell
    if _PLAIN.fullmatch(cell):
        return float(cell)
    if _THOUSANDS.fullmatch(cell):
        return float(cell.replace(",", ""))
    return float(cell.replace(",", ".")) if _DECIMAL_COMMA.fullmatch(cell) else None


def decimal_mark(cell: str) -> str:
    """The comma for 24,5 and 1.250.000, and the point for 24.5. Nothing for 1,250 or 1.250, which may be either."""
    has_point, has_comma = (
        bool(_POINT_NUMBER.fullmatch(spelled)) for spelled in (cell, cell.translate(_SWAPPED_MARKS))
    )
    return "" if has_point == has_comma else "." if has_point else ","


def with_decimal_point(cell: str) -> str:
    """Of a column with decimal commas: 1.250,5 is 1250.5. What is no such number is left as it is."""
    swapped = cell.translate(_SWAPPED_MARKS)
    return swapped.replace(",", "") if _POINT_NUMBER.fullmatch(swapped) else cell


def level_key(cell: str) -> str:
    """Case, spacing and a spreadsheet's `.0` make no new level. A leading zero does: it marks a code."""
    key = " ".join(unicodedata.normalize("NFKC", cell).casefold().split())
    return key.removesuffix(".0") if key.removesuffix(".0").isdigit() else key


def spellings(cells: Iterable[str]) -> dict[str, str]:
    """For each cell, the commonest spelling of its level."""
    commonest: dict[str, str] = {}
    return {cell: commonest.setdefault(level_key(cell), cell) for cell, _ in Counter(cells).most_common()}
