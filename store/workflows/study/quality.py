"""The quality measure on a project: the flow to its denominator, and who has no score."""

import datetime
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from chartsift.engine.errors import ChartsiftError
from chartsift.engine.performance.question import GRADES
from chartsift.engine.study.filters import Filter
from chartsift.engine.study.quality import Gap, Measure, Window
from chartsift.store.answers.performance import NoteScore, last_note_date
from chartsift.store.corpus.cohorts import get_cohort
from chartsift.store.corpus.patients import Patient, iter_patients
from chartsift.store.project import Project
from chartsift.store.workflows.progress import Listener, Progress, unheard
from chartsift.store.workflows.study.documentation import Group, Scoring
from chartsift.store.workflows.study.plan import StudyPlan

PATIENTS_BETWEEN_REPORTS = 500


class Step(NamedTuple):
    """Those who remain after a step of the flow, and those whom it left out, by reason."""

    kept: Group
    left_out: list[Group]


@dataclass
class Quality:
    plan: StudyPlan
    """With the cohort and the run that were used."""
    flow: list[Step]
    gaps: dict[str, list[Gap]] = field(default_factory=dict)
    """For each patient with no score, what may explain it."""
    notes: Counter[str] = field(default_factory=Counter)
    """The notes in the windows, by what answered them: gold, run or rules."""

    @property
    def denominator(self) -> list[Patient]:
        return self.flow[-1].kept.patients

    @property
    def outcome(self) -> str:
        return f"a performance status documented within {self.plan.days} days of diagnosis"

    @property
    def measure(self) -> Measure:
        return Measure(len(self.denominator) - len(self.gaps), len(self.denominator), self.plan.target)

    @property
    def documented(self) -> Group:
        return Group("With a score", [one for one in self.denominator if one.patient_id not in self.gaps])

    @property
    def undocumented(self) -> Group:
        return Group("With no score", [one for one in self.denominator if one.patient_id in self.gaps])

    def with_gap(self, gap: Gap) -> Group:
        return Group(gap.value, [one for one in self.denominator if gap in self.gaps.get(one.patient_id, ())])

    def as_json(self) -> dict[str, Any]:
        measure = self.measure
        return {
            "cohort": self.plan.cohort,
            "run": self.plan.run,
            "outcome": self.outcome,
            "flow": [
                {
                    "step": kept.title,
                    "patients": len(kept.patients),
                    "left_out": {group.title: [one.patient_id for one in group.patients] for group in left_out},
                }
                for kept, left_out in self.flow
            ],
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


def measure_quality(project: Project, plan: StudyPlan, *, progress: Listener = unheard) -> Quality:
    cohort, scoring = get_cohort(project, plan.cohort), Scoring(project, plan.run)
    flow = _flow(list(iter_patients(project)), cohort.filters)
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


def _flow(patients: list[Patient], filters: tuple[Filter, ...]) -> list[Step]:
    flow = [Step(Group("Patients in the project", patients), [])]

    def narrow(title: str, why_not: Callable[[Patient], str | None]) -> None:
        by_reason: dict[str | None, list[Patient]] = {}
        for patient in flow[-1].kept.patients:
            by_reason.setdefault(why_not(patient), []).append(patient)
        kept = Group(title, by_reason.pop(None, []))
        flow.append(Step(kept, sorted(Group(str(why), group) for why, group in by_reason.items())))

    for each in filters:
        narrow(str(each), lambda patient, each=each: _why_not(each, patient))  # type: ignore[misc]
    narrow("With a diagnosis date", lambda patient: None if patient.diagnosis_date else "no diagnosis date")
    return flow


def _why_not(condition: Filter, patient: Patient) -> str | None:
    cell = patient.cell(condition.column)
    passed = condition.test(cell)
    if passed is None:
        return f"{condition.column} {'cannot be compared' if cell else 'is missing'}"
    return None if passed else f"another {condition.column}"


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
