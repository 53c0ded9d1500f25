"""Notes, charts, evidence and answers: the nouns that every floor shares."""

import datetime
from enum import StrEnum
from typing import Literal, NamedTuple

from msgspec import Struct

MET = "met"
NOT_MET = "not met"
UNKNOWN = "unknown"
FAILED = "failed"
NOT_REPORTED = "not reported"
REPORTED, ANOTHER_VALUE = "reported", "another value"
"""The classes that numbers, dates and names are scored in: the truth's value, and one that disagrees with it."""

PART_MARKS = {MET: "+", NOT_MET: "-", UNKNOWN: "?"}

ROW = -1
"""In place of a revision, it marks a text as that of a row."""

Sex = Literal["female", "male"]


class Note(Struct, frozen=True, gc=False):
    patient_id: str
    note_id: str
    date: datetime.date | None
    text: str
    revision: int = 0
    """How many earlier texts of this note have been superseded."""

    def stored_span(self, start: int, end: int) -> tuple[int, int]:
        """Where a span of this text lies in the stored one, which differs once a note has been cleaned."""
        return start, end


class Row(Struct, frozen=True, gc=False):
    """A line of structured data: a result, a drug, a diagnosis."""

    patient_id: str
    id: int
    date: datetime.date | None
    end_date: datetime.date | None
    kind: str
    name: str
    code: str = ""
    value: str = ""
    unit: str = ""
    normal_range: str = ""

    def as_note(self) -> Note:
        """Written out on one line, so that evidence can point into it, and a reviewer or a model can read it."""
        result = f": {self.value} {self.unit}".rstrip() if self.value else ""
        remarks = (
            self.code,
            self.normal_range and f"normal {self.normal_range}",
            self.end_date and f"until {self.end_date}",
        )
        text = self.name + result + "".join(f" ({remark})" for remark in remarks if remark)
        return Note(self.patient_id, f"row {self.id}", self.date, text, ROW)


class Chart(Struct, frozen=True):
    """A patient's notes and rows, oldest first, with what the patient table says."""

    patient_id: str
    notes: tuple[Note, ...]
    index_date: datetime.date | None = None
    birth_date: datetime.date | None = None
    sex: Sex | None = None
    rows: tuple[Row, ...] = ()
    death_date: datetime.date | None = None
    is_dead: bool = False

    @property
    def now(self) -> datetime.date | None:
        """The index date, else the latest note's or row's. Never the wall clock: research dates are shifted."""
        dates = [note.date for note in self.notes] + [row.date for row in self.rows]
        return self.index_date or max(filter(None, dates), default=None)

    @property
    def texts(self) -> list[Note]:
        """All that evidence can point into: the rows' lines, then the notes."""
        return [*(row.as_note() for row in self.rows), *self.notes]

    def notes_until_now(self, *, with_rows: bool = False) -> list[Note]:
        now, notes = self.index_date, self.texts if with_rows else self.notes
        return [note for note in notes if not (now and note.date and note.date > now)]


class Case(NamedTuple):
    """What a question is asked of: a patient, or one of their notes."""

    patient_id: str
    note_id: str | None


class Assertion(StrEnum):
    """What a sentence says of the term in it. Each value is the word that a reviewer sees."""

    AFFIRMED = "affirmed"
    NEGATED = "negated"
    FAMILY = "family"
    UNCERTAIN = "uncertain"
    PLANNED = "planned"
    STOPPED = "stopped"
    ALLERGY = "allergy"
    SET_ASIDE = "set aside"


WORD_MATCH = "matching words"
"""The concept of a sentence that only shares words with its criterion."""


class Evidence(Struct, frozen=True, omit_defaults=True, gc=False):
    """A span of a note or of a row's line, in code points with the end excluded, and what was seen there."""

    note_id: str
    start: int
    end: int
    cited: bool = False
    """Whether it decided the answer."""
    concept: str = ""
    term: tuple[int, int] | None = None
    """Where in the note the concept is named."""
    assertion: Assertion = Assertion.AFFIRMED
    cue: str = ""
    """The entry in the cue lists that gave the assertion."""
    section: str = ""
    date: datetime.date | None = None
    """When it happened, which may be long before the note."""
    out_of_window: bool = False
    value: str = ""
    """A measurement in the concept's own unit, or an ECOG grade."""
    written: str = ""
    """The value before it was converted, such as a Karnofsky score."""
    revision: int = 0

    @property
    def is_row(self) -> bool:
        return self.revision == ROW

    @property
    def mark(self) -> str:
        """Why this does not count as it stands, or nothing if it does."""
        if self.assertion is not Assertion.AFFIRMED:
            return self.assertion.value
        return "out of window" if self.out_of_window else ""

    def quote(self, note: Note) -> str:
        return note.text[self.start : self.end]


class Basis(StrEnum):
    RULES = "rules"
    MODEL = "model"
    SILENCE = "silence"
    ASK = "ask"
    REVIEWER = "reviewer"


class Trace(Struct, frozen=True, omit_defaults=True, gc=False):
    """What was left out on the way to a prediction, and where its model call is kept."""

    dropped_sentences: int = 0
    later_notes: int = 0
    cut_characters: int = 0
    exchange: str = ""
    assumed: bool = False
    """The value rests, at least in part, on what the chart does not say."""
    parts: str = ""
    """For a criterion with parts, one of `PART_MARKS` for each line of its reading."""
    unread: bool = False
    """The criterion has words that the rules did not understand."""


class Answer(Struct, frozen=True, gc=False):
    """A prediction or a label. `note_id` is None for a criterion, which is answered for the patient."""

    question: str
    patient_id: str
    note_id: str | None
    value: str
    basis: Basis
    reason: str = ""
    evidence: tuple[Evidence, ...] = ()
    trace: Trace = Trace()
