"""What a mention's sentence and section say of it, and when."""

import datetime
import re

from chartsift.engine.facts.fact import Mention
from chartsift.engine.facts.knowledge import Knowledge
from chartsift.engine.records import Assertion
from chartsift.engine.terminology.concepts import Kind
from chartsift.engine.text.assertion import Reading, read_around
from chartsift.engine.text.cues import cue_list, holds_any, words_of
from chartsift.engine.text.dates import Dated

FARTHEST_DATE = 60

_NEW_ITEM = re.compile(
    r"[,;](?!\s*(?:in|on|diagnosed|dx|admitted|last|most|which|quit|stopped|but|done|treated)\b)\s*\w"
    r"|\bbut now\b|\band (?:an?|was|has|had)\b",
    re.IGNORECASE,
)
_DOSE = re.compile(r"\d\s*(?:mg|mcg|units?)\b|\b(?:takes|taking|continue|daily|bid|start|on|given)\b", re.IGNORECASE)
_GIVEN = re.compile(r"\b(?:received|given|took|treated|got|underwent|course|cycles?|was on|had)\b", re.IGNORECASE)
_WAS = re.compile(r"\b(?:was|were|had|took|used|hold|held)\b", re.IGNORECASE)
_ON = re.compile(r"\b(?:on|takes|taking) (?:(?:chronic|daily|oral|long.term|lifelong|\w+ and) )?$", re.IGNORECASE)
_WAS_ON = re.compile(
    r"\b(?:was|were|had|being|while|when|previously|formerly|once|weeks|months|bleed\w*|hemorrhage|hematoma|rash|reaction|myalgias?"
    r"|cough|angioedema)\b(?: \w+){0,3} (?:on|taking) ",
    re.IGNORECASE,
)
_OVER = re.compile(r"\b(?:past|previously|recently|admission|for \w+ (?:weeks|months))\b", re.IGNORECASE)
_PATIENT = re.compile(r"\b(?:patient|pt|himself|herself)\b(?!'s|’s)", re.IGNORECASE)
_SECTION_ASSERTIONS = {"keywords": Assertion.SET_ASIDE, "differential": Assertion.UNCERTAIN}


def reading_of(mention: Mention, knowledge: Knowledge) -> Reading:
    kind, section = mention.concept.kind, mention.section
    if section.kind in _SECTION_ASSERTIONS:
        return Reading(_SECTION_ASSERTIONS[section.kind], section.heading)
    # A heading speaks through its section, and its words are no cues.
    has_heading = section.kind and mention.sentence[0] < section.start <= mention.term[0]
    before = mention.note.text[section.start : mention.term[0]] if has_heading else mention.before
    is_habit = mention.concept in knowledge.habit_of
    reading = read_around(before, mention.name, mention.after, can_stop=is_habit or kind is Kind.DRUG)
    if kind is Kind.MEASUREMENT and mention.amounts:
        return _of_measurement(mention, reading, before)
    reading = _in_section(mention, _for_kind(mention, reading), before, is_habit)
    return (
        Reading()
        if reading.assertion is Assertion.FAMILY and mention.concept in knowledge.never_a_relative_s
        else reading
    )


def _of_measurement(mention: Mention, reading: Reading, before: str) -> Reading:
    """A number that was measured is not undone by a "no" earlier in its sentence."""
    if not mention.amounts[0].shown[-1].isdigit():
        return Reading() if reading.assertion is Assertion.SET_ASIDE else reading
    clause = words_of(re.split("[,;]", before)[-1])[-4:]
    if holds_any([*clause, reading.cue], "planned", "aims") and "at goal" not in before:
        return Reading(Assertion.PLANNED, "a goal or condition")
    return reading if reading.assertion is Assertion.FAMILY else Reading()


def _for_kind(mention: Mention, reading: Reading) -> Reading:
    """Some cues mean another thing beside a drug than beside a disease."""
    is_drug, assertion = mention.concept.kind is Kind.DRUG, reading.assertion
    is_purpose = assertion is Assertion.PLANNED and reading.cue in cue_list("planned", "purposes")
    if is_purpose if is_drug else assertion is Assertion.ALLERGY:
        return Reading()
    if is_drug and reading.past and _is_still_taken(mention):
        # In "history of atrial fibrillation on warfarin", only the disease is history.
        return reading._replace(past=False)
    if is_drug and reading.cue == "until" and not (_WAS.search(mention.before) or _is_over(mention)):
        return Reading(fresh=reading.fresh)
    if assertion is Assertion.NEGATED and mention.dated and mention.dated.since:
        # "No seizures since 2010" says that there were some.
        return Reading(Assertion.STOPPED, f"{reading.cue} since")
    return reading


def _is_still_taken(mention: Mention) -> bool:
    return bool(_ON.search(mention.before)) and not (_WAS_ON.search(mention.before) or _is_over(mention))


def _is_over(mention: Mention) -> bool:
    return bool((mention.dated and not mention.dated.since) or _OVER.search(mention.after[:FARTHEST_DATE]))


def _in_section(mention: Mention, reading: Reading, before: str, is_habit: bool) -> Reading:
    kind, (heading, section, _) = mention.concept.kind, mention.section
    if reading.assertion is Assertion.NEGATED:
        return reading
    if kind is Kind.DRUG:
        if section == "allergies" and not _DOSE.search(before + mention.after[:12]):
            return Reading(Assertion.ALLERGY, heading)
        if section == "past_medications" and not reading.cue:
            return Reading(Assertion.STOPPED, heading)
        if section in ("medications", "given_once"):
            return reading._replace(past=section == "given_once" or (reading.past and bool(_GIVEN.search(before))))
    elif section == "family" and not _PATIENT.search(before):
        return Reading(Assertion.FAMILY, heading)
    elif section == "plan" and kind is Kind.PROCEDURE and reading == Reading() and not mention.dated:
        return Reading(Assertion.PLANNED, heading)
    # A problem list holds present habits too. A past history holds old ones.
    elif section == "history" and not (is_habit and "problem" in heading):
        return reading._replace(past=True)
    return reading


def is_start_date(mention: Mention) -> bool:
    """The date beside a drug that is being taken is when it was started."""
    is_over = mention.reading.cue or mention.reading.past or _GIVEN.search(mention.before)
    return mention.concept.kind is Kind.DRUG and not is_over


def date_of(mention: Mention, dates: list[Dated], is_habit: bool) -> Dated | None:
    """The date in the term's own clause or list item: the next one, else the last, else one that opens the sentence."""
    text, (start, end) = mention.note.text, mention.term
    today = mention.note.date or datetime.date.max
    following = [dated for dated in dates if dated.start >= end and dated.earliest <= today]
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
