"""Scores fill protocols, papers and plans. These are the signs that one is such, and not the patient's."""

import re

from chartsift.engine.facts.values.measure import Value
from chartsift.engine.facts.values.reasons import (
    CONDITION,
    CRITERIA,
    GROUP,
    OTHER_PERSON,
    is_demand,
    reaches,
)
from chartsift.engine.facts.values.relatives import IS_STATED, LONGEST_SCOPE
from chartsift.engine.facts.values.statements import Statement
from chartsift.engine.facts.values.vocabulary import Cue, because, cues_in, roles

LIMIT = "a limit, not a score"
DEFINITION = "the scale's definition"
NEIGHBOURHOOD = 350

_CHECKED_OFF = re.compile(r"(?:[\s:?)|-]|\.\.+)*(?:yes|no|met|not\smet|y|n)\b(?![ -]?[a-z/])")
_SHARE = re.compile(
    r"\s?[(:,]\s?n\s?=|\s(?:in|for)\s\d+(?:\.\d)?\s?(?:%|patients|of)|\s\(\d+\.\d\s?%|,\s\d[1-9]%[;)]"
    r"|\s\(range(?!,?\s0\D+(?:5|100)\b)"
)
_SHARE_BEFORE = re.compile(r"(?:%\)?|, \d+| (?:and|only) \d+)\s(?:had|were|have|are)\s(?:an?\s)?\Z")
_VERSUS = re.compile(r"\s(?:vs\.?|versus)\s[≥>]?\s?\d\S*(?![\d\s]*(?:at|on|in|last|prev|prior|before)\b)(?!\S)")
_OTHER_END_OF_SCALE = re.compile(
    r"[^\d.]{0,60}?(?:\bto|through|\band|[,;])\s"
    r"(?:a\sscore\sof\s)?(?:4|5|0|100)\b%?\s(?:\([a-z]|being|ind|rep|mean|den|=)"
)
_HEADS_ADVICE = re.compile(r"[*)]*\s?(?:[:→=]|-+>)[\s*]*[a-z]")
_SCORE_HEADING = re.compile(rf"(?:ecog|ps|karnofsky|status)[ ≥>]{{1,3}}(\d[\d%+-]*){_HEADS_ADVICE.pattern}")
_IS_GLOSS = re.compile(r"[(:;]| - ")
_LIST_ITEM = re.compile(r"(?<!\S)(?<![a-z] )(?:[-*•]|\(?\w{1,2}\)|\d\d?\.|[a-z]\.)(?:\s|$)")
_ITEM_END = re.compile(r"[^\n]{0,12}; ?\n")
_OPENS_ADVICE = re.compile(r"[\W\d]*(?:for|in)\s(?:an?\s)?")
_GOVERNED = re.compile(r"\b(?:for|in|(?P<at>at))\s(?:an?\s)?\Z")
_CASES = re.compile(r" (?:for|in|with) (?:ecog|who|k?ps|performance status)[ a-z]{0,4}\d")
_MAY_CHANGE = re.compile(
    r"\b(?:may|might|could|would|will)\s(?!(?:equate|correspond|amount|translate)\s)(?:[a-z]+\s){1,3}\Z"
)
_ANY_PATIENT = re.compile(r"\)? (?:patient|would)\b")
_ON_DECLINE = re.compile(r"\b(?:for|or|on|upon) (?:a |any )?(?:decline|deterioration|worsening|drop) to \Z")
_GRADED = re.compile(r"(?:ecog|who|ps) (\d(?:-\d)?)")
_AFTER_NUMBER = re.compile(r"\d[%*]*\s\Z")
_SET_BY = re.compile(
    r"(?<!\bon )\b(?:study|trial|protocol|nct\d+|criteria|policy|guidelines?|label|people|adults)"
    r"(?: (?!(?:s?he|his|her|patient|pt|given|with|and|but|as|today|visit|met)\b)[a-z]+){0,3} \(?\Z"
    r"|\bonly [a-z ]{2,25} (?:with|at|for|in) (?:an? )?\Z"
)
_IS_PHRASE = re.compile(r"\)?(?: of)? ?[<>≤≥=]* ?")
_WORDS_BEFORE = re.compile(r"\b(?:(?P<first>[a-z]+)\s)?(?!an?\s\Z)(?P<last>[a-z]+)\s(?P<article>an?\s)?\Z")
_VERB_NEXT = re.compile(r"\s(?:is|was|are|were|does|do|can|may|[a-z]{3,}s\s(?:an?|the|to))\b")
_IN_PRESENT = re.compile(r"\b(?:is|are|(?:can|may|should)(?:not|\snot)?\sbe)\b")
_COMMAND = re.compile(r"[\W\d]*have\s")


