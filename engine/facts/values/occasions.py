"""The order in time of a table's rows or columns, going by their headings: dates, cycles, "Baseline" and "Today"."""

import re
from collections.abc import Sequence

from chartsift.engine.facts.values.cells import Span
from chartsift.engine.facts.values.vocabulary import cues_in
from chartsift.engine.records import Note
from chartsift.engine.text.dates import Dated, dates_in

_CYCLE = re.compile(r"\b(?:c|cycle|wk|week|visit)[\s|:#]*\d")
_NUMBER = re.compile(r"\d+")
_NOT_A_FINDING = {"condition", "goal", "criteria", "demanded"}


def date_of(note: Note, heading: Span) -> Dated | None:
    return next(iter(dates_in(note.text, *heading, note.date)), None)


def is_occasion(note: Note, folded: str, heading: Span) -> bool:
    return bool(_CYCLE.search(folded, *heading) or cues_in(folded, *heading, ("time",)) or date_of(note, heading))


def oldest_first(note: Note, folded: str, headings: Sequence[Span], side: Span) -> list[int]:
    """Their indexes, without those of goals and limits. `side` holds them all, and may say that they count cycles."""
    order = list(range(len(headings)))
    dates = [date.date for heading in headings if (date := date_of(note, heading))]
    if len(dates) == len(headings):
        return sorted(order, key=dates.__getitem__)
    if _CYCLE.search(folded, *side):
        first, last = (_NUMBER.search(folded, *headings[at]) for at in (0, -1))
        if first and last and int(first[0]) > int(last[0]):
            return order[::-1]
    kinds = [{cue.kind for cue in cues_in(folded, *heading)} for heading in headings]
    kept = [at for at in order if kinds[at].isdisjoint(_NOT_A_FINDING)]
    return sorted(kept, key=lambda at: ("now" in kinds[at]) - ("past" in kinds[at]))
