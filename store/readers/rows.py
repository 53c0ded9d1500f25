"""What readers give."""

from typing import NamedTuple


class Place(NamedTuple):
    file: str
    line: int

    def __str__(self) -> str:
        return f"{self.file}, line {self.line}"


class Rejection(NamedTuple):
    place: Place
    cause: str

    def __str__(self) -> str:
        return f"{self.place}: {self.cause}"


class Label(NamedTuple):
    """A label as a file spells it."""

    patient_id: str
    note_id: str
    question: str
    value: str
