"""Dates in a column. Whether the day or the month comes first is settled once for the whole column."""

import datetime
import re
import unicodedata
from contextlib import suppress
from enum import StrEnum
from functools import lru_cache

from chartsift.engine.errors import ChartsiftError
from chartsift.store.readers.cells import is_missing
from chartsift.store.readers.tables import Table

_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_WEEKDAY = r"(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*\.?,? )?"
_DAY = r"(?P<day>\d\d?)(?:st|nd|rd|th)?"
_MONTH = r"(?P<month>\d\d?)"
_MONTH_NAME = rf"(?P<month>{'|'.join(_MONTHS)})[a-z]*\.?"
_YEAR = r"(?P<year>\d{4}|\d\d)"
_FULL_YEAR = r"(?P<year>\d{4})"
_GAP = r"(?:[-/.,] ?| )"
_TIME = r"(?:(?:[t:_]|,? (?:at )?)\d\d?[:.h]?\d\d.*| \d\d? ?[ap]m|z|[+-]\d\d:?\d\d)?"
_NUMBERS = re.compile(rf"{_WEEKDAY}(?P<first>\d\d?){_GAP}(?P<second>\d\d?){_GAP}{_YEAR}{_TIME}")
_SPELLINGS = [
    re.compile(rf"{_WEEKDAY}{spelling}{_TIME}")
    for spelling in (
        rf"{_FULL_YEAR}{_GAP}{_MONTH}{_GAP}{_DAY}",
        rf"{_FULL_YEAR}{_GAP}{_MONTH_NAME}{_GAP}{_DAY}",
        rf"{_DAY}{_GAP}?(?:of )?{_MONTH_NAME}{_GAP}?{_YEAR}",
        rf"{_MONTH_NAME}{_GAP}{_DAY}{_GAP}{_YEAR}",
        r"(?P<year>(?:19|2[012])\d\d)(?P<month>\d\d)(?P<day>\d\d)(?:\d{4}|\d{6})?(?:\.\d+)?",
    )
]
_EPOCH_MILLISECONDS = re.compile(r"\d{13}")
_DAY_COUNT = re.compile(r"\d{5}(?:\.\d+)?")
_NO_DATE = re.compile(r"0000-00-00.*|-+|unknown|undated")
_PLACEHOLDERS = {"0001-01-01", "1753-01-01", "1840-12-31", "1899-12-30", "1899-12-31", "1900-01-01", "9999-12-31"}
"""The first or last day that a database can hold, which it writes for no date."""
_LONGEST_QUOTED = 24


class DateOrder(StrEnum):
    MONTH_FIRST = "mdy"
    DAY_FIRST = "dmy"


class UnsettledOrder(ChartsiftError):
    """A fault of the whole column, not of one row."""


class BadDate(ChartsiftError):
    pass


class DateColumn:
    def __init__(self, table: Table, key: str, order: DateOrder | None = None, *, is_past: bool = False) -> None:
        self._table, self._key, self._order = table, key, order
        today = datetime.date.today()
        self._latest = today if is_past else datetime.date(today.year + 1, 12, 31)
        self.read = lru_cache(maxsize=1 << 15)(self._read)
        """A cell's date, or None if it is empty. Raises BadDate, or UnsettledOrder."""

    def _read(self, cell: str) -> datetime.date | None:
        text = _tidy(cell)
        if is_missing(text) or _NO_DATE.fullmatch(text):
            return None
        if numbers := _NUMBERS.fullmatch(text):
            month, day = numbers["first"], numbers["second"]
            if int(month) != int(day) and self._settled_order() is DateOrder.DAY_FIRST:
                month, day = day, month
            return _date(cell, numbers["year"], month, day, self._latest)
        for spelling in _SPELLINGS:
            if match := spelling.fullmatch(text):
                return _date(cell, match["year"], match["month"], match["day"], self._latest)
        if _EPOCH_MILLISECONDS.fullmatch(text):
            return datetime.date(1970, 1, 1) + datetime.timedelta(milliseconds=int(text))
        if _DAY_COUNT.fullmatch(text):
            raise BadDate(f"the date {cell} is a count of days, as Excel or SAS keeps it. Format the column as dates")
        raise BadDate(f"{_named(cell)} is not a day in any usual spelling, such as 2019-06-11")

    def _settled_order(self) -> DateOrder:
        if self._order:
            return self._order
        proofs: dict[DateOrder, str] = {}
        example = ""
        for cell in self._table.column(self._key):
            if numbers := _NUMBERS.fullmatch(_tidy(cell)):
                first, second = int(numbers["first"]), int(numbers["second"])
                if first != second:
                    example = example or cell[:_LONGEST_QUOTED]
                if min(first, second) <= len(_MONTHS) < max(first, second) <= 31:
                    proofs.setdefault(DateOrder.DAY_FIRST if first > second else DateOrder.MONTH_FIRST, cell)
        if len(proofs) != 1:
            both = " and ".join(cell[:_LONGEST_QUOTED] for cell in proofs.values())
            doubt = f"it holds both {both}" if proofs else f"{example} can be read either way"
            raise UnsettledOrder(
                f"Does the day or the month come first in column {self._table.headings.get(self._key, self._key)}"
                f" of {self._table.path}? {doubt[0].upper()}{doubt[1:]}. Give the date order: --date-order mdy or dmy"
            )
        (self._order,) = proofs
        return self._order


def is_date(cell: str) -> bool:
    return any(spelling.fullmatch(_tidy(cell)) for spelling in (_NUMBERS, *_SPELLINGS))


def _tidy(cell: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", cell[:100]).lower().replace("–", "-").split())


def _date(cell: str, year: str, month: str, day: str, latest: datetime.date) -> datetime.date | None:
    """A two-digit year is in this century, unless that is after `latest`."""
    with suppress(ValueError):
        parts = int(year), int(month) if month.isdigit() else _MONTHS.index(month) + 1, int(day)
        century = 0 if len(year) > 2 else 2000 if (2000 + parts[0], *parts[1:]) <= latest.timetuple()[:3] else 1900
        date = datetime.date(century + parts[0], *parts[1:])
        return None if date.isoformat() in _PLACEHOLDERS else date
    raise BadDate(f"{_named(cell)} is no day of the calendar")


def _named(cell: str) -> str:
    """A cell in the wrong column may be note text, which is never quoted."""
    is_datelike = len(cell) <= _LONGEST_QUOTED and (" " not in cell or sum(map(str.isdigit, cell)) >= 4)
    return f"the date {cell!r}" if is_datelike else "the date"