def doubt(folded: str, statement: Statement, value: Value, speaker: Cue | None, is_known: bool) -> str:
    """Once the note has given the patient's score, less is needed to doubt another."""
    start = statement.name.start
    if _SHARE.match(folded, value.end) or _SHARE_BEFORE.search(folded, max(0, start - 20), start):
        return GROUP
    if folded.endswith(" been ", 0, value.start) and folded.startswith("had ", statement.sentence[0]):
        return CONDITION
    if folded.endswith(("to ", "become ", "reach "), 0, start) and _MAY_CHANGE.search(
        folded, max(0, start - 40), start
    ):
        return CONDITION
    if is_known and (reason := _in_passing(folded, statement, value, speaker)):
        return reason
    if folded.startswith(" would ", value.end) and folded.endswith((" a ", " an ", " to "), 0, start):
        return CONDITION
    if reason := (not speaker and _impersonal(folded, statement, value)) or _among_criteria(folded, statement, value):
        return reason
    # Criteria ask for at least a Karnofsky score, but seldom for at least a poor grade.
    if not value.scale and folded.endswith(" at least ", statement.name.end, value.start) and value.numbers[0] > 2:
        return ""
    return LIMIT if value.bound and not (speaker and _settles_grade(folded, statement, value)) else ""


def _is_wide(value: Value) -> bool:
    """A range that no one patient has."""
    return max(value.numbers) - min(value.numbers) > (15 if value.scale else 1.5)


def _in_passing(folded: str, statement: Statement, value: Value, speaker: Cue | None) -> str:
    """A plan or a discussion speaks of scores that the patient does not have: "hold for ECOG 3"."""
    start = statement.name.start
    for cue in statement.cues:
        if cue.end > start:
            break
        if cue.kind == "cited" and not re.search(r"\b(?:we|our|present|this)\b", folded[cue.end : start]):
            return because(OTHER_PERSON, cue)
        is_supposed = cue.kind == "modal" and statement.kinds.isdisjoint(("story", "now"))
        if is_supposed and not (speaker and speaker.start > cue.start) and reaches(folded, cue, start, LONGEST_SCOPE):
            return because(CONDITION, cue)
    is_timeless = statement.kinds.isdisjoint(("story", "present_tense", "now", "later", "onset", "past"))
    if is_timeless and is_demand(value) and folded.endswith(("(", " the ", ", with "), 0, start):
        return CRITERIA
    governed = is_timeless and _GOVERNED.search(folded, max(0, start - 8), start)
    return CONDITION if governed and (not governed["at"] or "order" in statement.kinds) else ""


def _impersonal(folded: str, statement: Statement, value: Value) -> str:
    """With no patient named before it, a score may be part of a statement about the scale."""
    first = statement.values[0]
    if _VERSUS.match(folded, first.end):
        return GROUP
    if _OTHER_END_OF_SCALE.match(folded, first.end):
        return DEFINITION
    if _HEADS_ADVICE.match(folded, value.end):
        near = max(0, value.start - NEIGHBOURHOOD), value.end + NEIGHBOURHOOD
        headings = set(_SCORE_HEADING.findall(folded, *near))
        if len(headings) + any(heading.startswith("0-") for heading in headings) > 2:
            return DEFINITION
    cue = statement.cue("defining")
    if (
        cue
        and _AFTER_NUMBER.search(folded, max(0, cue.start - 4), cue.start)
        and folded[cue.end : cue.end + 1] not in ",."
    ):
        return because(DEFINITION, cue)
    if "story" not in statement.kinds and _OPENS_ADVICE.fullmatch(folded, statement.sentence[0], statement.name.start):
        return GROUP
    if (
        (cue := statement.cue("study") or statement.cue("general"))
        and not statement.cue("patient")
        and (cue.kind == "study" or not _IS_GLOSS.search(folded, value.end, cue.start))
    ):
        return because(GROUP, cue)
    if {"group", "generic"} <= statement.kinds and "patient" not in statement.kinds:
        return GROUP
    if _ANY_PATIENT.match(folded, value.end) and " would " in folded[slice(*statement.sentence)]:
        return GROUP
    if "order" in statement.kinds and _ON_DECLINE.search(folded, statement.sentence[0], statement.name.start):
        return CONDITION
    if "advice" in statement.kinds or "modal" in statement.kinds:
        graded = _GRADED.findall(folded, *statement.sentence)
        if len(set(graded)) > 2 and graded[0].startswith("0-"):
            return CONDITION
    if len(_CASES.findall(folded, *statement.sentence)) > 1 and "story" not in statement.kinds:
        return CONDITION
    if _is_a_remark(folded, statement, value):
        return because(GROUP, cue) if (cue := statement.cue("generic")) else GROUP
    if (cue := statement.cue("advice")) and _is_a_case(folded, statement, value):
        return because(CONDITION, cue)
    return CRITERIA if _is_wide(value) and is_demand(value) else ""


