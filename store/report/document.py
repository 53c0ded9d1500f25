"""What a report says, apart from how any format shows it. Every string here is plain text."""

from collections.abc import Sequence
from typing import NamedTuple

from msgspec import Struct

from chartsift.store.report.tables import Cell, Plot, Table


class FlowStep(NamedTuple):
    label: str
    size: int | None
    """None, here or among those left out, is a count that is hidden."""
    left_out: Sequence[tuple[str, int | None]] = ()
    """Who leaves between this step and the next, and why."""


class Flow(Struct, frozen=True):
    title: str
    steps: Sequence[FlowStep]


Part = str | Table[Cell] | Plot | Flow


class Section(NamedTuple):
    title: str
    parts: Sequence[Part]


class Document(NamedTuple):
    title: str
    subtitle: str
    notices: Sequence[str]
    sections: Sequence[Section]

    @property
    def tables(self) -> list[Table[Cell]]:
        return [part for section in self.sections for part in section.parts if isinstance(part, Table)]
