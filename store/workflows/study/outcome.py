"""Who has an outcome and who has not, and the flow from the whole project to those two groups."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import Any, NamedTuple

from chartsift.engine.questions.types import AnswerType
from chartsift.engine.stats.intervals import wilson
from chartsift.engine.study.filters import Filter
from chartsift.store.answers.members import patients_with_answers
from chartsift.store.answers.questions import current_questions
from chartsift.store.answers.sources import get_run
from chartsift.store.corpus.cohorts import Cohort, get_cohort
from chartsift.store.corpus.patients import Patient, patient_columns
from chartsift.store.project import Project
from chartsift.store.workflows.study.documentation import PatientGroup
from chartsift.store.workflows.study.plan import StudyPlan


class Step(NamedTuple):
    """Those who remain after a step of the flow, and those whom it left out, by reason."""

    kept: PatientGroup
    left_out: list[PatientGroup]


class Terms(NamedTuple):
    """What the tables call an outcome."""

    having: str = "the outcome"
    lacking: str = "without the outcome"
    heading: str = "With"
    event: str = "the outcome"


@dataclass
class Outcome:
    plan: StudyPlan
    """With the cohort and the run that were used."""
    flow: list[Step]
    gaps: dict[str, list[Any]] = field(default_factory=dict)
    """For each patient who lacks it, what may explain that."""
    terms = Terms()

    @property
    def denominator(self) -> list[Patient]:
        return self.flow[-1].kept.patients

    @property
    def outcome(self) -> str:
        return str(self.plan.outcome)

    @property
    def documented(self) -> PatientGroup:
        return PatientGroup(
            f"With {self.terms.having}", [one for one in self.denominator if one.patient_id not in self.gaps]
        )

    @property
    def undocumented(self) -> PatientGroup:
        return PatientGroup(
            self.terms.lacking.capitalize(), [one for one in self.denominator if one.patient_id in self.gaps]
        )

    def as_json(self) -> dict[str, Any]:
        had, total = len(self.documented.patients), len(self.denominator)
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
                "with_outcome": had,
                "denominator": total,
                "share": had / total if total else None,
                "share_ci": wilson(had, total),
            },
        }


def measure_outcome(project: Project, plan: StudyPlan, outcome: Filter) -> Outcome:
    """A patient whose outcome is not known is left out, and never counted as lacking it."""
    cohort = get_cohort(project, plan.cohort)
    flow = flow_of(project, plan, Cohort(cohort.name, (*cohort.filters, outcome)), cohort.filters)
    narrow(
        flow,
        f"With {outcome.column} known",
        lambda one: _why_not(outcome, one) if outcome.test(one.cell(outcome.column)) is None else None,
    )
    lacking = (one for one in flow[-1].kept.patients if not outcome.test(one.cell(outcome.column)))
    return Outcome(StudyPlan(cohort.name, run=plan.run, outcome=outcome), flow, {one.patient_id: [] for one in lacking})


def flow_of(project: Project, plan: StudyPlan, cohort: Cohort, filters: Sequence[Filter]) -> list[Step]:
    """Its patients hold the answers to the questions that the cohort or the plan names."""
    asked = [*cohort.questions, *questions_among(project, plan.columns)]
    patients = patients_with_answers(project, asked, get_run(project, plan.run) if plan.run else None)
    flow = [Step(PatientGroup("Patients in the project", patients), [])]
    for each in filters:
        narrow(flow, str(each), partial(_why_not, each))
    return flow


def questions_among(project: Project, names: Iterable[str]) -> Mapping[str, AnswerType]:
    """The type of each name that is a question's, and no column's."""
    wanted = set(names) - set(patient_columns(project))
    return {question.id: question.type for question in current_questions(project) if question.id in wanted}


def narrow(flow: list[Step], title: str, why_not: Callable[[Patient], str | None]) -> None:
    by_reason: dict[str | None, list[Patient]] = {}
    for patient in flow[-1].kept.patients:
        by_reason.setdefault(why_not(patient), []).append(patient)
    kept = PatientGroup(title, by_reason.pop(None, []))
    flow.append(Step(kept, sorted(PatientGroup(str(why), group) for why, group in by_reason.items())))


def _why_not(condition: Filter, patient: Patient) -> str | None:
    cell = patient.cell(condition.column)
    passed = condition.test(cell)
    if passed is None:
        return f"{condition.column} {'cannot be compared' if cell else 'is missing'}"
    return None if passed else f"another {condition.column}"
