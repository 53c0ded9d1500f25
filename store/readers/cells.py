"""Ids and missing values, as spreadsheets and databases write them."""

import re
import unicodedata

from chartsift.engine.errors import ChartsiftError

LONGEST_ID = 200
FORMULA_STARTS = ("=", "+", "-", "@")

_MISSING = frozenset({"", "na", "n/a", "#n/a", "<na>", "nan", "nat", "none", "null", "."})
_ROUNDED = re.compile(r"\d(?:[.,]\d+)?[Ee]\+\d+|\d[.,]\d+[Ee]\d+")
_EXCEL_ERROR = re.compile(r"#[A-Z/0]+[!?]")
_WRAPPED = re.compile(r'="(.*)"|(\d+)\.0+')


def is_missing(cell: str) -> bool:
    return cell.lower() in _MISSING


def unguarded(cell: str) -> str:
    """Without the apostrophe that keeps a spreadsheet from running a cell."""
    return cell[1:] if cell.startswith("'") and cell.lstrip("'").lstrip().startswith(FORMULA_STARTS) else cell


def read_id(cell: str, field: str) -> str:
    """Ids are text, so leading zeros stay. Raises for a cell that no longer identifies anything."""
    if is_missing(cell):
        raise ChartsiftError(f"{field} is {cell!r}, which stands for a missing value" if cell else f"{field} is empty")
    if len(cell) > LONGEST_ID:
        raise ChartsiftError(f"{field} is over the limit of {LONGEST_ID} characters. Is it the right column?")
    if cell.isalnum() and cell.isascii():
        return cell
    if _ROUNDED.fullmatch(cell):
        fix = "Export the file again, and keep that column as text"
        raise ChartsiftError(f"{field} {cell} was rounded by Excel, and its digits are lost. {fix}")
    if _EXCEL_ERROR.fullmatch(cell):
        raise ChartsiftError(f"{field} is the Excel error {cell}")
    if wrapped := _WRAPPED.fullmatch(cell):
        return wrapped[2] or read_id(wrapped[1], field)
    id_ = unicodedata.normalize("NFC", " ".join(unguarded(cell).replace("\ufeff", "").replace("\u200b", "").split()))
    if any(unicodedata.category(character) == "Cs" or character == "\0" for character in id_) or not id_:
        raise ChartsiftError(f"{field} holds a broken character")
    return id_
