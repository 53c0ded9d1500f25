"""One thing that a chart says. Whatever reads a chart yields Facts, and whatever answers reads only Facts."""

import datetime
import re
from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

from msgspec import Struct

from chartsift.engine.records import Assertion, Evidence, Note
from chartsift.engine.terminology.concepts import Concept, Kind
from chartsift.engine.terminology.spelling import flatten
from chartsift.engine.text.assertion import Context
from chartsift.engine.text.dates import Dated
from chartsift.engine.text.sections import Section

# How far from a term a qualifying word may stand.
BESIDE = 70
_DEGREE = r"(?:(?:grade |gr? ?)[1-4]|mild|moderate|severe)\b"
_OTHER_ITEM = re.compile(
    rf";|•| - | (?<!treated )with |,(?!\s*(?:\d|as\b|for\b|which\b|prn\b|likely\b|due\b|now\b))| and (?={_DEGREE})",
    re.IGNORECASE,
)
_OTHERS_DEGREE = re.compile(rf"(?i)(?:,| and) {_DEGREE} (?!(?:in|on|at|by|with|since|and|to|per|but|as)\b)[a-z].*")
_OWN_DIRECTIONS = re.compile(r"\b(?:daily|a day|q\.?d|b\.?i\.?d|oral|p\.?o|81)\b", re.IGNORECASE)


class Amount(NamedTuple):
    """A measured value in the concept's own unit. "Normal" is a range, and a number is a range of one value."""

    low: float
    high: float
    shown: str
    under: float | None = None
    """The second number of a blood pressure."""
    is_vague: bool = False
    """Given by a word, such as "elevated"."""
    normal: tuple[float | None, float | None] = (None, None)
    """The reference range that is written beside it."""
    if_molar: float | None = None
    """What it would be in SI units, where neither it nor its note tells the unit."""


class Course(NamedTuple):
    """The dates of a drug, a therapy or a habit, where its statement gives them. An end may be still to come."""

    start: Dated | None = None
    last_dose: Dated | None = None
    end: Dated | None = None


class Fact(Struct, gc=False):
    note: Note
    """Its origin: a note, a row's line, or for the patient table a note with no id."""
    order: int
    """The origin's place in the chart."""
    concept: Concept
    term: tuple[int, int]
    sentence: tuple[int, int]
    section: Section = Section()
    context: Context = Context()
    dated: Dated | None = None
    amount: Amount | None = None
    result: str = ""
    """A value in words: a biomarker's result, a stage or a sex."""
    variant: str = ""
    """A biomarker's alteration or score."""
    superseded: bool = False
    """Whether its note gives a later value."""
    name_span: tuple[int, int] | None = None
    """Where `term` also takes in the value, the name alone."""
    course: Course = Course()
    inputs: tuple["Fact", ...] = ()
    """What a computed or counted value rests on."""

    @property
    def name(self) -> str:
        if self.inputs:
            return self.concept.name
        return " ".join(self.note.text[slice(*self.name_span or self.term)].split())

    @property
    def before(self) -> str:
        return self.note.text[self.sentence[0] : self.term[0]]

    @property
    def after(self) -> str:
        return self.note.text[self.term[1] : self.sentence[1]]

    @property
    def date(self) -> datetime.date | None:
        """When it was so: the date that the sentence gives, else the note's."""
        return self.dated.date if self.dated and not self.dated.since else self.note.date

    @property
    def value(self) -> str:
        return self.amount.shown if self.amount else self.result

    @property
    def is_affirmed(self) -> bool:
        return self.context.assertion is Assertion.AFFIRMED

    @property
    def recency(self) -> tuple[datetime.date, int, bool, tuple[int, int]]:
        """Sorts the latest last. What held at some unstated time in the past comes first."""
        is_undated = self.context.past and not self.dated
        return (None if is_undated else self.date) or datetime.date.min, self.order, not self.superseded, self.term

    @property
    def likeness(self) -> tuple[bytes, str]:
        """The same for a sentence that was copied from note to note, in which the age is often brought up to date."""
        text = self.note.text
        return _letters(text, self.sentence), text[self.dated.start : self.dated.end] if self.dated else ""

    @property
    def statement(self) -> str:
        """The words that are about it: its item of a list, or all of a sentence about a person's life."""
        if self.concept.kind is Kind.OTHER:
            return self.before + self.name + self.after
        before, after = _own_item(self.note.text, self.sentence, self.term)
        # "As needed" is about both of "aspirin and ibuprofen", but not about "aspirin daily and ibuprofen".
        item = before.split(" and ")[-1] + self.name + after.split(" and ")[0]
        return item if self.concept.kind is Kind.DRUG and _OWN_DIRECTIONS.search(item) else before + self.name + after

    @property
    def description(self) -> str:
        """The words that may qualify it, which can follow a comma: "hypertension, poorly controlled"."""
        own = _own_item(self.note.text, self.sentence, self.term)
        return own[0] + self.name + max(_OTHERS_DEGREE.sub("", self.after[:30]), own[1], key=len)

    def evidence(self) -> Evidence:
        return Evidence(
            self.note.note_id,
            *self.note.stored_span(*self.sentence),
            concept=self.concept.name,
            term=self.note.stored_span(*self.term),
            assertion=self.context.assertion,
            cue=self.context.cue,
            section=self.section.heading,
            date=self.date,
            value=self.value,
            revision=self.note.revision,
        )


# Many conditions ask these of the same Facts.
@lru_cache(maxsize=4096)
def _letters(text: str, sentence: tuple[int, int]) -> bytes:
    return flatten(text[slice(*sentence)]).translate(None, b" 0123456789")


@lru_cache(maxsize=4096)
def _own_item(text: str, sentence: tuple[int, int], term: tuple[int, int]) -> tuple[str, str]:
    before, after = text[sentence[0] : term[0]][-BESIDE:], text[term[1] : sentence[1]][:BESIDE]
    return _OTHER_ITEM.split(before)[-1], _OTHER_ITEM.split(after)[0]


def in_order_of_time(facts: Iterable[Fact]) -> list[Fact]:
    """Without the undated values that their own note replaces, so that the last is the latest."""
    return sorted((fact for fact in facts if fact.dated or not fact.superseded), key=lambda fact: fact.recency)
