"""A patient's scores over time, and the patients who have any."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import msgspec

from chartsift.engine.errors import ChartsiftError
from chartsift.engine.performance.timeline import Point, in_order, timeline
from chartsift.engine.study.quality import Gap, Window
from chartsift.store.answers.members import members_of
from chartsift.store.answers.performance import last_note_date
from chartsift.store.corpus.cohorts import get_cohort
from chartsift.store.corpus.patients import Patient, find_patient
from chartsift.store.project import Project
from chartsift.store.workflows.study.documentation import PatientGroup, Scoring
from chartsift.store.workflows.study.plan import StudyPlan
from chartsift.store.workflows.study.quality import gaps_of

BLIND = "hidden for double review"


@dataclass(frozen=True)
class Timeline:
    patient: Patient
    window: Window | None
    points: list[Point]
    gaps: list[Gap] | None
    """What may explain it, if the window has no score."""

    def as_json(self) -> dict[str, Any]:
        scores = [point for point in self.points if point.grade is not None]
        said = {"patient_id": self.patient.patient_id, "diagnosis_date": self.patient.diagnosis_date, "scores": scores}
        return dict(msgspec.to_builtins(said))


def patient_timeline(project: Project, plan: StudyPlan, patient_id: str, reviewer: str | None = None) -> Timeline:
    """A reviewer is not shown the scores of notes that a double review keeps from them."""
    patient = find_patient(project, patient_id)
    if not patient:
        raise ChartsiftError(f"The project has no patient {patient_id!r}")
    scoring = Scoring(project, plan.run)
    notes = scoring.scores.of_patient(patient_id)
    cases = [(patient_id, note.note_id) for note in notes]
    shown = set(scoring.show_to(reviewer, cases) if reviewer else cases)
    blind = [Point(n.date, None, n.note_id, n.date, BLIND) for n in notes if (patient_id, n.note_id) not in shown]
    points = timeline(scoring.reading(note) for note in notes if (patient_id, note.note_id) in shown)
    window = Window(patient.diagnosis_date, plan.days) if patient.diagnosis_date else None
    gaps = gaps_of(scoring, notes, window, last_note_date(project, window.last_day)) if window and not blind else None
    return Timeline(patient, window, in_order([*points, *blind]), gaps)


def scored_patients(project: Project, plan: StudyPlan) -> PatientGroup:
    cohort = get_cohort(project, plan.cohort)
    scored = Scoring(project, plan.run).scores.patients_with_scores()
    return PatientGroup(cohort.name, [one for one in members_of(project, cohort) if one.patient_id in scored])


def notes_in_windows(project: Project, plan: StudyPlan, patients: Iterable[Patient]) -> list[tuple[str, str]]:
    """The notes that decide whether these patients meet the quality measure."""
    scores = Scoring(project, plan.run).scores
    notes = [
        (patient.patient_id, note.note_id)
        for patient in patients
        for note in scores.of_patient(patient.patient_id)
        if patient.diagnosis_date and note.date in Window(patient.diagnosis_date, plan.days)
    ]
    if not notes:
        raise ChartsiftError(f"None of these patients has a note within {plan.days} days of diagnosis")
    return notes
