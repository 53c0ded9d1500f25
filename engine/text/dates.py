"""Calendar periods, and the date that a sentence gives to its event."""

import calendar
import datetime
import re
from typing import NamedTuple, Self

_NUMBER_WORDS = ("a", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven", "twelve")
_COUNT = rf"(?P<count>\d{{1,3}}|{'|'.join(_NUMBER_WORDS)})"
PERIOD = rf"\b(?:{_COUNT}\s+)?(?P<unit>day|week|month|year)s?\b"

_AGO = re.compile(rf"{PERIOD}\s+ago", re.IGNORECASE)
_CALENDAR = re.compile(r"\b(?:(?P<month>1[0-2]|0?[1-9])/(?:(?P<day>[12]\d|0?[1-9])/)?)?(?P<year>(?:19|20|21)\d\d)\b")


class Period(NamedTuple):
    length: int
    unit: str

    @classmethod
    def parse(cls, text: str) -> Self:
        match = re.fullmatch(PERIOD, text.strip(), re.IGNORECASE)
        if not match:
            raise ValueError(f"{text!r} is not a period such as '6 months'")
        return cls.from_match(match)

    @classmethod
    def from_match(cls, match: re.Match[str]) -> Self:
        count = (match["count"] or "1").lower()
        return cls(int(count) if count.isdigit() else max(1, _NUMBER_WORDS.index(count)), match["unit"].lower())

    def before(self, date: datetime.date) -> datetime.date:
        """Months and years are the calendar's: six months before 31 August is the last day of February."""
        if self.unit in ("day", "week"):
            return date - datetime.timedelta(self.length * (7 if self.unit == "week" else 1))
        year, month = divmod(date.year * 12 + date.month - 1 - self.length * (12 if self.unit == "year" else 1), 12)
        return datetime.date(year, month + 1, min(date.day, calendar.monthrange(year, month + 1)[1]))

    def __str__(self) -> str:
        return f"{self.length} {self.unit}{'' if self.length == 1 else 's'}"


def event_date(sentence: str, written_on: datetime.date | None) -> datetime.date | None:
    """The date that a sentence states, if any. A bare month or year stands for its middle."""
    if written_on and (ago := _AGO.search(sentence)):
        return Period.from_match(ago).before(written_on)
    if stated := _CALENDAR.search(sentence):
        date = datetime.date(int(stated["year"]), int(stated["month"] or 7), min(int(stated["day"] or 15), 28))
        return min(date, written_on or date)
    return None
