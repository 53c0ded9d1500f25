"""A concept where a note names it, with all that was read around it."""

import datetime
from typing import NamedTuple

from msgspec import Struct

from chartsift.engine.records import Note
from chartsift.engine.terminology.concepts import Concept
from chartsift.engine.text.assertion import Reading
from chartsift.engine.text.dates import Dated
from chartsift.engine.text.sections import Section


class Amount(NamedTuple):
    """A measured value in the concept's own unit. "Normal" is a range, and a number is a range of one value."""

    low: float
    high: float
    shown: str
    earlier: bool = False
    under: float | None = None
    """The second number of a blood pressure."""


class Mention(Struct, gc=False):
    note: Note
    order: int
    """The note's place in the chart."""
    concept: Concept
    term: tuple[int, int]
    sentence: tuple[int, int]
    section: Section = Section()
    reading: Reading = Reading()
    dated: Dated | None = None
    amounts: tuple[Amount, ...] = ()
    result: str = ""
    """A biomarker's result, a stage or a sex."""

    @property
    def name(self) -> str:
        return " ".join(self.note.text[self.term[0] : self.term[1]].split())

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
