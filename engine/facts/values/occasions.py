"""Headings of rows, columns and blocks that say when: dates, cycles, "Baseline" and "Today"."""

import re
from collections.abc import Sequence
from itertools import pairwise

from chartsift.engine.facts.values.cells import Span, line_around
from chartsift.engine.facts.values.vocabulary import cues_in
from chartsift.engine.records import Note
from chartsift.engine.text.dates import Dated, dates_in

LONGEST_HEADING, DEEPEST_IN_BLOCK = 45, 4

_CYCLE = re.compile(r"\b(?:c|cycle|wk|week|visit)[\s|:#]*\d")
_WORD = re.compile(r"[a-z]+")
_NUMBER = re.compile(r"\d+")
_NOT_A_FINDING = {"condition", "goal", "criteria", "demanded"}


def date_of(note: Note, heading: Span) -> Dated | None:
    return next(iter(dates_in(note.text, *heading, note.date)), None)


def is_occasion(note: Note, folded: str, heading: Span) -> bool:
    return bool(_CYCLE.search(folded, *heading) or cues_in(folded, *heading, ("time",)) or date_of(note, heading))


def block_headings(note: Note, folded: str, places: Sequence[int]) -> dict[int, Span]:
    """The lines over places that say when, if there are several and they are alike, as when visits are listed."""
    headings = {
        place: heading
        for previous, place in pairwise([-1, *places])
        if (heading := _heading_over(note, folded, previous, place))
    }
    is_series = len(headings) > 1 and len({_wording(note, folded, heading) for heading in headings.values()}) == 1
    return headings if is_series else {}


def _wording(note: Note, folded: str, heading: Span) -> frozenset[str]:
    """Its words, but for those that say when."""
    start, end = heading
    when = date_of(note, heading) or next(iter(cues_in(folded, start, end, ("time",))), None)
    rest = f"{folded[start : when.start]} {folded[when.end : end]}" if when else folded[start:end]
    return frozenset(_WORD.findall(rest)) - {"visit"}


def _heading_over(note: Note, folded: str, previous: int, place: int) -> Span | None:
    start = folded.rfind("\n", 0, place) + 1
    for _ in range(DEEPEST_IN_BLOCK):
        if not start:
            break
        start, end = line = line_around(folded, start - 1)
        if start <= previous or end - start > LONGEST_HEADING:
            break
        if is_occasion(note, folded, line):
            return line
    return None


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
