"""What readers give."""

import datetime
from typing import NamedTuple

from chartsift.engine.records import Note, Sex
from chartsift.store.corpus.fact_rows import NewRow
from chartsift.store.corpus.intake import Version


class Place(NamedTuple):
    file: str
    line: int = 0
    """0 for the whole file."""
    unit: str = "line"

    def __str__(self) -> str:
        return f"{self.file}, {self.unit} {self.line}" if self.line else self.file


class Rejection(NamedTuple):
    place: Place
    cause: str
    cells: tuple[str, ...] = ()
    """Of a table's row that did not fit its header. Its first cells may still say which note it belongs to."""

    def __str__(self) -> str:
        return self.cause if self.cause.startswith(self.place.file) else f"{self.place}: {self.cause}"


class Skipped(NamedTuple):
    """Rows that rightly give nothing, such as an earlier draft. They are counted, and are no error."""

    what: str
    rows: int = 1


Header = tuple[str, ...]
RawRow = tuple[Place, Header, list[str]]
"""Cells under their headings, as the file spells both."""

Row = tuple[Place, dict[str, str]]


class FoundNote(NamedTuple):
    place: Place
    note: Note
    version: Version | None = None
    """The warehouse's number for this text, where it keeps several."""
    resource: str = ""
    """The kind of FHIR resource that it came as."""
    misread: str = ""
    """Its text as a project of format 1 may hold it."""
    is_joined: bool = False
    """It came as Clarity's rows."""
    is_dated_by_contact: bool = False
    """Its date is that of its first version in the files, and the project may know an earlier one."""


class Retraction(NamedTuple):
    """A note that was deleted, entered in error or replaced."""

    place: Place
    patient_id: str
    note_id: str
    version: Version | None = None
    resource: str = ""
    rows: int = 1
    note: Note | None = None
    """What it said, if its source still tells."""


class FoundPatient(NamedTuple):
    place: Place
    patient_id: str
    birth_date: datetime.date | None
    sex: Sex | None
    death: dict[str, str]
    """As cells of the patient table."""


class FoundRow(NamedTuple):
    place: Place
    row: NewRow
    is_retracted: bool = False


class LabelSpan(NamedTuple):
    """A span that came with a label."""

    note_id: str
    start: int
    end: int
    cited: bool = True
    quote: str = ""


class Label(NamedTuple):
    """A label as a file spells it."""

    place: Place
    patient_id: str
    note_id: str
    question: str
    value: str
    comment: str = ""
    marks: tuple[LabelSpan, ...] = ()
    annotator: str = ""
    shares_row: bool = False
    """Its row answers several questions, so the note that the row names may be no concern of this one."""
