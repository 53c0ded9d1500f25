"""A sitting at the review screen: a queue, a place in it, and labels that can be undone."""

import datetime
from dataclasses import dataclass, field
from typing import NamedTuple

from chartsift.engine.errors import ChartsiftError
from chartsift.engine.records import Answer, Basis, Evidence, Note
from chartsift.store.answers import add_label, retract_label
from chartsift.store.cases import Case, CaseAnswers, CaseFilter, Queue
from chartsift.store.notes import get_chart, get_note
from chartsift.store.project import Project
from chartsift.store.questions import current_questions, get_question
from chartsift.store.scope import Scope
from chartsift.store.sources import GOLD, SourceKind, claim_source, get_source, latest_run


@dataclass(frozen=True)
class ReviewRequest:
    """What to review. Left empty, it is every case of the first question, with the latest run against gold."""

    question: str | None = None
    source: str | None = None
    against: str = GOLD
    case_filter: CaseFilter = field(default_factory=CaseFilter)
    scope: Scope = field(default_factory=Scope)


class OpenCase(NamedTuple):
    case: Case
    notes: tuple[Note, ...]
    now: datetime.date | None
    answers: CaseAnswers

    @property
    def evidence(self) -> tuple[Evidence, ...]:
        return self.answers.prediction.answer.evidence if self.answers.prediction else ()

    def quote(self, evidence: Evidence) -> str:
        return next(evidence.quote(note) for note in self.notes if note.note_id == evidence.note_id)


class Review:
    def __init__(self, project: Project, reviewer: str, request: ReviewRequest, *, blind: bool = False) -> None:
        self.project, self.request, self.blind = project, request, blind
        self.questions = current_questions(project)
        if not self.questions:
            raise ChartsiftError("The project has no questions to review. Add some first")
        self.queue = Queue(
            project,
            get_question(project, request.question) if request.question else self.questions[0],
            source=get_source(project, request.source) if request.source else latest_run(project),
            against=get_source(project, request.against),
            reviewer=claim_source(project, reviewer, SourceKind.REVIEWER),
            case_filter=request.case_filter,
            blind=blind,
        )
        self._given: list[tuple[int, int]] = []

    def open(self, index: int) -> OpenCase | None:
        case = self.queue.case(index)
        if not case:
            return None
        answers = self.queue.answers(case)
        if case.note_id:
            return OpenCase(case, (get_note(self.project, case.patient_id, case.note_id),), None, answers)
        chart = get_chart(self.project, case.patient_id)
        as_of = self.queue.source.settings.as_of if self.queue.source else None
        return OpenCase(case, chart.notes, as_of or chart.now, answers)

    def label(self, index: int, shown: OpenCase, value: str) -> None:
        question, reviewer = self.queue.question, self.queue.reviewer
        label = Answer(question.id, *shown.case, value, Basis.REVIEWER)
        saw = shown.answers.prediction is not None
        label_id = add_label(self.project, reviewer, question, label, reviewer=reviewer.name, saw_prediction=saw)
        self._given.append((index, label_id))

    def undo(self) -> int | None:
        """Take back the last label given in this queue, and return its place."""
        if not self._given:
            return None
        retract_label(self.project, self._given[-1][1])
        return self._given.pop()[0]
