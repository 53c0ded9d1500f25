"""Why a value is set aside: it is not this patient's, or not a fact."""

import re

from chartsift.engine.facts.values.measure import Name, Value
from chartsift.engine.facts.values.pasted import is_unchosen
from chartsift.engine.facts.values.relatives import LONGEST_SCOPE, is_scored, relative_meant
from chartsift.engine.facts.values.statements import Statement
from chartsift.engine.facts.values.vocabulary import Cue, because

UNMARKED_SCALE = "a scale with nothing marked"
CRITERIA = "eligibility criteria"
GROUP = "said of a group"
OTHER_PERSON = "another person"
CONDITION = "a goal or condition"
DENIED = "denied"

LONGEST_CONDITION = 70

_NOT_THE_PATIENT = {"relative": OTHER_PERSON, "criteria": CRITERIA, "group": GROUP}
_WHOSE_SCORE = {"patient", *_NOT_THE_PATIENT}
_MOODS = {"condition", "goal", "order", "when", "negation", "demanding", "statistic", "demanded", "retracted"}
_CLAUSE_END = re.compile(
    r"[;,)|\t]|\s-\s|\S {2,}\S|\b(?:but|current\w*|today|now|given|because|due|and\s(?:s?he|is|has|was))\b"
)
_TO_SCORE = re.compile(r"\s(?:(?:recorded|documented|entered|charted|listed)\s)?(?:(?:as|an?|of|his|her|the)\s)?[\"“]?")
_FROM_SCORE = re.compile(r"[\s)*,]*(?:points?\s)?")
_TO_RETRACTION = re.compile(r"[\s()*,\[-]*(?:(?!(?:and|but|today|now)\b)[a-z'-]+\s){0,8}")
_FIELD_BREAK = re.compile(r"[^\s:,](?: {2,}|\t| \| )(?!(?:is|was|has|had|who|with)\b)\S")
_ENDS_LABEL = re.compile(r"[^()]*\) ?:\s*")
_IS_MET = re.compile(r"\b(?:meets|met|fulfill?(?:s|ed)|satisfie[sd])\s(?:[a-z]+\s){0,2}\Z")
_COLON = re.compile(": ")
_LABELS_A_VALUE = re.compile(r"\)? ?:")


def why_set_aside(folded: str, statement: Statement, value: Value) -> tuple[Cue | None, str]:
    """The cue that says whose value it is, and the reason that it is not the patient's own, if it is not."""
    if is_unchosen(folded, statement.name, value):
        return None, UNMARKED_SCALE
    if value.tabled:
        return None, ""
    speaker = _speaker(folded, statement, value)
    if speaker and speaker.kind in _NOT_THE_PATIENT:
        return speaker, because(_NOT_THE_PATIENT[speaker.kind], speaker)
    return speaker, "" if _MOODS.isdisjoint(statement.kinds) else _by_mood(folded, statement, value)


def _speaker(folded: str, statement: Statement, value: Value) -> Cue | None:
    """The nearest cue that says whose score it is."""
    for cue in reversed(statement.cues):
        if cue.kind not in _WHOSE_SCORE or cue.end > value.start:
            continue
        if cue.start > statement.name.end and cue.kind != "relative" and _is_instruction(folded, cue, statement, value):
            continue
        if cue.kind == "patient":
            return relative_meant(folded, statement, cue) or cue
        # A heading reaches down its list of criteria.
        is_local = cue.kind == "relative" or not is_demand(value)
        if is_local and _is_elsewhere(folded, cue, statement.name):
            return None
        if (
            cue.kind == "criteria"
            and not is_demand(value)
            and _IS_MET.search(folded, max(0, cue.start - 24), cue.start)
        ):
            return None
        if cue.kind == "relative" and is_scored(folded, statement, cue):
            return cue
        if cue.kind in ("criteria", "group") and (
            value.bound or len(value.numbers) > 1 or reaches(folded, cue, _anchor(cue, statement, value), LONGEST_SCOPE)
        ):
            return cue
    return None


