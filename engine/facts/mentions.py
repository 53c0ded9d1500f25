"""Reading around each hit: its sentence, section, assertion, date and value."""

import re
from collections.abc import Iterable, Iterator

from msgspec.structs import replace

from chartsift.engine.eligibility.mention_values import amounts_in, amounts_of, drinks_of
from chartsift.engine.facts.context import date_of, is_start_date, reading_of
from chartsift.engine.facts.drinks import HEAVY, LIGHT
from chartsift.engine.facts.fact import Amount, Mention
from chartsift.engine.facts.knowledge import Knowledge
from chartsift.engine.facts.oncology import biomarker_result
from chartsift.engine.records import Assertion, Note
from chartsift.engine.terminology.annotator import Hit
from chartsift.engine.terminology.concepts import Kind
from chartsift.engine.terminology.labs import Lab
from chartsift.engine.text.assertion import Reading
from chartsift.engine.text.dates import Dated, dates_in
from chartsift.engine.text.measurements import values_around
from chartsift.engine.text.sections import section_at
from chartsift.engine.text.sentences import sentence_around
from chartsift.engine.text.tables import cells_under, rows_above

# These carry a statement on into the next sentence or line: "She smoked. She quit in 1990."
_GIVES_UP = re.compile(
    r"\s*\(?(?:(?:he|she|the patient|patient|pt)\s+)?(?:has\s+(?:been\s+)?)?"
    r"(?:quit|stopped|not taking|sober|none since|last use)\b[^.\n]{0,40}",
    re.IGNORECASE,
)
_ROWS_BELOW = re.compile(r"(?:[ \t]*\r?\n[ \t]*\d[\d/-]{5,9}[ \t]+\d[^\n\r]{0,30}){1,6}")
# "Drug use:" affirms nothing until an answer follows it.
_BARE_LABEL = re.compile(
    r"(?i)\s*(?:use|history|hx|status)?\s*:(?![^.;]*\b(?:yes|current\w*|positive|daily|every day"
    r"|occasional\w*|ongoing|active|heavy)\b)(?!\s*[<~]?\d+\s*(?:/|a |per |x))"
)


def read_hits(note: Note, order: int, hits: Iterable[Hit], knowledge: Knowledge) -> Iterator[Mention]:
    text, sentence = note.text, (0, 0)
    dates_by_sentence: dict[tuple[int, int], list[Dated]] = {}
    for concept, start, end in hits:
        if end > sentence[1]:
            sentence = sentence_around(text, start, end)
        mention = Mention(note, order, concept, (start, end), sentence)
        is_habit = concept in knowledge.habit_of
        if concept.kind is Kind.MEASUREMENT and (lab := knowledge.terminology.lab(concept)):
            if column := list(_column(mention, lab)):
                yield from column
                continue
            if not re.search(r"\d", mention.after):
                _extend(mention, _ROWS_BELOW)
            mention.amounts = amounts_of(mention, lab)
            if not mention.amounts:
                continue
            if len(mention.amounts) > 1 and (row := _row(mention)):
                yield from row
                continue
        elif is_habit or concept.kind is Kind.DRUG:
            _extend(mention, _GIVES_UP)
        mention.section = section_at(text, start)
        if mention.sentence not in dates_by_sentence:
            dates_by_sentence[mention.sentence] = dates_in(text, *mention.sentence, note.date)
        if dates := dates_by_sentence[mention.sentence]:
            mention.dated = date_of(mention, dates, is_habit)
        mention.reading = reading_of(mention, knowledge)
        if mention.dated and is_start_date(mention):
            mention.dated = None
        if concept.kind is Kind.BIOMARKER:
            mention.result = biomarker_result(mention.before, mention.name, mention.after)
        elif concept in knowledge.alcohol and (drinks := drinks_of(mention)) is not None:
            mention.amounts = (Amount(drinks, drinks, f"{drinks:g} drinks a week" if LIGHT < drinks < HEAVY else ""),)
        elif is_habit and not mention.reading.cue and _BARE_LABEL.match(mention.after):
            mention.reading = Reading(Assertion.SET_ASIDE, "a heading")
        yield mention


def _column(name: Mention, lab: Lab) -> Iterator[Mention]:
    """A mention for each value under a test's name, with its row's date."""
    note = name.note
    for cell in cells_under(note.text, name.term[0]):
        if amounts := amounts_in(values_around("", cell.text), lab):
            dated = next(iter(dates_in(note.text, *cell.row, note.date)), None)
            yield replace(name, sentence=(name.sentence[0], cell.row[1]), dated=dated, amounts=amounts)


def _row(name: Mention) -> list[Mention]:
    """A mention for each value beside a test's name, if there is a date over each."""
    note = name.note
    for span in rows_above(note.text, name.term[0]):
        if len(dates := dates_in(note.text, *span, note.date)) == len(name.amounts):
            return [replace(name, dated=d, amounts=(a,)) for d, a in zip(dates, name.amounts, strict=True)]
    return []


def _extend(mention: Mention, sequel: re.Pattern[str]) -> None:
    if match := sequel.match(mention.note.text, mention.sentence[1]):
        mention.sentence = mention.sentence[0], match.end()
