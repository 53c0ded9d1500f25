"""The clinic: each patient with the trials that they may enter, best first."""

import datetime
from typing import NamedTuple

from chartsift.engine.errors import ChartsiftError
from chartsift.engine.trials.outlook import Mark, Outlook, checks_in
from chartsift.store.project import Project
from chartsift.store.trials.appointments import WEEK, appointments_from
from chartsift.store.trials.protocols import get_trial, list_trials
from chartsift.store.workflows.trials.grid import Row, TrialGrid, View
from chartsift.store.workflows.trials.ranking import Grids


class Match(NamedTuple):
    grid: TrialGrid
    row: Row
    appointments: list[datetime.date]

    @property
    def rank(self) -> tuple[int, bool, float, int]:
        """A trial for the patient's own disease comes before one that takes anyone."""
        marks = [
            m for m, c in zip(self.row.marks, self.grid.columns, strict=True) if c.is_item and c.role == "inclusion"
        ]
        fit = marks.count(Mark.FITS) / (len(marks) or 1)
        return list(Outlook).index(self.row.outlook), not self.grid.disease, -fit, checks_in(self.row.marks)


class Clinic(NamedTuple):
    grids: list[TrialGrid]
    """Of the trials that have been screened."""
    matches: list[Match]
    """Each patient's together. Patients come by next appointment, then by their best trial."""


def clinic(
    project: Project,
    *,
    views: tuple[View, ...] = (View.CANDIDATES, View.WAITING),
    this_week: bool = False,
    cohort: str | None = None,
    viewer: str | None = None,
) -> Clinic:
    """This week is the seven days from the day of the latest screening."""
    reader, trials = Grids(project, cohort, viewer), list_trials(project) or [get_trial(project, None)]
    every = (reader.grid(trial, with_apart=View.NO_SIGN in views) for trial in trials)
    if not (grids := [grid for grid in every if grid.run]):
        raise ChartsiftError("No trial has been screened yet")
    return Clinic(grids, matches_in(project, grids, views, this_week=this_week))


def matches_in(project: Project, grids: list[TrialGrid], views: tuple[View, ...], *, this_week: bool) -> list[Match]:
    today = max((grid.as_of for grid in grids if grid.as_of), default=None)
    if this_week and not today:
        raise ChartsiftError("This week counts from the day of a screening, and there has been none")
    due = appointments_from(project, today) if today else {}
    matches = [
        Match(grid, row, due.get(row.patient_id, [])) for grid in grids for view in views for row in grid.rows_in(view)
    ]
    if this_week and today:
        matches = [match for match in matches if match.appointments and match.appointments[0] < today + WEEK]
    if len(grids) == 1:
        return matches
    matches.sort(key=lambda match: (match.rank, match.row.patient_id))
    places = {patient_id: place for place, patient_id in enumerate(dict.fromkeys(m.row.patient_id for m in matches))}
    return sorted(matches, key=lambda m: (m.appointments[:1] or [datetime.date.max], places[m.row.patient_id]))