def _is_instruction(folded: str, cue: Cue, statement: Statement, value: Value) -> bool:
    """Whether a cue is part of a field's label: "ECOG (required for trial patients): 0"."""
    return (
        cue.start > statement.name.end
        and cue.kind != "goal"
        and bool(_ENDS_LABEL.fullmatch(folded, cue.end, value.start))
    )


def _by_mood(folded: str, statement: Statement, value: Value) -> str:
    """Supposed, demanded or denied by a cue on either side."""
    for cue in statement.cues:
        kind = cue.kind
        if cue.end > value.start:
            is_owned = folded.endswith(("his ", "her "), 0, statement.name.start) and cue.entry.startswith("would")
            is_demanded = is_demand(value) or not (
                is_owned or _FIELD_BREAK.search(folded, value.end - 1, cue.start + 1)
            )
            if kind == "demanded" and is_demanded and _FROM_SCORE.fullmatch(folded, value.end, cue.start):
                return because(CRITERIA, cue)
            if kind == "retracted" and _TO_RETRACTION.fullmatch(folded, value.end, cue.start):
                return because(DENIED, cue)
        elif _is_instruction(folded, cue, statement, value):
            continue
        elif kind == "condition" or (kind == "order" and (value.bound or len(value.numbers) > 1)):
            is_in_its_list = cue.entry.startswith("would") and is_demand(value)
            if is_in_its_list or reaches(folded, cue, _anchor(cue, statement, value), LONGEST_CONDITION):
                return because(CONDITION, cue)
        elif kind == "goal":
            anchor = _anchor(cue, statement, value)
            came_about = (story := statement.cue("story")) and story.start != cue.end + 1
            if (
                not came_about
                and " and " not in folded[cue.end : anchor]
                and reaches(folded, cue, anchor, LONGEST_CONDITION)
            ):
                return because(CONDITION, cue)
        elif kind == "when":
            if not statement.cue("story") and _TO_SCORE.fullmatch(folded, cue.end, statement.name.start):
                return because(CONDITION, cue)
        elif kind in ("negation", "retracted"):
            lead = _TO_SCORE if kind == "negation" else _COLON
            if lead.fullmatch(folded, cue.end, _anchor(cue, statement, value)):
                return because(DENIED, cue)
        elif kind == "demanding" and _TO_SCORE.fullmatch(folded, cue.end, _anchor(cue, statement, value)):
            return because(CRITERIA, cue)
        elif kind == "statistic" and _TO_SCORE.fullmatch(folded, cue.end, statement.name.start):
            return because(GROUP, cue)
    return ""


def _anchor(cue: Cue, statement: Statement, value: Value) -> int:
    """Where a score begins, seen from a cue. A name's second value begins at itself."""
    return statement.name.start if value is statement.values[0] and cue.end <= statement.name.start else value.start


def _is_elsewhere(folded: str, cue: Cue, name: Name) -> bool:
    """Whether a cue is in an earlier field of a form that runs on in one line: "Next of kin: son  ECOG: 2"."""
    is_closed = folded.startswith("  ", cue.end) or _LABELS_A_VALUE.match(folded, name.end)
    is_an_answer = is_closed and folded.endswith(": ", 0, cue.start)
    return bool(is_an_answer or _FIELD_BREAK.search(folded, cue.end - 1, name.start + 1))


def reaches(folded: str, cue: Cue, anchor: int, longest: int) -> bool:
    return anchor - cue.end <= longest and not _CLAUSE_END.search(folded, cue.end + 1, anchor + 1)


def is_demand(value: Value) -> bool:
    """Whether it has a form that criteria take: a limit, or a range from the best score."""
    return bool(value.bound) or (len(value.numbers) > 1 and (0 in value.numbers or 100 in value.numbers))
