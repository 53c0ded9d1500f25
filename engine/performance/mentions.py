"""Each place where a note names a scale, with what was read for it."""

from msgspec.structs import replace

from chartsift.engine.facts.values.measure import Name
from chartsift.engine.facts.values.pasted import is_unchosen_scale
from chartsift.engine.facts.values.statements import MOST_NAMES_IN_HEADING, Statement, read_values, statement_of
from chartsift.engine.performance.grades import scales_of
from chartsift.engine.performance.names import find_names
from chartsift.engine.records import Note

LONGEST_INTRODUCTION = 90
"""How far "performance status" may stand before the name of its scale."""


def find_mentions(note: Note, folded: str) -> list[Statement]:
    names = find_names(note.text, folded)
    if len(names) > 1:
        names = [name for name in names if not is_unchosen_scale(folded, name)] or names
    mentions: list[Statement] = []
    reached = 0
    for following, name in enumerate(names, 1):
        if name.start < reached:
            continue
        later = [other.start for other in names[following : following + MOST_NAMES_IN_HEADING]]
        last = mentions[-1] if mentions and name.start < mentions[-1].sentence[1] else None
        if last and _introduces(last, name):
            name = replace(name, sure=name.sure or last.name.sure)
            if not scales_of(last.name):
                mentions.pop()
        values, scale = read_values(note, folded, name, reached, later)
        if (
            values
            and values[0].scale
            and not (scales_of(name) or name.sure or "%" in folded[values[0].start : values[0].end])
        ):
            values = []
        reached = scale.last_grade if scale else name.end
        if values and not values[-1].tabled:
            reached = max(reached, values[-1].end)
        if not (values or scale) and scales_of(name):
            if last and last.values and not scales_of(last.name):
                # In "a performance status of 1 on the ECOG scale", the second name only says which scale was meant.
                last.name = replace(last.name, measure=name.measure, sure=True)
                continue
            if not name.sure:
                continue
        mentions.append(statement_of(note, folded, name, values, scale, last))
    return mentions


def _introduces(statement: Statement, name: Name) -> bool:
    """As the first name does in "her performance status fell to ECOG 3"."""
    return not (statement.values or statement.scale_end) and name.start - statement.name.end < LONGEST_INTRODUCTION
