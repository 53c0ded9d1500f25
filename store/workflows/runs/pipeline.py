"""The screener that a project's questions and terminology make."""

from collections.abc import Sequence
from functools import lru_cache, partial
from pathlib import Path
from typing import TYPE_CHECKING

from msgspec import Struct

from chartsift.engine.performance.note_reader import NOTE_READERS
from chartsift.engine.questions.criteria import Criterion
from chartsift.engine.questions.note_reader import NoteReader
from chartsift.engine.questions.question import Question, Unit, Variable
from chartsift.engine.terminology.annotator import DictionaryAnnotator, MakeAnnotator
from chartsift.engine.terminology.medcat import MedcatAnnotator
from chartsift.store.answers.terminology import Setup, setup_of
from chartsift.store.project import Project

if TYPE_CHECKING:
    from chartsift.engine.variables.abstractor import Abstractor


class ScreeningPlan(Struct, frozen=True):
    """Small enough to send with each batch. A worker builds the screener once."""

    criteria: tuple[Criterion, ...]
    setup: Setup
    variables: tuple[Variable, ...] = ()

    @property
    def terminology(self) -> str:
        return self.setup.name

    def screener(self) -> "Abstractor":
        return _build(self)

    def note_reader(self, question: Question) -> NoteReader:
        own = NOTE_READERS.get(question.topic)
        return own or ScreeningPlan((), self.setup, (question.variable(),)).screener().note_reader()


def screening_plan(project: Project, criteria: Sequence[Criterion]) -> ScreeningPlan:
    return ScreeningPlan(tuple(criteria), setup_of(project))


def plan_for(project: Project, questions: Sequence[Question]) -> ScreeningPlan:
    """Those that are asked of patients share one reading of each chart."""
    criteria = tuple(question.criterion() for question in questions if question.is_criterion)
    variables = tuple(each.variable() for each in questions if each.unit is Unit.PATIENT and not each.is_criterion)
    return ScreeningPlan(criteria, setup_of(project), variables)


@lru_cache(maxsize=2)
def _build(plan: ScreeningPlan) -> "Abstractor":
    # Slow to import, and a run of performance status alone does not need it.
    from chartsift.engine.variables.abstractor import Abstractor

    return Abstractor(plan.criteria, plan.variables, plan.setup.terminology(), annotator_of(plan.setup))


def annotator_of(setup: Setup) -> MakeAnnotator:
    return partial(MedcatAnnotator, Path(setup.pack.path)) if setup.pack else DictionaryAnnotator
