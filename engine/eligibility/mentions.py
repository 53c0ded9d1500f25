"""Reading around each hit: its sentence, section, assertion, date and value."""

import datetime
import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from msgspec import Struct

from chartsift.engine.eligibility.knowledge import Knowledge
from chartsift.engine.eligibility.units import in_own_unit
from chartsift.engine.records import Assertion, Note
from chartsift.engine.terminology.annotator import Hit
from chartsift.engine.terminology.concepts import Concept, Kind
from chartsift.engine.terminology.labs import Lab
from chartsift.engine.text.assertion import Reading, read_around
from chartsift.engine.text.cues import cue_list, holds_any, words_of
from chartsift.engine.text.dates import Dated, dates_in
from chartsift.engine.text.drinks import drinks_a_week
from chartsift.engine.text.measurements import level_around, values_around
from chartsift.engine.text.oncology import biomarker_result
from chartsift.engine.text.sections import Section, section_at
from chartsift.engine.text.sentences import sentence_around

FARTHEST_DATE = 60
# "Elevated" is taken to mean clearly past the limit, since laboratories draw it in different places.
CLEARLY = 1.15

_GIVES_UP = re.compile(
    (
        r"\s*(?:(?:he|she|the patient|patient|pt)\s+)?(?:has\s+(?:been\s+)?)?"
        r"(?:quit|stopped|sober|none since|last use)\b[^.\n]{0,40}"
    ),
    re.IGNORECASE,
)
_NEW_ITEM = re.compile(
    (
        r"[,;](?!\s*(?:in|on|diagnosed|dx|admitted|last|most|which|quit|stopped|but|done|treated)\b)\s*\w"
        r"|\bbut now\b|\band (?:an?|was|has|had)\b"
    ),
    re.IGNORECASE,
)
_DOSE = re.compile(r"\d\s*(?:mg|mcg|units?)\b|\b(?:takes|taking|continue|daily|bid|start|on|given)\b", re.IGNORECASE)
_GIVEN = re.compile(r"\b(?:received|given|took|treated|got|underwent|course|cycles?|was on|had)\b", re.IGNORECASE)
_PATIENT = re.compile(r"\b(?:patient|pt|himself|herself)\b(?!'s|’s)", re.IGNORECASE)
# "Drug use:" affirms nothing until an answer follows it.
_BARE_LABEL = re.compile(
    r"(?i)\s*(?:use|history|hx|status)?\s*:(?![^.;]*\b(?:yes|current\w*|positive|daily|every day"
    r"|occasional\w*|ongoing|active|heavy)\b)(?!\s*[<~]?\d+\s*(?:/|a |per |x))"
)
_SECTION_ASSERTIONS = {"keywords": Assertion.SET_ASIDE, "differential": Assertion.UNCERTAIN}


class Amount(NamedTuple):
    """A measured value in the concept's own unit. "Normal" is a range, and a number is a range of one value."""

    low: float
    high: float
    shown: str
    earlier: bool = False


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


def read_hits(note: Note, order: int, hits: Iterable[Hit], knowledge: Knowledge) -> Iterator[Mention]:
    text, sentence = note.text, (0, 0)
    dates: list[Dated] = []
    for concept, start, end in hits:
        if end > sentence[1]:
            sentence = sentence_around(text, start, end)
            dates = dates_in(text, *sentence, note.date)
        mention = Mention(note, order, concept, (start, end), sentence)
        if concept.kind is Kind.MEASUREMENT and (lab := knowledge.terminology.lab(concept)):
            mention.amounts = _amounts(mention, lab)
            if not mention.amounts:
                continue
        mention.section = section_at(text, start)
        is_habit = concept in knowledge.habit_of
        if is_habit and (sequel := _GIVES_UP.match(text, sentence[1])):
            mention.sentence = sentence[0], sequel.end()
            dates = dates_in(text, *mention.sentence, note.date)
        mention.dated = _date_of(mention, dates, is_habit) if dates else None
        mention.reading = _reading(mention, is_habit)
        if concept.kind is Kind.DRUG and mention.dated and not (mention.reading.cue or _GIVEN.search(mention.before)):
            # The date beside a drug that is being taken is when it was started.
            mention.dated = mention.dated if mention.reading.past else None
        if mention.reading.assertion is Assertion.FAMILY and concept in knowledge.never_a_relative_s:
            mention.reading = Reading()
        if concept.kind is Kind.BIOMARKER:
            mention.result = biomarker_result(mention.before, mention.after)
        elif concept in knowledge.alcohol and (drinks := _drinks(mention)) is not None:
            mention.amounts = (Amount(drinks, drinks, f"{drinks:g} drinks a week" if 0 < drinks < 1000 else ""),)
        elif is_habit and not mention.reading.cue and _BARE_LABEL.match(mention.after):
            mention.reading = Reading(Assertion.SET_ASIDE, "a heading")
        yield mention


