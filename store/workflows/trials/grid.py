"""A trial's grid: each patient against each criterion, with labels over predictions, ranked."""

import datetime
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum
from functools import cached_property
from typing import NamedTuple

from chartsift.engine.errors import ChartsiftError
from chartsift.engine.questions.question import Question
from chartsift.engine.trials.outlook import Mark, Outlook, Scale, Step, Weight, funnel
from chartsift.engine.trials.sections import Role
from chartsift.store.answers.questions import current_questions
from chartsift.store.answers.sources import Source, get_source, list_runs
from chartsift.store.corpus.patients import coded_status_notice
from chartsift.store.project import Project
from chartsift.store.trials.columns import charted_patients, has_answered, sealed_patients
from chartsift.store.trials.history import Screening, list_screenings, screened_marks, screening_before
from chartsift.store.trials.protocols import Trial, get_trial, trial_items
from chartsift.store.workflows.trials.marks import Override, death_overrides, marks_by_rules, overrides, predicted_marks

LIMITS, DEATH = "age/sex", "died"


class Column(NamedTuple):
    name: str
    role: Role
    weight: Weight
    question: Question

    @property
    def text(self) -> str:
        return self.question.wording

    @property
    def is_item(self) -> bool:
        """Whether it is one of the protocol's own."""
        return self.name not in (LIMITS, DEATH)

    @property
    def key(self) -> str:
        """What a screening keeps it under. Amended limits are another column."""
        return self.text if self.name == LIMITS else self.name


class Row(NamedTuple):
    patient_id: str
    outlook: Outlook
    marks: str
    labels: dict[int, Override]
    """By column."""


class View(StrEnum):
    RANKED = "ranked"
    CANDIDATES = "candidates"
    CHANGES = "changes"
    OLD_LABELS = "old-labels"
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

    @property
    def as_of(self) -> datetime.date | None:
        return self.run.settings.as_of if self.run else None

    @cached_property
    def counts(self) -> Counter[Outlook]:
        return Counter(row.outlook for row in self.rows)

    @cached_property
    def pending(self) -> int:
        """Patients with a criterion that has no current answer."""
        return sum(Mark.PENDING in row.marks for row in self.rows)

    @cached_property
    def with_old_labels(self) -> list[Row]:
        return [row for row in self.rows if any(label.outdated for label in row.labels.values())]

    @cached_property
    def funnel(self) -> list[Step]:
        """Of the patients who are not listed apart."""
        return funnel((row.marks for row in self.rows if row.outlook is not Outlook.NO_SIGN), len(self.columns))

    def rows_in(self, view: View) -> list[Row]:
        if view is View.CHANGES:
            return [change.row for change in self.changes.values()]
        if view is View.OLD_LABELS:
            return self.with_old_labels
        outlooks = {
            View.RANKED: (Outlook.LIKELY, Outlook.POSSIBLE, Outlook.EXCLUDED),
            View.CANDIDATES: (Outlook.LIKELY, Outlook.POSSIBLE),
            View.NO_SIGN: (Outlook.NO_SIGN,),
            View.EXCLUDED: (Outlook.EXCLUDED,),
        }[view]
        return [row for row in self.rows if row.outlook in outlooks]

    def news(self, row: Row) -> str:
        """How a patient differs from the screening before."""
        if not (change := self.changes.get(row.patient_id)):
            return ""
        return "new" if not change.was else "changed" if change.was is row.outlook else f"was {change.was}"

    def names(self, row: Row, marks: Sequence[Mark]) -> list[str]:
        return [column.name for column, mark in zip(self.columns, row.marks, strict=True) if mark in marks]


def trial_columns(project: Project, trial: Trial) -> list[Column]:
    questions = {question.id: question for question in current_questions(project)}

    def column(name: str, question: Question, weight: Weight = Weight.ORDINARY) -> Column:
        return Column(name, question.criterion().role, weight, questions.get(question.id, question))

    *limits, died = trial.questions
    items = [item for item in trial_items(project, trial.id) if item.question in questions]
    own = [column(item.question.removeprefix(f"{trial.id}-"), questions[item.question], item.weight) for item in items]
    return [*(column(LIMITS, each) for each in limits), *own, column(DEATH, died)] if own else []


def find_column(columns: Sequence[Column], name: str) -> Column:
    """One of the protocol's items, by its short name, such as I4, or by its question's id."""
    for column in columns:
        if column.is_item and name.casefold() in (column.name.casefold(), column.question.id.casefold()):
            return column
    known = ", ".join(column.name for column in columns if column.is_item)
    raise ChartsiftError(f"The trial has no criterion {name!r}. It has: {known}")


