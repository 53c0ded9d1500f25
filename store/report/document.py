"""What a report says, apart from how any format shows it. Every string here is plain text."""

from collections.abc import Sequence
from typing import NamedTuple

from msgspec import Struct

from chartsift.engine.stats.intervals import Estimate


class Cell(Struct, frozen=True):
    text: str
    figure: Estimate | None = None
    """The number behind the text, unrounded."""
    right: bool = False
    strong: bool = False
    indented: bool = False
    shade: float = 0
    """From -1, the deepest shade of wrong, to 1, the deepest of right."""


class Table(Struct, frozen=True):
    title: str
    columns: Sequence[str]
    rows: Sequence[Sequence[Cell]]
    caption: str = ""


class Mark(NamedTuple):
    label: str
    estimate: Estimate


class Plot(Struct, frozen=True):
    """A row for each mark: a bar from 0 or, around a `reference`, a dot; and a line for its interval."""

    title: str
    marks: Sequence[Mark]
    reference: float | None = None
    log: bool = False


class Step(NamedTuple):
    label: str
    size: int
    left_out: Sequence[tuple[str, int]] = ()
    """Who leaves between this step and the next, and why."""


class Flow(Struct, frozen=True):
    title: str
    steps: Sequence[Step]


Part = str | Table | Plot | Flow


class Section(NamedTuple):
    title: str
    parts: Sequence[Part]


class Document(NamedTuple):
    title: str
    subtitle: str
    notices: Sequence[str]
    sections: Sequence[Section]

    @property
    def tables(self) -> list[Table]:
        return [part for section in self.sections for part in section.parts if isinstance(part, Table)]
