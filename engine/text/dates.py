"""Calendar periods, and dates as notes write them, read against the day of writing."""

import calendar
import datetime
import re
from functools import lru_cache
from typing import NamedTuple, Self

from ahocorasick_rs import AhoCorasick

from chartsift.engine.text.date_forms import (
    DATE,
    DAY,
    LEAD,
    MONTH,
    MONTHS,
    SEASONS,
    SHORT_UNITS,
    STRETCH,
    TIME_UNIT,
    WEEKDAYS,
    YEAR,
)
from chartsift.engine.text.numbers import COUNT, VAGUE_COUNTS, count_of

Date = datetime.date
Span = tuple[Date, Date]

_UNITS = {"h": "hour", "d": "day", "w": "week", "m": "month", "y": "year"}
PERIOD = rf"(?:(?P<count>{COUNT})[\s-]*)?(?P<unit>{TIME_UNIT})"


class Period(NamedTuple):
    length: int
    unit: str

    @classmethod
    def parse(cls, text: str) -> Self:
        match = re.fullmatch(PERIOD, text.strip().lower())
        if not match or (count := count_of(match["count"] or "1")) != int(count) or not 0 < count < 1000:
            raise ValueError(f"{text!r} is not a period such as '6 months'")
        return cls(int(count), _UNITS[match["unit"][0]])

    def before(self, date: Date) -> Date:
        """Months and years are the calendar's: six months before 31 August is the last day of February."""
        if self.unit in ("month", "year"):
            year, month = divmod(date.year * 12 + date.month - 1 - self.length * (12 if self.unit == "year" else 1), 12)
            year = max(1, year)
            return Date(year, month + 1, min(date.day, calendar.monthrange(year, month + 1)[1]))
        days = {"hour": self.length // 24, "day": self.length, "week": self.length * 7}[self.unit]
        return Date.fromordinal(max(1, date.toordinal() - days))

    def __str__(self) -> str:
        return f"{self.length} {self.unit}{'' if self.length == 1 else 's'}"


def months_between(first: Date, last: Date) -> int:
    """Whole ones, as an age is counted."""
    return 12 * (last.year - first.year) + last.month - first.month - (last.day < first.day)


class Dated(NamedTuple):
    """A date in a text. "March 2019" is all of that month, and `date` is its middle."""

    start: int
    end: int
    date: Date
    earliest: Date
    latest: Date
    relative: bool = False
    """Read against the day of writing, so wrong if the sentence was copied into a later note."""
    since: bool = False
    """The start of something that goes on: "since May", "for three weeks"."""

    def moved(self, days: float) -> "Dated":
        by = datetime.timedelta(round(days))
        return self._replace(date=self.date + by, earliest=self.earliest + by, latest=self.latest + by)


_TIME_WORDS = "ago,day,week,wk,month, mo,year,yr,night,this m,this a,this e,pod,hour, back"
_DATE_WORDS = AhoCorasick([*MONTHS, *SEASONS, *_TIME_WORDS.split(",")])
_NO_DATE = re.compile(
    rf"(?<=[a-z])(?!day|night| )|years?[ -]old| mo[a-mo-rt-z]"
    rf"|(?={'|'.join(MONTHS)})(?!{MONTH})|(?<=[ /]a )day|(?<=per )"
)
_DATE_DIGITS = re.compile(r"[0-9'](?:[-/]\d|[dwmy] |\d\d\d|\.\d\d?\.|(?<=')\d)")
_NODES_BEFORE = re.compile(r"(?i)\bnodes?\b(?:(?!biops|dissect)[^.\n])*\(\Z")
_LEAD_BEFORE = re.compile(rf"\b({LEAD})[\s-]+(?:the\s+)?$")
_SINCE_BEFORE = re.compile(r"\bsince\s+(?:(?:about|around|early|late|mid|last|the)\s+)*'?$")
_PART_OF_YEAR = re.compile(r"\b(?:(early|beginning of|start of)|(mid|middle of)|(late|end of))[\s-]+$")
_RANGE_TO_YEAR = re.compile(rf"\s*(?:[-–]|to|through|until|and)\s*(?:{DAY} )?{MONTH}\.?(?: {DAY},?)? ({YEAR})")
_AHEAD_BEFORE = re.compile(r"\b(?:until|through|end|stop|due|next|scheduled|will|starting|expires)\b|\d\s?-\s?$")
_IS_A_VERB = re.compile(r"may\s(?!(?:and|with|when|s?he|at|in|for|after|while|but)\b)[a-z]")
_FRACTIONS = {"1/2", "1/3", "1/4", "2/2", "2/3", "3/4", "4/4", "5/5"}
_DAYS_IN = {"hour": 1 / 24, "day": 1, "week": 7, "month": 30.44, "year": 365.25}
# "6/15" this long before the note is more likely June 2015 than 15 June.
LONGEST_DAYS_WITHOUT_YEAR = 150
NEARBY = 1500
LONGEST_DATE = 40
_ONLY_DAY_FIRST = re.compile(r"(?<![\d/-])(?:1[3-9]|2\d|3[01])([/-])(?:0?[1-9]|1[0-2])\1\d\d")
_ONLY_MONTH_FIRST = re.compile(r"(?<![\d/-])(?:0?[1-9]|1[0-2])([/-])(?:1[3-9]|2\d|3[01])\1\d\d")


@lru_cache(maxsize=8)
def dates_in(text: str, start: int, end: int, written_on: Date | None) -> list[Dated]:
    """The dates in `text[start:end]`. With no day of writing, only those that stand by themselves."""
    lowered = text[start:end].replace("İ", "I").lower()
    # The full pattern is slow, so it is tried only near something that every date has.
    signs = [at for _, at, _ in _DATE_WORDS.find_matches_as_indexes(lowered) if not _NO_DATE.match(lowered, at)]
    if not (signs := signs + [digits.start() for digits in _DATE_DIGITS.finditer(lowered)]):
        return []
    dates = []
    for match in DATE.finditer(lowered, max(0, min(signs) - LONGEST_DATE), max(signs) + LONGEST_DATE):
        before = lowered[max(0, match.start() - 24) : match.start()]
        lead = _LEAD_BEFORE.search(before)
        if match["pair"] and not lead and len(match["pair_rest"]) < 3 and _counts_nodes(text, start + match.start()):
            continue
        try:
            nearby = text[max(0, start + match.start() - NEARBY) : start + match.end() + NEARBY]
            span = _absolute(match, written_on, nearby, may_be_ahead=bool(_AHEAD_BEFORE.search(before)))
            relative = not span
            if not span and match["named"] and (shared := _RANGE_TO_YEAR.match(lowered, match.end())):
                # In "March to June 2019", the year is of both.
                span, relative = _relative(match, "from", Date(int(shared[1]), 12, 31)), False
            elif span and match["year"] and not match["decade"] and (part := _PART_OF_YEAR.search(before)):
                month = 4 * (part.lastindex or 1)
                span = _span(span[0].year, month - 3)[0], _span(span[0].year, month)[1]
            elif not span and written_on:
                span = _relative(match, lead[1] if lead else "", written_on)
        except (ValueError, OverflowError):
            continue
        if span:
            earliest, latest = span
            if written_on and earliest <= written_on:
                latest = min(latest, written_on)
            since = bool(_SINCE_BEFORE.search(before) or (match["lasting"] and not match["back"]))
            middle = earliest + (latest - earliest) / 2
            dates.append(Dated(start + match.start(), start + match.end(), middle, earliest, latest, relative, since))
    return dates


def _counts_nodes(text: str, start: int) -> bool:
    """As the pair does in "Sentinel node: metastatic carcinoma (1/3)"."""
    return bool(_NODES_BEFORE.search(text, max(0, start - 70), start))


def _absolute(match: re.Match[str], today: Date | None, nearby: str, *, may_be_ahead: bool) -> Span | None:
    if match["iso"]:
        return _span(int(match["iso_year"]), _month(match["iso_month"]), int(match["iso_day"] or 0))
    if match["numeric"] and (match["mark"] != "." or len(match["numeric"]) >= len("01.01.20")):
        first, second, year = int(match["first"]), int(match["second"]), _year(match["numeric_year"], today)
        day_first = match["mark"] == "." or _is_day_first(first, second, year, None if may_be_ahead else today, nearby)
        return _span(year, second, first) if day_first else _span(year, first, second)
    if match["pair"] and len(rest := match["pair_rest"]) > 1 and (not 0 < int(rest) < 32 or _is_year(match, today)):
        return _span(_year(rest, today), int(match["pair_month"]))
    if match["named"] and match["named_year"] and match["named_year"][-1].isdigit():
        day = match["day_first"] or match["day_last"]
        return _span(_year(match["named_year"], today), _month(match["month"]), int(day or 0))
    if match["season_year"]:
        return _season(match["season_name"], int(match["season_year"]))
    if match["year"] or match["short_year"]:
        year = _year(match["bare_year"] or match["two_digits"], today)
        # A four-digit number far from the note's year is a time of day or a quantity.
        if not today or today.year - 110 < year <= today.year + 1:
            return Date(year, 1, 1), Date(year + (9 if match["decade"] else 0), 12, 31)
    return None


def _is_day_first(first: int, second: int, year: int, today: Date | None, nearby: str) -> bool:
    """Month first, unless that is impossible, or still to come, or the dates around it are day first."""
    if first > 12 or second > 12:
        return first > 12
    if _ONLY_DAY_FIRST.search(nearby) and not _ONLY_MONTH_FIRST.search(nearby):
        return True
    return bool(today and Date(year, first, second) > today >= Date(year, second, first))


def _is_year(pair: re.Match[str], today: Date | None) -> bool:
    """Whether the second number of "3/04" is a year, where it could also be a day."""
    month, rest = pair["pair_month"], pair["pair_rest"]
    if (
        not today
        or int(rest) > today.year % 100
        or (rest == "10" and not _LEAD_BEFORE.search(pair.string[: pair.start()]))
    ):
        return False
    days_ago = (today - _most_recent(today, int(month), min(int(rest), 28))[0]).days
    return days_ago > (31 if rest[0] == "0" and month[0] != "0" else LONGEST_DAYS_WITHOUT_YEAR)


def _relative(match: re.Match[str], lead: str, today: Date) -> Span | None:
    if match["pair"]:
        is_score = match["pair"] in _FRACTIONS or match["pair_rest"] in ("5", "6", "10")
        if is_score and lead not in ("on", "since"):
            return None
        return _most_recent(today, int(match["pair_month"]), int(match["pair_rest"]))
    if match["named"]:
        month, day = _month(match["month"]), match["day_first"] or match["day_last"]
        if match["named_year"]:
            return _span(today.year - match["named_year"].startswith("last"), month, int(day or 0))
        if not (day or lead) and (match["month"] in ("may", "march") or len(match["month"]) <= 4):
            return None
        if lead == "this" and _IS_A_VERB.match(match.string, match.start()):
            return None
        return _most_recent(today - datetime.timedelta(today.day if lead == "last" else 0), month, int(day or 0))
    if match["season"]:
        if (
            not lead
            or match["season_name"][0] == "q"
            or (match["season_name"] == "fall" and lead not in ("last", "this", "past", "in"))
        ):
            return None
        seasons = (_season(match["season_name"], today.year - back) for back in range(3))
        return next(span for span in seasons if (span[1] < today if lead == "last" else span[0] <= today))
    if match["counted"]:
        return _counted_back(match, today) if match["back"] or match["lasting"] else None
    if match["years_ago"]:
        days = _days_of(match["plural"])
        return _days_back(today, 10 * days, 2 * days)
    if match["last"]:
        back = match["which"] == "last"
        if match["last_unit"][0] == "y":
            return _span(today.year - back)
        if match["last_unit"][0] == "m":
            month_of = Period(back, "month").before(today)
            return _span(month_of.year, month_of.month)
        return _days_back(today, today.weekday() + 7 * back, (today.weekday() + 1) * back)
    if match["weekday"]:
        days = (today.weekday() - WEEKDAYS.index(match["day_name"]) - 1) % 7 + 1
        return _days_back(today, days, days)
    if match["postoperative"] or match["day"]:
        days = int(match["days"] or bool(match["yesterday"]))
        return _days_back(today, days, days)
    return None


def _counted_back(match: re.Match[str], today: Date) -> Span | None:
    (written, half, unit, half_after), *more = STRETCH.findall(match["stretches"])
    if match["lasting"] and unit == "m":
        # "Walks for 100 m"
        return None
    fewest, most = VAGUE_COUNTS.get(" ".join(written.split())) or (count_of(match["low"] or written), count_of(written))
    is_plain = not (more or half or half_after or match["over"] or match["under"])
    if is_plain and fewest == most == int(most) and re.fullmatch(TIME_UNIT, unit):
        day = Period(int(most), _UNITS[unit[0]]).before(today)
        return day, day
    rest = days_in(match["stretches"]) - count_of(written) * _days_of(unit)
    fewest, most = sorted(count * _days_of(unit) + rest for count in (fewest, most))
    if match["over"]:
        return _days_back(today, most * 1.5, fewest + 1)
    return _days_back(today, most - 1, 0) if match["under"] else _days_back(today, most, fewest)


def days_in(written: str) -> float:
    """The length of "two and a half weeks" or "1y 3m", in lower case."""
    stretches = STRETCH.findall(written)
    return sum((count_of(count) + bool(half or after) / 2) * _days_of(unit) for count, half, unit, after in stretches)


def _days_of(unit: str) -> float:
    return {"de": 3652.5, "fo": 14}.get(unit[:2]) or _DAYS_IN[_UNITS[SHORT_UNITS.get(unit, unit)[0]]]


def _month(written: str) -> int:
    return int(written) if written.isdigit() else MONTHS.index(written[:3]) + 1


def _days_back(today: Date, most: float, fewest: float) -> Span:
    return today - datetime.timedelta(round(most)), today - datetime.timedelta(round(fewest))


def _span(year: int, month: int | None = None, day: int | None = None) -> Span:
    last_month = month or 12
    return Date(year, month or 1, day or 1), Date(year, last_month, day or calendar.monthrange(year, last_month)[1])


def _season(name: str, year: int) -> Span:
    month, day, length = SEASONS[name]
    return Date(year, month, day), Date(year, month, day) + datetime.timedelta(length - 1)


def _most_recent(today: Date, month: int, day: int | None) -> Span:
    return _span(today.year - ((month, day or 1) > (today.month, today.day)), month, day)


def _year(written: str, today: Date | None) -> int:
    """Two digits name the latest such year, up to the one after the note's."""
    digits = written.lstrip("'’")
    if len(digits) == 4:
        return int(digits)
    limit = today.year + 1 if today else 2049
    return limit - (limit - int(digits)) % 100
