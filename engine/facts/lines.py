"""How many lines of systemic cancer therapy a patient has had."""

from collections.abc import Sequence

from chartsift.engine.facts.fact import Fact
from chartsift.engine.records import Note
from chartsift.engine.terminology.concepts import Concept, Kind

LINES = Concept("lines of therapy", "lines of therapy", Kind.OTHER)


def line_facts(notes: Sequence[Note], therapies: Sequence[Fact]) -> list[Fact]:
    return []
