"""The quality measure on a project: the flow to its denominator, and who has no score."""

import datetime
from collections import Counter
from dataclasses import dataclass, field
from typing import Any

from chartsift.engine.errors import ChartsiftError
from chartsift.engine.performance.question import GRADES
from chartsift.engine.study.quality import Gap, Measure, Window
from chartsift.store.answers.performance import NoteScore, last_note_date
from chartsift.store.corpus.cohorts import get_cohort
from chartsift.store.project import Project
from chartsift.store.workflows.progress import Listener, Progress, unheard
from chartsift.store.workflows.study.documentation import PatientGroup, Scoring
from chartsift.store.workflows.study.outcome import Outcome, Terms, flow_of, measure_outcome, narrow
from chartsift.store.workflows.study.plan import StudyPlan

PATIENTS_BETWEEN_REPORTS = 500


@dataclass
class Quality(Outcome):
    """The outcome that a score is documented soon after diagnosis."""

    terms = Terms("a score", "with no score", "With score", "a documented score")
    notes: Counter[str] = field(default_factory=Counter)
    """The notes in the windows, by what answered them: gold, run or rules."""

    @property
    def outcome(self) -> str:
        return f"a performance status documented within {self.plan.days} days of diagnosis"

    @property
    def measure(self) -> Measure:
        return Measure(len(self.denominator) - len(self.gaps), len(self.denominator), self.plan.target)

    def with_gap(self, gap: Gap) -> PatientGroup:
        return PatientGroup(gap.value, [one for one in self.denominator if gap in self.gaps.get(one.patient_id, ())])

    def as_json(self) -> dict[str, Any]:
        measure = self.measure
        return super().as_json() | {
            "measure": {
                "days": self.plan.days,
                "documented": measure.documented,
                "denominator": measure.denominator,
                "share": measure.share,
                "share_ci": measure.interval,
                "target": measure.target,
                "meets_target": measure.meets_target,
                "notes_answered_by": dict(self.notes),
            },
            "no_score": self.gaps,
        }


def measure(project: Project, plan: StudyPlan, *, progress: Listener = unheard) -> Outcome:
    """The plan's outcome, which is the quality measure unless it names another."""
    return (
        measure_outcome(project, plan, plan.outcome)
        if plan.outcome
        else measure_quality(project, plan, progress=progress)
    )


def measure_quality(project: Project, plan: StudyPlan, *, progress: Listener = unheard) -> Quality:
    cohort, scoring = get_cohort(project, plan.cohort), Scoring(project, plan.run)
    flow = flow_of(project, plan, cohort, cohort.filters)
    narrow(flow, "With a diagnosis date", lambda patient: None if patient.diagnosis_date else "no diagnosis date")
    if not any(patient.diagnosis_date for patient in flow[0].kept.patients):
        raise ChartsiftError("No patient has a diagnosis date. Import a patient table that has them: import-patients")
    used = StudyPlan(cohort.name, plan.days, plan.target, scoring.run_name)
    quality, last_note = Quality(used, flow), last_note_date(project)
    for done, patient in enumerate(quality.denominator):
        if not done % PATIENTS_BETWEEN_REPORTS:
            progress(Progress(done, len(quality.denominator), "patients"))
        window = Window(patient.diagnosis_date or datetime.date.min, plan.days)
        notes = scoring.scores.of_patient(patient.patient_id)
        inside = [note for note in notes if note.date in window]
        quality.notes.update("gold" if note.gold else "run" if note.predicted else "rules" for note in inside)
        if (gaps := gaps_of(scoring, notes, window, last_note)) is not None:
            quality.gaps[patient.patient_id] = gaps
    return quality


def gaps_of(
    scoring: Scoring, notes: list[NoteScore], window: Window, last_note: datetime.date | None
) -> list[Gap] | None:
    """None if the window has a score. It is unfinished if it ends after the project's last note."""
    inside = [note for note in notes if note.date in window]
    if any(scoring.value(note) in GRADES for note in inside):
        return None
    scored = [note.date for note in notes if note.date not in window and scoring.value(note) in GRADES]
    days = [window.day_of(date) for date in scored if date]
    holds = {
        Gap.NO_NOTES: not notes,
        Gap.NO_NOTES_IN_WINDOW: bool(notes) and not inside,
        Gap.UNFINISHED_WINDOW: last_note is not None and last_note < window.last_day,
        Gap.UNMARKED_SCALE: any(map(scoring.has_unmarked_scale, inside)),
        Gap.EARLY_SCORE: any(day < 0 for day in days),
        Gap.LATE_SCORE: any(day > 0 for day in days),
        Gap.UNDATED_SCORE: None in scored,
    }
    return [gap for gap, held in holds.items() if held]
