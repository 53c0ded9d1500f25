"""The Facts that a note's terms give: each with its sentence, section, assertion and date."""

import re
from collections.abc import Iterable, Iterator

from chartsift.engine.facts.context import context_of
from chartsift.engine.facts.course_words import drugs_named
from chartsift.engine.facts.courses import read_course
from chartsift.engine.facts.devices import device_context
from chartsift.engine.facts.drinks import HEAVY, LIGHT, drinks_a_week
from chartsift.engine.facts.events import date_elsewhere, date_event
from chartsift.engine.facts.fact import Amount, Fact
from chartsift.engine.facts.infections import cured_context, serology_context
from chartsift.engine.facts.knowledge import Knowledge
from chartsift.engine.records import Assertion, Note
from chartsift.engine.terminology.annotator import Hit
from chartsift.engine.terminology.concepts import Kind
from chartsift.engine.text.assertion import Context
from chartsift.engine.text.dates import dates_in
from chartsift.engine.text.sections import section_at
from chartsift.engine.text.sentences import sentence_around
from chartsift.engine.text.spacing import fold

# These carry a statement on into the next sentence or line: "She smoked. She quit in 1990."
_GIVES_UP = re.compile(
    r"\s*\(?(?:(?:he|she|the patient|patient|pt)\s+)?(?:has\s+(?:been\s+)?)?"
    r"(?:quit|gave up|stopped|not taking|sober|none since|last use|status: ?(?:inactive|discontinued|stopped))"
    r"\b(?: (?:taking|using|the|his|her)\b)* ?(?P<rest>[^.\n]{0,40})",
    re.IGNORECASE,
)
_OTHER_HABIT = re.compile(r"(?i)\b(?:smok\w+|tob\w*|cig\w*|ppd|drugs?|marijuana|coffee|caffeine|soda|water|tea)\b")
# "Drug use:" affirms nothing until an answer follows it.
_BARE_LABEL = re.compile(
    r"(?i)\s*(?:use|history|hx|status)?\s*:(?![^.;]*\b(?:yes|current\w*|positive|daily|every day"
    r"|occasional\w*|ongoing|active|heavy)\b)(?!\s*[<~]?\d+\s*(?:/|a |per |x))"
)


def mentioned_facts(note: Note, order: int, hits: Iterable[Hit], knowledge: Knowledge) -> Iterator[Fact]:
    text, sentence = note.text, (0, 0)
    for concept, start, end in hits:
        if end > sentence[1] or start < sentence[0]:
            sentence = sentence_around(text, start, end)
        fact = Fact(note, order, concept, (start, end), sentence)
        is_habit = concept in knowledge.habit_of
        sequel = _GIVES_UP.match(text, sentence[1]) if is_habit or concept.kind is Kind.DRUG else None
        if sequel and not _is_of_another_drug(fact, sequel.span("rest"), knowledge):
            fact.sentence = sentence[0], sequel.end()
        fact.section = section_at(text, start)
        if dates := dates_in(text, *fact.sentence, note.date):
            fact.dated = date_event(fact, dates, is_habit=is_habit)
        fact.context = context_of(fact, knowledge)
        if not (fact.dated or is_habit) and fact.context.assertion in (Assertion.AFFIRMED, Assertion.STOPPED):
            fact.dated = date_elsewhere(fact)
        if fact.context.assertion is Assertion.PLANNED and fact.dated and fact.dated.relative:
            # "Booked for 3/26" is not last year's March.
            fact.dated = None
        is_kept_up = concept.kind is Kind.PROCEDURE and concept in knowledge.present
        if concept.kind is Kind.DRUG or concept in knowledge.cancer_therapies or is_kept_up:
            read_course(fact, knowledge)
        elif concept in knowledge.curable and fact.is_affirmed:
            fact.context = cured_context(fact)
        elif concept in knowledge.devices and fact.is_affirmed:
            fact.context = device_context(fact)
        if concept in knowledge.by_serology:
            fact.context = serology_context(fact)
        if concept in knowledge.alcohol and (drinks := _drinks_of(fact)) is not None:
            fact.amount = Amount(drinks, drinks, f"{drinks:g} drinks a week" if LIGHT < drinks < HEAVY else "")
        elif is_habit and not fact.context.cue and _BARE_LABEL.match(fact.after):
            fact.context = Context(Assertion.SET_ASIDE, "a heading")
        yield fact


def _is_of_another_drug(fact: Fact, given_up: tuple[int, int], knowledge: Knowledge) -> bool:
    named = drugs_named(fold(fact.note.text), *given_up, knowledge)
    return any(start == given_up[0] and not knowledge.are_related(drug, fact.concept) for start, _, drug in named)


def _drinks_of(fact: Fact) -> float | None:
    """Read from the clause about alcohol, so that "smokes heavily" beside it is not taken for drinking."""
    before = _OTHER_HABIT.split(fact.before)
    lead = before[0] if len(before) == 1 else re.split(r"[,;]|\band\b|$", before[-1], maxsplit=1)[-1]
    return drinks_a_week(lead + fact.name + _OTHER_HABIT.split(fact.after)[0])