def predicted_rows(
    project: Project, run: Source | None, columns: Sequence[Column], cohort: str | None = None
) -> dict[str, str]:
    """Each patient's marks, before labels and weights."""
    if notice := coded_status_notice(project):
        raise ChartsiftError(notice)
    places = {patient_id: place for place, patient_id in enumerate(charted_patients(project, cohort))}
    by_column = [(predicted_marks if c.is_item else marks_by_rules)(project, run, c.question, places) for c in columns]
    return dict(zip(places, map("".join, zip(*by_column, strict=True)), strict=True)) if columns else {}


def trial_grid(
    project: Project,
    trial_id: str | None = None,
    *,
    source: str | None = None,
    cohort: str | None = None,
    viewer: str | None = None,
) -> TrialGrid:
    """A `viewer` is shown nothing that a double review hides from them, in a cell or in the ranking."""
    trial = get_trial(project, trial_id)
    columns, screenings = trial_columns(project, trial), list_screenings(project, trial)
    run = _run_to_show(project, source or (screenings[0].run if screenings else None), columns)
    latest = screenings[0] if screenings and run and run.name == screenings[0].run else None
    predicted = predicted_rows(project, run, columns, cohort)
    labels: dict[str, dict[int, Override]] = {}
    for index, column in enumerate(columns):
        if column.name == DEATH:
            given = dict(death_overrides(project, column.question))
        else:
            given = dict(overrides(project, run, column.question, screenings))
            given |= dict.fromkeys(
                sealed_patients(project, column.question, viewer) if viewer else (), Override(Mark.BLIND)
            )
        for patient_id, override in given.items():
            labels.setdefault(patient_id, {})[index] = override
    judge = _Judge(columns)
    rows = [judge.row(patient_id, marks, labels.get(patient_id, {})) for patient_id, marks in predicted.items()]
    ranks = {marks: judge.scale.rank(marks) for marks in {row.marks for row in rows}}
    rows.sort(key=lambda row: (ranks[row.marks], row.patient_id))
    previous = screening_before(screenings) if latest else None
    changes = judge.changes(rows, predicted, previous.columns, screened_marks(project, previous)) if previous else {}
    return TrialGrid(trial, run, columns, rows, previous, changes)


def _run_to_show(project: Project, name: str | None, columns: Sequence[Column]) -> Source | None:
    if name:
        if not (run := get_source(project, name)).is_run:
            raise ChartsiftError(f"{run.name} is not a run. Labels are always laid over the run's predictions")
        return run
    questions = [column.question for column in columns if column.is_item]
    return next((run for run in list_runs(project) if any(has_answered(project, run, q) for q in questions)), None)


class _Judge:
    def __init__(self, columns: Sequence[Column]) -> None:
        self._names = [column.key for column in columns]
        self._check_only = [index for index, column in enumerate(columns) if column.weight is Weight.CHECK_ONLY]
        # Age and sex fit nearly everyone, so they are no sign that a patient is likely.
        self.scale = Scale([(column.role if column.is_item else "exclusion", column.weight) for column in columns])

    def row(self, patient_id: str, marks: str, labels: dict[int, Override]) -> Row:
        if labels or self._check_only:
            cells = list(marks)
            for index, label in labels.items():
                cells[index] = label.mark
            for index in self._check_only:
                cells[index] = cells[index].replace(Mark.AGAINST, Mark.DOUBT)
            marks = "".join(cells)
        return Row(patient_id, self.scale.outlook(marks), marks, labels)

    def changes(
        self, rows: Sequence[Row], predicted: dict[str, str], names_then: list[str], then: dict[str, str]
    ) -> dict[str, Change]:
        """Who is new, who has another outlook, and which candidates differ on a criterion.

        Both sides are judged with today's labels and weights, so that a reviewer's own work is not news.
        """
        places = [names_then.index(name) if name in names_then else None for name in self._names]
        unasked = [Mark.CLEAR if name == DEATH else Mark.UNDECIDED for name in self._names]
        changes = {}
        for row in rows:
            old, new = then.get(row.patient_id), predicted[row.patient_id]
            if old is None:
                changes[row.patient_id] = Change(row, None, [])
            elif old != new or names_then != self._names:
                aligned = (
                    mark if mark == Mark.PENDING else default if place is None else old[place]
                    for place, mark, default in zip(places, new, unasked, strict=True)
                )
                labels = {index: label.as_given() for index, label in row.labels.items()}
                was = self.row(row.patient_id, "".join(aligned), labels)
                differing = [index for index, mark in enumerate(row.marks) if mark != was.marks[index]]
                if differing and (row.outlook.is_candidate or was.outlook.is_candidate):
                    changes[row.patient_id] = Change(row, was.outlook, differing)
        return changes
