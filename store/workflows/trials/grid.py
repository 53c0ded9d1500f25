"""A trial's grid: each patient against each criterion, ranked."""

import datetime
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum
from functools import cached_property
from typing import NamedTuple

from chartsift.engine.trials.outlook import FunnelStep, Mark, Outlook, funnel
from chartsift.store.answers.sources import Source
from chartsift.store.trials.history import Screening
from chartsift.store.trials.log import LogEntry
from chartsift.store.trials.protocols import Trial
from chartsift.store.workflows.trials.columns import Column
from chartsift.store.workflows.trials.marks import Override


class Row(NamedTuple):
    patient_id: str
    outlook: Outlook
    marks: str
    labels: dict[int, Override]
    """By column."""
    eligible_from: datetime.date | None = None
    in_hospice: bool = False
    entry: LogEntry | None = None
    """The latest in the pre-screening log."""

    @property
    def remarks(self) -> str:
        washout = self.eligible_from and f"eligible from {self.eligible_from}"
        return ", ".join(str(each) for each in (self.in_hospice and "hospice", washout, self.entry) if each)


class View(StrEnum):
    RANKED = "ranked"
    CANDIDATES = "candidates"
    CHANGES = "changes"
    OLD_LABELS = "old-labels"
    WAITING = "waiting"
    SETTLED = "settled"
    NO_SIGN = "no-sign"
    EXCLUDED = "excluded"


class Change(NamedTuple):
    row: Row
    was: Outlook | None
    """None for a patient who was not in the last screening."""
    columns: list[int]


@dataclass(frozen=True)
class TrialGrid:
    trial: Trial
    run: Source | None
    columns: list[Column]
    rows: list[Row]
    previous: Screening | None
    changes: dict[str, Change]
    """By patient, in the order of the rows."""
    disease: tuple[str, ...] | None
    """As it was taken, or None if the trial has not been screened for it."""
    predicted: dict[str, str]
    """Each patient's marks, before labels and weights."""
    doubts: dict[str, dict[int, str]]
    """By patient and column, as the screening gave them, where they still hold."""

    @property
    def as_of(self) -> datetime.date | None:
        return self.run.settings.as_of if self.run else None

    @cached_property
    def counts(self) -> Counter[Outlook]:
        return Counter(row.outlook for row in self.rows if not self.is_settled(row))

    @cached_property
    def pending(self) -> int:
        """Patients with a criterion that has no current answer."""
        return sum(Mark.PENDING in row.marks for row in self.rows)

    @cached_property
    def with_old_labels(self) -> list[Row]:
        return [row for row in self.rows if any(label.outdated for label in row.labels.values())]

    @cached_property
    def funnel(self) -> list[FunnelStep]:
        """Of the patients who are not listed apart."""
        return funnel((row.marks for row in self.rows if row.outlook is not Outlook.NO_SIGN), len(self.columns))

    def is_settled(self, row: Row) -> bool:
        return bool(row.entry and row.entry.is_settled(self.as_of))

    def rows_in(self, view: View) -> list[Row]:
        if view is View.OLD_LABELS:
            return self.with_old_labels
        rows = [row for row in self.rows if self.is_settled(row) == (view is View.SETTLED)]
        if view is View.CHANGES:
            return [row for row in rows if row.patient_id in self.changes]
        if view is View.WAITING:
            return [row for row in rows if row.eligible_from]
        outlooks = {
            View.RANKED: (Outlook.LIKELY, Outlook.POSSIBLE, Outlook.EXCLUDED),
            View.CANDIDATES: (Outlook.LIKELY, Outlook.POSSIBLE),
            View.NO_SIGN: (Outlook.NO_SIGN,),
            View.EXCLUDED: (Outlook.EXCLUDED,),
            View.SETTLED: tuple(Outlook),
        }[view]
        return [row for row in rows if row.outlook in outlooks]

    def news(self, row: Row) -> str:
        """How a patient differs from the screening before."""
        if not (change := self.changes.get(row.patient_id)):
            return ""
        return "new" if not change.was else "changed" if change.was is row.outlook else f"was {change.was}"

    def names(self, row: Row, marks: Sequence[Mark]) -> list[str]:
        return [column.name for column, mark in zip(self.columns, row.marks, strict=True) if mark in marks]