def _reading(mention: Mention, is_habit: bool) -> Reading:
    before, after, kind, section = mention.before, mention.after, mention.concept.kind, mention.section
    if section.kind in _SECTION_ASSERTIONS:
        return Reading(_SECTION_ASSERTIONS[section.kind], section.heading)
    # The heading speaks through its section, and its words are no cues.
    if section.kind and mention.sentence[0] < section.start <= mention.term[0]:
        before = mention.note.text[section.start : mention.term[0]]
    reading = read_around(before, mention.name, after, can_stop=is_habit or kind is Kind.DRUG)
    assertion = reading.assertion
    if kind is Kind.MEASUREMENT and mention.amounts and mention.amounts[0].low == mention.amounts[0].high:
        # A number that was measured is not undone by a "no" earlier in its sentence.
        if (
            holds_any([*words_of(re.split("[,;]", before)[-1])[-4:], reading.cue], "planned", "aims")
            and "at goal" not in before
        ):
            return Reading(Assertion.PLANNED, "a goal or condition")
        return reading if assertion is Assertion.FAMILY else Reading()
    if section.kind == "family" and kind is not Kind.DRUG and not _PATIENT.search(before):
        if assertion is not Assertion.NEGATED:
            return Reading(Assertion.FAMILY, section.heading)
    elif section.kind == "allergies" and kind in (Kind.DRUG, Kind.OTHER) and not _DOSE.search(before + after[:12]):
        return reading if assertion is Assertion.NEGATED else Reading(Assertion.ALLERGY, section.heading)
    if assertion is Assertion.ALLERGY and kind is not Kind.DRUG:
        return Reading()
    if assertion is Assertion.AFFIRMED and section.kind == "past_medications" and kind is Kind.DRUG:
        return Reading(Assertion.STOPPED, section.heading)
    if assertion is Assertion.NEGATED and mention.dated and mention.dated.since:
        # "No seizures since 2010" says that there were some.
        return Reading(Assertion.STOPPED, f"{reading.cue} since")
    if kind is Kind.DRUG and assertion is Assertion.PLANNED and reading.cue in cue_list("planned", "purposes"):
        return Reading()
    if kind is Kind.DRUG and section.kind in ("medications", "given_once"):
        return reading._replace(past=section.kind == "given_once" or (reading.past and bool(_GIVEN.search(before))))
    if kind is Kind.PROCEDURE and section.kind == "plan" and not (reading.cue or reading.past or reading.fresh):
        return reading if mention.dated else Reading(Assertion.PLANNED, section.heading)
    # A problem list holds present habits too. A past history holds old ones.
    is_listed_history = (
        section.kind == "history" and kind is not Kind.DRUG and not (is_habit and "problem" in section.heading)
    )
    return reading._replace(past=True) if is_listed_history else reading


def _date_of(mention: Mention, dates: list[Dated], is_habit: bool) -> Dated | None:
    """The date in the term's own clause or list item: the next one, else the last, else one that opens the sentence."""
    text, (start, end) = mention.note.text, mention.term
    following = [dated for dated in dates if dated.start >= end]
    if following and (is_habit or mention.concept.kind is Kind.DRUG):
        # "Smoked from 1970, quit in 1990": what matters is when it ended.
        return following[-1] if is_habit else following[0]
    if following and following[0].start - end <= FARTHEST_DATE:
        between = text[end : following[0].start]
        if not _NEW_ITEM.search(between) and not (mention.amounts and re.search(r"\b(?:from|was)\b.*\d", between[6:])):
            return following[0]
    for dated in reversed([dated for dated in dates if dated.end <= start]):
        lead, between = text[mention.sentence[0] : dated.start], text[dated.end : start]
        opens = len(lead.split()) <= 2 and re.fullmatch(r"\W*(?:in|on|labs?|about|admitted|from|of|\W)*", lead.lower())
        if (opens or (len(between) <= FARTHEST_DATE and not re.search(r"[,;]|\band\b", between))) and not dated.since:
            return None if re.search(r"\b(?:now|today|currently|presents)\b", between) else dated
    return None


def _amounts(mention: Mention, lab: Lab) -> tuple[Amount, ...]:
    amounts = []
    for value in values_around(mention.before, mention.after):
        number = value.under if value.under and "diastolic" in mention.concept.name else value.number
        converted = in_own_unit(lab, number, value.unit)
        if converted is None or not lab.is_plausible(converted):
            # A unit that fits no such value was mistyped, as "10^9/L" is when its superscript is lost.
            converted = in_own_unit(lab, number, "") if converted is not None or "10" in value.unit else None
        if converted is not None and lab.is_plausible(converted):
            amounts.append(Amount(converted, converted, f"{round(converted, 2):g}", value.earlier))
    level = "" if amounts else level_around(mention.before, mention.after)
    if level == "high" and lab.normal_high is not None:
        return (Amount(lab.normal_high * CLEARLY, lab.plausible_high, level),)
    if level == "low" and lab.normal_low is not None:
        return (Amount(lab.plausible_low, lab.normal_low / CLEARLY, level),)
    if level == "normal":
        return (Amount(lab.normal_low or lab.plausible_low, lab.normal_high or lab.plausible_high, level),)
    return tuple(amounts)


def _drinks(mention: Mention) -> float | None:
    """Read from the clause about alcohol, so that "smokes heavily" beside it is not taken for drinking."""
    other_habit = r"(?i)\b(?:smok\w+|tob\w*|cig\w*|ppd|drugs?|marijuana|coffee|caffeine|soda|water|tea)\b"
    before = re.split(other_habit, mention.before)
    lead = before[0] if len(before) == 1 else re.split(r"[,;]|\band\b|$", before[-1], maxsplit=1)[-1]
    return drinks_a_week(lead + mention.name + re.split(other_habit, mention.after)[0])
