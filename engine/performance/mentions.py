"""A name with what was read for it, in its sentence."""

from msgspec import Struct

from chartsift.engine.performance.names import KARNOFSKY, WHO, Name, find_names
from chartsift.engine.performance.prose import value_before, values_after
from chartsift.engine.performance.scales import PastedScale, pasted_scale
from chartsift.engine.performance.tables import tabled_values
from chartsift.engine.performance.values import Value
from chartsift.engine.performance.vocabulary import Cue, cues_in
from chartsift.engine.records import Note
from chartsift.engine.text.sentences import sentence_around

LONGEST_INTRODUCTION = 90
"""How far "performance status" may stand before the name of its scale."""


class Mention(Struct, gc=False):
    name: Name
    values: list[Value]
    sentence: tuple[int, int]
    cues: list[Cue]
    """Those of the sentence."""
    scale_end: int = 0
    """Where the pasted scale that it heads ends, if it heads one."""

    def scale_of(self, value: Value | None) -> str:
        scales = self.name.scales
        if value and (value.is_percent or scales == (KARNOFSKY,)):
            return KARNOFSKY
        return next((scale for scale in scales if not value or scale != KARNOFSKY), "ECOG")


def find_mentions(note: Note, folded: str) -> list[Mention]:
    names = find_names(note.text, folded)
    mentions: list[Mention] = []
    reached = 0
    for index, name in enumerate(names):
        if name.start < reached:
            continue
        last = mentions[-1] if mentions else None
        if last and name.start < last.sentence[1]:
            sentence, cues = last.sentence, last.cues
            # In "her performance status fell to ECOG 3", the first name only introduces the second.
            if not (last.values or last.scale_end) and name.start - last.name.end < LONGEST_INTRODUCTION:
                if last.name.sure and not name.sure:
                    name = Name(name.start, name.end, name.scales, sure=True)
                if not last.name.scales:
                    mentions.pop()
        else:
            sentence = sentence_around(note.text, name.start, name.end)
            cues = cues_in(folded, *sentence)
        next_name = names[index + 1].start if index + 1 < len(names) else len(folded)
        values, scale = _read(note, folded, name, reached, next_name)
        reached = max(name.end, scale.last_grade if scale else 0, *(value.end for value in values if not value.tabled))
        scale_end = scale.end if scale else 0
        # In "a performance status of 1 on the ECOG scale", the second name only says which scale was meant.
        if (
            last
            and last.values
            and not (values or scale or last.name.scales)
            and name.scales
            and sentence == last.sentence
        ):
            last.name = Name(last.name.start, last.name.end, name.scales, sure=True)
        elif values or scale_end or name.sure or name.scales not in ((WHO,), (KARNOFSKY,)):
            mentions.append(Mention(name, values, sentence, cues, scale_end))
    return mentions


def _read(note: Note, folded: str, name: Name, reached: int, next_name: int) -> tuple[list[Value], PastedScale | None]:
    values = tabled_values(note, folded, name, next_name)
    # An undated row of four different grades is more likely the scale itself.
    if values and (values[0].date or len({value.numbers for value in values}) < 4):
        return values, None
    if scale := pasted_scale(folded, name, next_name):
        return [scale.chosen] if scale.chosen else values_after(note.text, folded, name, scale.start), scale
    if folded.endswith(("the ", "on ", "by ", "in ", "to "), 0, name.start):
        values = values or value_before(folded, name, reached, linked_only=True)
    values = values or values_after(note.text, folded, name, next_name)
    return values or (value_before(folded, name, reached, linked_only=False) if name.sure else []), None
