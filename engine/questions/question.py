"""A question: what is asked, of a patient or of each note, and the type of its answer."""

from enum import StrEnum
from functools import lru_cache

import msgspec

from chartsift.engine.questions.criteria import Criterion
from chartsift.engine.questions.types import AnswerType, Category, YesNo

CRITERION, CRITERIA = "criterion", "criteria"


class Unit(StrEnum):
    PATIENT = "patient"
    NOTE = "note"

    @classmethod
    def of(cls, note_id: str | None) -> "Unit":
        return cls.NOTE if note_id else cls.PATIENT


class Variable(msgspec.Struct, frozen=True, omit_defaults=True):
    """A question whose answer is a value that the chart gives."""

    id: str
    question: str
    measure: str = ""
    """The name of the concept whose value it is."""
    choices: tuple[str, ...] = ()
    ordered: bool = False
    prefixes: tuple[str, ...] = ()


class Question(msgspec.Struct, frozen=True):
    id: str
    unit: Unit
    type_name: str
    wording: str
    definition: str
    version: int = 0

    @property
    def is_criterion(self) -> bool:
        return self.type_name == CRITERION

    @property
    def type(self) -> AnswerType:
        return _type_of(self.type_name, self.definition)

    @property
    def topic(self) -> str:
        """What is measured, such as "performance status", or "criteria"."""
        return CRITERIA if self.is_criterion else self.variable().measure

    @property
    def reads_death(self) -> bool:
        return '"died":true' in self.definition

    def criterion(self) -> Criterion:
        return msgspec.json.decode(self.definition, type=Criterion)

    def variable(self) -> Variable:
        return msgspec.json.decode(self.definition, type=Variable)


def criterion_question(criterion: Criterion) -> Question:
    return Question(criterion.id, Unit.PATIENT, CRITERION, criterion.question, msgspec.json.encode(criterion).decode())


def variable_question(variable: Variable, unit: Unit) -> Question:
    return Question(variable.id, unit, "category", variable.question, msgspec.json.encode(variable).decode())


@lru_cache(maxsize=4096)
def _type_of(name: str, definition: str) -> AnswerType:
    if name == CRITERION:
        return YesNo()
    variable = msgspec.json.decode(definition, type=Variable)
    return Category(variable.choices, variable.ordered, variable.prefixes)
