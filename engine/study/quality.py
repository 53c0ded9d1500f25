"""The quality measure: the share of patients with a score documented soon after diagnosis."""

import datetime
from enum import StrEnum

from msgspec import Struct

from chartsift.engine.stats.intervals import Interval, wilson

# ASCO's Quality Oncology Practice Initiative.
QOPI_DAYS = 60
QOPI_TARGET = 0.75


class Window(Struct, frozen=True):
    """Day 0, which is the day of diagnosis, to the last day, both included."""

    diagnosed: datetime.date
    days: int = QOPI_DAYS

    def __contains__(self, date: datetime.date | None) -> bool:
        return date is not None and 0 <= self.day_of(date) <= self.days

    @property
    def last_day(self) -> datetime.date:
        return self.diagnosed + min(datetime.timedelta(self.days), datetime.date.max - self.diagnosed)

    def day_of(self, date: datetime.date) -> int:
        return (date - self.diagnosed).days


class Gap(StrEnum):
    """What may explain a missing score. A patient can have several, or none."""

    NO_NOTES = "no notes"
    NO_NOTES_IN_WINDOW = "notes only outside the window"
    UNFINISHED_WINDOW = "unfinished window"
    UNMARKED_SCALE = "unmarked scale"
    EARLY_SCORE = "score before diagnosis"
    LATE_SCORE = "score after the window"
    UNDATED_SCORE = "score in an undated note"


class Measure(Struct, frozen=True):
    documented: int
    denominator: int
    target: float = QOPI_TARGET

    @property
    def share(self) -> float | None:
        return self.documented / self.denominator if self.denominator else None

    @property
    def interval(self) -> Interval | None:
        return wilson(self.documented, self.denominator)

    @property
    def meets_target(self) -> bool | None:
        return None if self.share is None else self.share >= self.target

    @property
    def is_conclusive(self) -> bool:
        """Whether the whole interval is on one side of the target."""
        return bool(self.interval and not self.interval[0] < self.target <= self.interval[1])
