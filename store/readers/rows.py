"""What readers give."""

from typing import NamedTuple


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

    def __str__(self) -> str:
        return f"{self.place}: {self.cause}"


class Skipped(NamedTuple):
    """Rows that rightly give nothing, such as an earlier draft. They are counted, and are no error."""

    what: str
    rows: int = 1


Header = tuple[str, ...]
RawRow = tuple[Place, Header, list[str]]
"""Cells under their headings, as the file spells both."""

Row = tuple[Place, dict[str, str]]


class Label(NamedTuple):
    """A label as a file spells it."""

    patient_id: str
    note_id: str
    question: str
    value: str
