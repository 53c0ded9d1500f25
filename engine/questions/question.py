"""A question: what is asked, of a patient or of each note, and the type of its answer."""

import re
from enum import StrEnum
from functools import lru_cache
from typing import Annotated, Literal

import msgspec

from chartsift.engine.questions.criteria import Criterion, Words
from chartsift.engine.questions.open_types import Date, List, Name, Number
from chartsift.engine.questions.types import AnswerType, Category, YesNo, spelling
from chartsift.engine.records import FAILED
from chartsift.engine.text.dates import Period

CRITERION, CRITERIA, VARIABLES = "criterion", "criteria", "variables"


class Unit(StrEnum):
    PATIENT = "patient"
    NOTE = "note"

    @classmethod
    def of(cls, note_id: str | None) -> "Unit":
        return cls.NOTE if note_id else cls.PATIENT


class Variable(msgspec.Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    """A question whose answer is a value that the chart gives. docs/variables.md describes each field."""

    id: Words
    question: Words
    type: Literal["number", "category", "date", "list"] | None = None
    per: Literal["patient", "note"] | None = None
    unit: str = ""
    range: tuple[float, float] | None = None
    choices: tuple[Words, ...] = ()
    ordered: bool | None = None
    take: Literal["latest", "first", "highest", "lowest", "nearest"] | None = None
    within: str | None = None
    when: Literal["now", "ever"] | None = None
    terms: tuple[Words, ...] = ()
    tolerance: Annotated[float, msgspec.Meta(ge=0)] | None = None
    instructions: str = ""

    def __post_init__(self) -> None:
        if self.within:
            Period.parse(self.within)
        if self.choices and self.type not in (None, "category"):
            raise ValueError(f"`choices` make a category, and not a {self.type}")
        if self.range and not -1e15 < self.range[0] < self.range[1] < 1e15:
            raise ValueError("`range` runs from the lowest value to the highest, as in [0, 10]")
        if len(set(map(spelling, map(str.lower, self.choices)))) < len(self.choices):
            raise ValueError("`choices` has two that differ only in case or punctuation")
        if any(choice.lower() == FAILED or not choice.isprintable() for choice in self.choices):
            raise ValueError(
                f"`choices` cannot hold a control character, or {FAILED}, which is a run's lack of an answer"
            )

    @property
    def wording(self) -> str:
        """With each field that changes what a label means, so that an edit of one makes the labels stale."""
        take = self.take if self.take != "latest" else None
        said = self.question.lower()
        terms = self.unit, take, self.within and f"within {self.within}", self.when
        unsaid = [term for term in terms if term and not re.search(rf"(?<!\w){re.escape(term.lower())}(?!\w)", said)]
        return f"{self.question} ({', '.join(unsaid)})" if unsaid else self.question


class BuiltinVariable(Variable, frozen=True):
    """One that has a reader of its own."""

    measure: str = ""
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
        return type_of(self.type_name, self.definition)

    @property
    def topic(self) -> str:
        """What is measured, such as "performance status", or "criteria"."""
        return CRITERIA if self.is_criterion else self.variable().measure or VARIABLES

    @property
    def instructions(self) -> str:
        return "" if self.is_criterion else self.variable().instructions

    @property
    def reads_death(self) -> bool:
        return '"died":true' in self.definition or self.topic == VARIABLES

    def criterion(self) -> Criterion:
        return msgspec.json.decode(self.definition, type=Criterion)

    def variable(self) -> BuiltinVariable:
        return msgspec.json.decode(self.definition, type=BuiltinVariable)


def criterion_question(criterion: Criterion) -> Question:
    return Question(criterion.id, Unit.PATIENT, CRITERION, criterion.question, msgspec.json.encode(criterion).decode())


def variable_question(variable: Variable, unit: Unit | None = None) -> Question:
    unit, definition = unit or Unit(variable.per or Unit.PATIENT), msgspec.json.encode(variable).decode()
    return Question(variable.id, unit, variable.type or "category", variable.wording, definition)


@lru_cache(maxsize=4096)
def type_of(name: str, definition: str) -> AnswerType:
    if name == CRITERION:
        return YesNo()
    variable = msgspec.json.decode(definition, type=BuiltinVariable)
    if variable.choices:
        return Category(variable.choices, bool(variable.ordered), variable.prefixes, may_doubt=not variable.measure)
    number = Number(variable.unit, variable.tolerance, variable.range)
    return {"number": number, "date": Date(variable.tolerance), "list": List(), "category": Name()}[name]
