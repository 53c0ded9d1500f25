"""A trial's columns: its limits on age and sex, its protocol's items, and death."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from chartsift.engine.errors import ChartsiftError
from chartsift.engine.questions.question import Question
from chartsift.engine.trials.outlook import Weight
from chartsift.engine.trials.sections import Role
from chartsift.store.answers.questions import current_questions
from chartsift.store.project import Project
from chartsift.store.trials.protocols import Trial, trial_items

LIMITS, DEATH = "age/sex", "died"


class Column(NamedTuple):
    name: str
    role: Role
    weight: Weight
    question: Question
    protocol_text: str = ""
    """The protocol's own words, where a user has reworded them."""

    @property
    def text(self) -> str:
        return self.question.wording + (f" [protocol: {self.protocol_text}]" if self.protocol_text else "")

    @property
    def is_item(self) -> bool:
        """Whether it is one of the protocol's own."""
        return self.name not in (LIMITS, DEATH)

    @property
    def key(self) -> str:
        """What a screening keeps it under. Amended limits are another column."""
        return self.question.wording if self.name == LIMITS else self.name


def questions_by_id(project: Project) -> dict[str, Question]:
    return {question.id: question for question in current_questions(project)}


def trial_columns(project: Project, trial: Trial, questions: Mapping[str, Question] | None = None) -> list[Column]:
    known = questions or questions_by_id(project)

    def column(name: str, question: Question, weight: Weight = Weight.ORDINARY, text: str = "") -> Column:
        question = known.get(question.id, question)
        return Column(name, question.criterion().role, weight, question, "" if text == question.wording else text)

    *limits, died = trial.questions
    own = [
        column(item.question.removeprefix(f"{trial.id}-"), known[item.question], item.weight, item.text)
        for item in trial_items(project, trial.id)
        if item.question in known
    ]
    return [*(column(LIMITS, each) for each in limits), *own, column(DEATH, died)] if own else []


def find_column(columns: Sequence[Column], name: str) -> Column:
    """One of the protocol's items, by its short name, such as I4, or by its question's id."""
    for column in columns:
        if column.is_item and name.casefold() in (column.name.casefold(), column.question.id.casefold()):
            return column
    known = ", ".join(column.name for column in columns if column.is_item)
    raise ChartsiftError(f"The trial has no criterion {name!r}. It has: {known}")