def _is_a_remark(folded: str, statement: Statement, value: Value) -> bool:
    """A patient's score is a field, or what is said of them. A remark has it as the subject or object of its verb."""
    name, kinds = statement.name, statement.kinds
    if kinds.isdisjoint(("generic", "present_tense", "modal")):
        return False
    is_personal = "now" in kinds or ("patient" in kinds and not is_demand(value))
    if is_personal or not _IS_PHRASE.fullmatch(folded, name.end, value.start):
        return False
    lead = _WORDS_BEFORE.search(folded, max(statement.sentence[0], name.start - 40), name.start)
    is_subject = not lead or lead["last"] == "that" or lead["article"]
    if is_subject and "generic" in kinds and _VERB_NEXT.match(folded, value.end):
        return True
    if not lead or "story" in kinds:
        return False
    if lead["last"] not in ("in", "at", "for", "to", "beyond"):
        return "generic" in kinds and is_demand(value) and lead["last"] not in roles()
    # "Stable at" and "improved to" tell of a course.
    is_course = lead["first"] in roles() and not (lead["last"] == "for" and is_demand(value))
    return "generic" in kinds or (not is_course and bool(_IN_PRESENT.search(folded, *statement.sentence)))


def _is_a_case(folded: str, statement: Statement, value: Value) -> bool:
    """As in "avoid in PS 3". "Reduce the dose for ECOG 2" is as often said of one patient."""
    start = statement.name.start
    governed = statement.kinds.isdisjoint(("story", "now", "patient")) and _GOVERNED.search(
        folded, max(0, start - 8), start
    )
    return bool(governed and (not governed[0].startswith("for") or is_demand(value)))


def _among_criteria(folded: str, statement: Statement, value: Value) -> str:
    """A list of criteria may show what it is only in the items around. Its signs are weighed against a chart's."""
    start, numbers = statement.name.start, value.numbers
    is_asked = is_demand(value)
    if is_asked and (_CHECKED_OFF.match(folded, value.end) or _COMMAND.match(folded, statement.sentence[0])):
        return CRITERIA
    first, last = statement.sentence
    if is_asked and value is statement.values[0] and _SET_BY.search(folded, max(first, start - 45), start):
        return CRITERIA
    is_listed = value is statement.values[0] and bool(_LIST_ITEM.search(folded, max(0, first - 5), first + 4))
    if not (is_asked or is_listed or len(numbers) > 1):
        return ""
    near = cues_in(folded, max(0, start - NEIGHBOURHOOD), value.end + NEIGHBOURHOOD, ("protocol",))
    signs = [cue for cue in near if cue.kind in ("protocol", "heading")]
    weight = len({cue.entry for cue in signs}) - sum(
        1 + (first <= cue.start < last or not is_asked) + 4 * (cue.entry == "year old")
        for cue in near
        if cue.kind == "chart"
    )
    weight += 2 * any(cue.kind == "heading" and cue.end < start for cue in signs) + 2 * (
        _is_wide(value) or bool(value.bound)
    )
    weight += is_listed and bool(_ITEM_END.match(folded, value.end))
    if not signs or weight + is_listed < (2 if is_asked else 3 if len(numbers) > 1 else 4):
        return ""
    return because(CRITERIA, signs[0])


def _settles_grade(folded: str, statement: Statement, value: Value) -> bool:
    """Stated of a patient, "was 1 or less" is a range with a worse end, and "is at least 3" is read as "3+" is."""
    is_had = folded.endswith(
        (" had a ", " had an ", " has a ", " has an ", " maintains a ", " maintained a "), 0, statement.name.start
    )
    if not (is_had or IS_STATED.search(folded, statement.name.end, value.start)):
        return False
    return value.bound in ("≥>" if value.scale else "≤≥")
