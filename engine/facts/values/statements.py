"""A name with what was read for it, in its sentence."""

import re

from msgspec import Struct

from chartsift.engine.facts.values.measure import Name, Value
from chartsift.engine.facts.values.pasted import PastedScale, pasted_scale
from chartsift.engine.facts.values.prose import value_before, values_after
from chartsift.engine.facts.values.tables import tabled_values
from chartsift.engine.facts.values.vocabulary import Cue, cues_in
from chartsift.engine.records import Note
from chartsift.engine.text.sentences import sentence_around

MOST_NAMES_IN_HEADING = 3
# Most names are followed by words that lead to a number, or run on to a full stop. Neither heads a table or a scale.
_PLAINLY_PROSE = re.compile(
    r"\)?(?: [a-z]+){0,4}? (?:was|is|of|to|at|remain(?:s|ed)) \d+%?(?:[.)]|,? [a-z]|; )"
    r"| \d+%?(?:\)[.,;]? [a-z]{2}|\.?\Z)"
    r"|:? \d+%?[.,](?=\s\D{80})"
    r"|[,)]?(?>(?: [a-z(),-]++){4,30})\. [a-z]"
)


class Statement(Struct, gc=False):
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


def statement_of(
    note: Note, folded: str, name: Name, values: list[Value], scale: PastedScale | None, last: Statement | None
) -> Statement:
    """`last` is the statement before it in its sentence, if there is one."""
    end = max(name.end, values[-1].end) if values and not (scale or values[-1].tabled) else name.end
    if last and last.cues and end <= last.sentence[1]:
        sentence, cues = last.sentence, last.cues
    else:
        sentence = sentence_around(note.text, name.start, end)
        cues = cues_in(folded, *sentence) if values or not name.sure else []
    return Statement(name, values, sentence, cues, {cue.kind for cue in cues}, scale.end if scale else 0)


def _is_the_scale(folded: str, name: Name, tabled: list[Value], scale: PastedScale) -> bool:
    """Whether what looks like a row or column of undated scores is a list of the grades."""
    counts_through = len(tabled) > 4 and tabled[0].numbers[0] in (0, 4, 5, 100)
    is_worded = name.measure.is_worded(folded, scale.start, scale.last_grade)
    return bool(counts_through or is_worded or scale.chosen or scale.last_grade > max(value.end for value in tabled))


def read_values(
    note: Note, folded: str, name: Name, reached: int, later: list[int]
) -> tuple[list[Value], PastedScale | None]:
    """A name's values: from a table, a pasted scale, or the words on either side."""
    next_name = later[0] if later else len(folded)
    if not _PLAINLY_PROSE.match(folded, name.end):
        values, scale = _laid_out(note, folded, name, later, next_name)
        if values or scale:
            return values, scale
    may_be_linked = (
        folded[max(0, name.start - 6) : name.start].rstrip().endswith(("the", "on", "by", "in", "to", "for"))
    )
    if may_be_linked and (linked := value_before(folded, name, reached, linked_only=True)):
        return linked, None
    values = values_after(note.text, folded, name, next_name)
    return values or (value_before(folded, name, reached, linked_only=False) if name.sure else []), None


def _laid_out(
    note: Note, folded: str, name: Name, later: list[int], next_name: int
) -> tuple[list[Value], PastedScale | None]:
    tabled = tabled_values(note, folded, name, later)
    if tabled and tabled[0].date and tabled[-1].date:
        return tabled, None
    # Two names side by side may head one scale.
    is_paired = next_name - name.end < 12 and not folded[name.end : next_name].strip(" |\t")
    scale = pasted_scale(note, folded, name, len(folded) if is_paired else next_name)
    if not scale or (tabled and not _is_the_scale(folded, name, tabled, scale)):
        return tabled, None
    chosen = [scale.chosen] if scale.chosen and name.measure.fits(scale.chosen) else []
    return chosen or values_after(note.text, folded, name, scale.start), scale
