"""A name with what was read for it, in its sentence."""

import re

from msgspec import Struct
from msgspec.structs import replace

from chartsift.engine.facts.values.pasted import PastedScale, pasted_scale
from chartsift.engine.facts.values.prose import value_before, values_after
from chartsift.engine.facts.values.tables import tabled_values
from chartsift.engine.facts.values.vocabulary import Cue, cues_in, first_cue
from chartsift.engine.performance.grades import Value
from chartsift.engine.performance.names import ECOG, KARNOFSKY, Name, find_names
from chartsift.engine.records import Note
from chartsift.engine.text.sentences import sentence_around

MOST_NAMES_IN_HEADING = 3
LONGEST_INTRODUCTION = 90
"""How far "performance status" may stand before the name of its scale."""

# Most names are followed by words that lead to a number, or run on to a full stop. Neither heads a table or a scale.
_PLAINLY_PROSE = re.compile(
    r"\)?(?: [a-z]+){0,4}? (?:was|is|of|to|at|remain(?:s|ed)) \d+%?(?:[.)]|,? [a-z]|; )"
    r"| \d+%?(?:\)[.,;]? [a-z]{2}|\.?\Z)"
    r"|[,)]?(?>(?: [a-z(),-]++){4,30})\. [a-z]"
)


class Mention(Struct, gc=False):
    name: Name
    values: list[Value]
    sentence: tuple[int, int]
    cues: list[Cue]
    """Those of the sentence, unless there is nothing for them to decide."""
    kinds: set[str]
    scale_end: int = 0
    """Where the pasted scale that it heads ends, if it heads one."""

    def cue(self, kind: str) -> Cue | None:
        return next(cue for cue in self.cues if cue.kind == kind) if kind in self.kinds else None

    def scale_of(self, value: Value | None) -> str:
        scales = self.name.scales
        if value and (value.is_percent or scales == (KARNOFSKY,)):
            return KARNOFSKY
        return scales[0] if scales else ECOG


def find_mentions(note: Note, folded: str) -> list[Mention]:
    names = find_names(note.text, folded)
    mentions: list[Mention] = []
    reached = 0
    for following, name in enumerate(names, 1):
        if name.start < reached:
            continue
        later = [other.start for other in names[following : following + MOST_NAMES_IN_HEADING]]
        last = mentions[-1] if mentions and name.start < mentions[-1].sentence[1] else None
        if last and _introduces(last, name):
            name = replace(name, sure=name.sure or last.name.sure)
            if not last.name.scales:
                mentions.pop()
        values, scale = _read(note, folded, name, reached, later)
        reached = scale.last_grade if scale else name.end
        if values and not values[-1].tabled:
            reached = max(reached, values[-1].end)
        if not (values or scale) and name.scales:
            if last and last.values and not last.name.scales:
                # In "a performance status of 1 on the ECOG scale", the second name only says which scale was meant.
                last.name = replace(last.name, scales=name.scales, sure=True)
                continue
            if not name.sure:
                continue
        end = name.end if scale else reached
        if last and last.cues and end <= last.sentence[1]:
            sentence, cues = last.sentence, last.cues
        else:
            sentence = sentence_around(note.text, name.start, end)
            cues = (
                cues_in(folded, *sentence)
                if values or not name.sure or "ECoG" in note.text[name.start : name.end]
                else []
            )
        mentions.append(Mention(name, values, sentence, cues, {cue.kind for cue in cues}, scale.end if scale else 0))
    return mentions


def _is_the_scale(folded: str, tabled: list[Value], scale: PastedScale) -> bool:
    """Whether what looks like a row or column of undated scores is a list of the grades."""
    counts_through = len(tabled) > 4 and tabled[0].numbers[0] in (0, 4, 5, 100)
    is_worded = first_cue("grade", folded, scale.start, scale.last_grade)
    return bool(counts_through or is_worded or scale.chosen or scale.last_grade > max(value.end for value in tabled))


def _introduces(mention: Mention, name: Name) -> bool:
    """As the first name does in "her performance status fell to ECOG 3"."""
    return not (mention.values or mention.scale_end) and name.start - mention.name.end < LONGEST_INTRODUCTION


def _read(
    note: Note, folded: str, name: Name, reached: int, later: list[int]
) -> tuple[list[Value], PastedScale | None]:
    """A name's values: from a table, a pasted scale, or the words on either side."""
    next_name = later[0] if later else len(folded)
    if not _PLAINLY_PROSE.match(folded, name.end):
        values, scale = _laid_out(note, folded, name, later, next_name)
        if values or scale:
            return values, scale
    may_be_linked = folded[max(0, name.start - 6) : name.start].rstrip().endswith(("the", "on", "by", "in", "to"))
    if may_be_linked and (linked := value_before(folded, name, reached, linked_only=True)):
        return linked, None
    values = values_after(note.text, folded, name, next_name)
    return values or (value_before(folded, name, reached, linked_only=False) if name.sure else []), None


def _laid_out(
    note: Note, folded: str, name: Name, later: list[int], next_name: int
) -> tuple[list[Value], PastedScale | None]:
    tabled = tabled_values(note, folded, name, later)
    if tabled and tabled[0].date:
        return tabled, None
    # Two names side by side may head one scale.
    is_paired = next_name - name.end < 12 and not folded[name.end : next_name].strip(" |\t")
    scale = pasted_scale(note.text, folded, name, len(folded) if is_paired else next_name)
    if not scale or (tabled and not _is_the_scale(folded, tabled, scale)):
        return tabled, None
    chosen = [scale.chosen] if scale.chosen and name.fits(scale.chosen) else []
    return chosen or values_after(note.text, folded, name, scale.start), scale
