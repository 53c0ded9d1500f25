"""The types whose values are too many to list: numbers, dates, names and lists of names."""

import calendar
import datetime
import re
from collections.abc import Mapping
from dataclasses import dataclass
from decimal import Decimal
from functools import cached_property
from typing import TYPE_CHECKING, Any

from chartsift.engine.errors import ChartsiftError
from chartsift.engine.questions.types import NO_VALUE, AnswerType
from chartsift.engine.records import ANOTHER_VALUE, FAILED, NOT_REPORTED, REPORTED, UNKNOWN
from chartsift.engine.terminology.labs import plain_unit

if TYPE_CHECKING:
    from chartsift.engine.stats.scorecard import Scorecard

NONE = "none"
LONGEST_NAME = 120
ROUNDING, ROUNDING_SHARE = 0.05, 0.01

_NUMBER = re.compile(r"([-+]?(?:[1-9]\d{0,2}(?:,\d{3}){1,4}(?:\.\d+)?|\d{1,15}(?:\.\d*)?|\.\d+))\s*(.*)", re.ASCII)
_DATE = re.compile(r"([12]\d{3})(?:[-/](\d\d?)(?:[-/](\d\d?)(?:[ T]00:00(?::00)?)?)?|\.0)?", re.ASCII)


class OpenType(AnswerType):
    classes = (REPORTED, NOT_REPORTED, ANOTHER_VALUE)
    is_open = True
    silent = NOT_REPORTED
    error_unit: str | None = None
    """What the distance between two values is measured in, if there is one."""

    @property
    def form(self) -> str:
        """How a value is written."""
        raise NotImplementedError

    @property
    def agreement(self) -> str:
        """What `agree` asks, in words."""
        return "the same"

    @property
    def label_values(self) -> tuple[str, ...]:
        return NOT_REPORTED, UNKNOWN

    @property
    def keys(self) -> Mapping[str, str]:
        return {"-": NOT_REPORTED}

    @cached_property
    def spellings(self) -> Mapping[str, str]:
        return NO_VALUE

    @property
    def described(self) -> str:
        return f"{self.form}, {NOT_REPORTED} or {UNKNOWN}"

    @property
    def coding(self) -> str:
        return self.form

    @property
    def reply_schema(self) -> dict[str, Any]:
        return {"type": "string"}

    @property
    def reply_form(self) -> str:
        return f'{self.form}, "{NOT_REPORTED}" or "{UNKNOWN}"'

    def read_reply(self, word: str) -> str:
        try:
            return self.parse(word)
        except ChartsiftError:
            raise ChartsiftError(self.described) from None

    def is_value(self, value: str) -> bool:
        return value == NOT_REPORTED or (value != UNKNOWN and self.read(value) == value)

    def agree(self, truth: str, answer: str) -> bool:
        return truth == answer or (self.is_finding(truth) and self.is_finding(answer) and self.is_near(truth, answer))

    def is_near(self, truth: str, answer: str) -> bool:
        return False

    def error(self, truth: str, answer: str) -> float:
        raise NotImplementedError

    def class_of(self, value: str, truth: str | None = None) -> str:
        if value in ("", FAILED, *self.label_values):
            return value
        return ANOTHER_VALUE if truth and self.is_finding(truth) and not self.agree(truth, value) else REPORTED

    def metrics(self, card: "Scorecard") -> dict[str, Any]:
        # NumPy is slow to import.
        from chartsift.engine.stats.values import value_figures

        return value_figures(card, self.error if self.error_unit is not None else None)


@dataclass(frozen=True)
class Number(OpenType):
    unit: str = ""
    tolerance: float | None = None
    limits: tuple[float, float] | None = None

    def __post_init__(self) -> None:
        vars(self).update(error_unit=self.unit)

    @property
    def form(self) -> str:
        between = " from {:g} to {:g}".format(*self.limits) if self.limits else ""
        return f"a number{between}" + (f" in {self.unit}" if self.unit else "")

    @property
    def agreement(self) -> str:
        return (
            "the same but for rounding" if self.tolerance is None else f"within {self.tolerance:g} {self.unit}".strip()
        )

    def read(self, written: str) -> str | None:
        match = _NUMBER.fullmatch(written.strip().replace("−", "-"))
        if not match or (match[2] and (match[2][0] in ".," or plain_unit(match[2]) != plain_unit(self.unit))):
            return None
        number = float(match[1].replace(",", ""))
        return None if self.limits and not self.limits[0] <= number <= self.limits[1] else plain_decimal(number)

    def is_near(self, truth: str, answer: str) -> bool:
        rounding = min(ROUNDING, ROUNDING_SHARE * abs(float(truth)))
        return round(abs(self.error(truth, answer)), 9) <= (rounding if self.tolerance is None else self.tolerance)

    def error(self, truth: str, answer: str) -> float:
        return float(answer) - float(truth)

    def cell(self, value: str) -> str | float:
        return float(value)


@dataclass(frozen=True)
class Date(OpenType):
    """A year or a month is all of its days."""

    tolerance: float | None = None
    error_unit = "days"

    @property
    def form(self) -> str:
        return "a date as YYYY-MM-DD, YYYY-MM or YYYY"

    @property
    def agreement(self) -> str:
        return f"within {self.tolerance:g} days" if self.tolerance else "the same, or finer"

    def read(self, written: str) -> str | None:
        if not (match := _DATE.fullmatch(written.strip())):
            return None
        value = "-".join(part.zfill(2) for part in match.groups() if part)
        try:
            days_of(value)
        except ValueError:
            return None
        return value

    def is_near(self, truth: str, answer: str) -> bool:
        (first, last), (start, end) = days_of(truth), days_of(answer)
        return max((first - start).days, (end - last).days) <= (self.tolerance or 0)

    def error(self, truth: str, answer: str) -> float:
        (first, last), (start, end) = days_of(truth), days_of(answer)
        return max(0, (start - last).days) - max(0, (first - end).days)


@dataclass(frozen=True)
class Name(OpenType):
    """A category whose choices are not listed, such as a histology."""

    @property
    def form(self) -> str:
        return "a name"

    def read(self, written: str) -> str | None:
        name = " ".join(written.lower().split())
        return (
            name
            if re.search(r"[^\W\d]", name) and name.isprintable() and len(name) <= LONGEST_NAME and name != FAILED
            else None
        )


@dataclass(frozen=True)
class List(Name):
    @property
    def form(self) -> str:
        return f"names parted by ; or {NONE}"

    def read(self, written: str) -> str | None:
        names = {Name.read(self, name) for name in written.split(";") if name.strip()}
        if None in names or (len(names) > 1 and names & {NONE, *self.label_values}):
            return None
        return "; ".join(sorted(filter(None, names))) or None

    def items(self, value: str) -> set[str]:
        return set(value.split("; ")) - {NONE} if self.is_finding(value) else set()

    def metrics(self, card: "Scorecard") -> dict[str, Any]:
        from chartsift.engine.stats.values import item_card, item_figures

        return super().metrics(card) | item_figures(item_card(card, self.items))


def plain_decimal(number: float) -> str:
    """With no exponent and no trailing zeros."""
    return f"{Decimal(repr(number + 0.0)).normalize():f}"


def days_of(date: str) -> tuple[datetime.date, datetime.date]:
    """The first and last day of 2019, 2019-03 or 2019-03-12."""
    year, *rest = map(int, date.split("-"))
    first, month = datetime.date(year, *(*rest, 1, 1)[:2]), rest[0] if rest else 12
    return first, first if rest[1:] else datetime.date(year, month, calendar.monthrange(year, month)[1])
