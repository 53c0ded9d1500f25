"""Questions and their versions."""

from collections.abc import Iterable
from enum import StrEnum
from typing import TYPE_CHECKING

import msgspec

from chartsift.engine.errors import ChartsiftError
from chartsift.engine.records import ECOG_GRADES, MET, NOT_MET, NOT_REPORTED, UNKNOWN
from chartsift.store.project import Project

if TYPE_CHECKING:
    from chartsift.engine.eligibility.criteria import Criterion

MOST_IDS_LISTED = 20


class QuestionKind(StrEnum):
    CRITERION = "criterion"
    PERFORMANCE = "performance"


class Question(msgspec.Struct, frozen=True):
    id: str
    kind: QuestionKind
    wording: str
    definition: str = "{}"
    version: int = 0

    @property
    def per_note(self) -> bool:
        return self.kind is QuestionKind.PERFORMANCE

    @property
    def classes(self) -> tuple[str, ...]:
        """The values that can be gold."""
        return (*ECOG_GRADES, NOT_REPORTED) if self.per_note else (MET, NOT_MET)

    @property
    def label_values(self) -> tuple[str, ...]:
        return (*self.classes, UNKNOWN)

    def criterion(self) -> "Criterion":
        # Reviewing needs no part of the screening engine, and opens sooner without it.
        from chartsift.engine.eligibility.criteria import Criterion

        return msgspec.json.decode(self.definition, type=Criterion)


def question_for(criterion: "Criterion") -> Question:
    return Question(criterion.id, QuestionKind.CRITERION, criterion.question, msgspec.json.encode(criterion).decode())


def current_questions(project: Project) -> list[Question]:
    """The latest version of each question, in the order that they were first added."""
    rows = project.execute("select id, kind, wording, definition, version from questions order by rowid")
    return list({id_: Question(id_, QuestionKind(kind), *rest) for id_, kind, *rest in rows}.values())


def get_question(project: Project, id_: str) -> Question:
    questions = current_questions(project)
    for question in questions:
        if question.id.casefold() == id_.casefold():
            return question
    known = ", ".join(question.id for question in questions[:MOST_IDS_LISTED]) or "none yet; add-questions adds them"
    if len(questions) > MOST_IDS_LISTED:
        known += f" and {len(questions) - MOST_IDS_LISTED:,} more"
    raise ChartsiftError(f"There is no question {id_!r}. The project has: {known}")


def add_versions(project: Project, questions: Iterable[Question]) -> list[int | None]:
    """For each, the new version's number, or None if the question is there already and the same."""
    with project.transaction():
        current = {question.id.casefold(): question for question in current_questions(project)}
        return [_add(project, question, current.get(question.id.casefold())) for question in questions]


def add_question(project: Project, question: Question) -> int | None:
    return add_versions(project, [question])[0]


def _add(project: Project, question: Question, known: Question | None) -> int | None:
    if known and (known.id, known.kind) != (question.id, question.kind):
        raise ChartsiftError(f"The id {question.id} is taken by the {known.kind} question {known.id}")
    if known and (known.wording, known.definition) == (question.wording, question.definition):
        return None
    version = known.version + 1 if known else 1
    project.execute(
        "insert into questions (id, version, kind, wording, definition) values (?, ?, ?, ?, ?)",
        (question.id, version, question.kind, question.wording, question.definition),
    )
    return version
