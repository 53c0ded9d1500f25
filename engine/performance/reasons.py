"""Why a score is set aside: it is not this patient's, or not a fact."""

import re

from chartsift.engine.performance.mentions import Mention
from chartsift.engine.performance.scales import is_unticked
from chartsift.engine.performance.values import Value, ecog_from_karnofsky
from chartsift.engine.performance.vocabulary import Cue, because, cues_in

UNMARKED_SCALE = "a scale with nothing marked"
CRITERIA = "eligibility criteria"
GROUP = "said of a group"
OTHER_PERSON = "another person"
CONDITION = "a goal or condition"
DENIED = "denied"
LIMIT = "a limit, not a score"
DEFINITION = "the scale's definition"

LONGEST_SCOPE = 110
LONGEST_CONDITION = 70
NEIGHBOURHOOD = 350

_NOT_THE_PATIENT = {"relative": OTHER_PERSON, "criteria": CRITERIA, "group": GROUP}
_CLAUSE_END = re.compile(
    r"[;,)|\t]|\s-\s|\S {2,}\S|\b(?:but|current\w*|today|now|given|because|due|and\s(?:s?he|is|has|was))\b"
)
_RELATIVE_CLAUSE = re.compile(r",?\s(?:\(|\(?(?:who|whose|himself|herself)\b)(?!.*\w, *$)")
_TO_RELATIVE = re.compile(r" (?:(?:his|her|the|their) )?(?:\w+ )?")
_TO_SCORE = re.compile(r" (?:(?:recorded|documented|entered|charted|listed) )?(?:as |an? |of )?")
_FROM_SCORE = re.compile(r"[\s)(,]*(?:points?\s)?")
_CHECKED_OFF = re.compile(r"[\s:?)|.-]*(?:yes|no|met|not\smet|y|n)\b(?![ -]?[a-z/])")
_SHARE = re.compile(r"\s?[(:,]\s?n\s?=|\s(?:in|for)\s\d+(?:\.\d)?\s?(?:%|patients|of)|\s\(\d+\.\d\s?%")
_VERSUS = re.compile(r"\s(?:vs\.?|versus)\s[≥>]?\s?\d\S*(?![\d\s]*(?:at|on|in|last|prev|prior|before)\b)(?!\S)")
_OTHER_END_OF_SCALE = re.compile(
    r"[^\d.]{0,60}?(?:\bto|through|\band|[,;])\s(?:a\sscore\sof\s)?(?:4|5|0|100)\b%?\s(?:\([a-z]|being|ind|rep|mean|den|=)"
)
_LIST_ITEM = re.compile(r"(?:^|\n|[;.:]\s)\s*(?:[-*•]|\(?\w{1,2}[.)])[^\n]{0,70}\Z")
_COMMAND = re.compile(r"[\W\d]*have\s")


def why_set_aside(folded: str, mention: Mention, value: Value) -> str:
    """The reason that a value is not the patient's own score, or nothing if it is."""
    if value.tabled:
        return ""
    if is_unticked(folded, mention.name):
        return UNMARKED_SCALE
    speaker = _speaker(folded, mention, value)
    if speaker and speaker.kind in _NOT_THE_PATIENT:
        return because(_NOT_THE_PATIENT[speaker.kind], speaker)
    if reason := _by_mood(folded, mention, value):
        return reason
    first = mention.values[0]
    if _SHARE.match(folded, value.end) or (not speaker and _VERSUS.match(folded, first.end)):
        return GROUP
    if not speaker and folded.startswith((" would ", " will ", " should "), value.end):
        return CONDITION
    if not speaker and _OTHER_END_OF_SCALE.match(folded, first.end):
        return DEFINITION
    if reason := _among_criteria(folded, mention, value):
        return reason
    return LIMIT if value.bound and not (speaker and _settles_grade(value)) else ""


def _speaker(folded: str, mention: Mention, value: Value) -> Cue | None:
    """The nearest cue that says whose score it is."""
    for cue in reversed(mention.cues):
        if cue.end > value.start:
            continue
        if cue.kind == "patient" or (cue.kind == "relative" and _is_scored(folded, mention, cue)):
            return cue
        if cue.kind in ("criteria", "group") and (
            _is_demand(value) or _reaches(folded, cue, _anchor(cue, mention, value), LONGEST_SCOPE)
        ):
            return cue
    return None


def _is_scored(folded: str, mention: Mention, relative: Cue) -> bool:
    """Whether a relative is the one spoken of, and not one who comes along or speaks."""
    name = mention.name.start
    if not 0 < name - relative.end < LONGEST_SCOPE or ";" in folded[relative.end : name]:
        return False
    if _RELATIVE_CLAUSE.match(folded, relative.end, name):
        return True
    return "," not in folded[relative.end : name] and not any(
        (cue.kind == "company" and _TO_RELATIVE.fullmatch(folded, cue.end, relative.start))
        or (cue.kind == "telling" and 0 < cue.start - relative.end < 12 and cue.end <= name)
        for cue in mention.cues
    )


def _by_mood(folded: str, mention: Mention, value: Value) -> str:
    """Supposed, demanded or denied by a cue on either side."""
    for cue in mention.cues:
        kind = cue.kind
        if cue.end > value.start:
            if kind in ("demanded", "retracted") and _FROM_SCORE.fullmatch(folded, value.end, cue.start):
                return because(CRITERIA if kind == "demanded" else DENIED, cue)
        elif kind == "condition" or (kind == "order" and len(value.numbers) > 1):
            if _reaches(folded, cue, _anchor(cue, mention, value), LONGEST_CONDITION):
                return because(CONDITION, cue)
        elif kind in ("negation", "demanding") and _TO_SCORE.fullmatch(folded, cue.end, _anchor(cue, mention, value)):
            return because(DENIED if kind == "negation" else CRITERIA, cue)
    return ""


def _anchor(cue: Cue, mention: Mention, value: Value) -> int:
    """Where a score begins, seen from a cue. A name's second value begins at itself."""
    return mention.name.start if value is mention.values[0] and cue.end <= mention.name.start else value.start


def _reaches(folded: str, cue: Cue, anchor: int, longest: int) -> bool:
    return anchor - cue.end <= longest and not _CLAUSE_END.search(folded, cue.end + 1, anchor + 1)


def _is_demand(value: Value) -> bool:
    """Whether it has a form that criteria take: a limit, or a range from the best score."""
    return bool(value.bound) or (len(value.numbers) > 1 and (0 in value.numbers or 100 in value.numbers))


def _among_criteria(folded: str, mention: Mention, value: Value) -> str:
    """A list of criteria may show what it is only in the items around. Its signs are weighed against a chart's."""
    start, numbers = mention.name.start, value.numbers
    is_demand = _is_demand(value)
    if is_demand and (_CHECKED_OFF.match(folded, value.end) or _COMMAND.match(folded, mention.sentence[0])):
        return CRITERIA
    is_listed = value is mention.values[0] and bool(_LIST_ITEM.search(folded, max(0, start - 80), start))
    if not (is_demand or is_listed or len(numbers) > 1):
        return ""
    near = cues_in(folded, max(0, start - NEIGHBOURHOOD), value.end + NEIGHBOURHOOD)
    signs = [cue for cue in near if cue.kind in ("protocol", "heading")]
    is_wide = max(numbers) - min(numbers) > (20 if value.is_percent else 1)
    weight = len({cue.entry for cue in signs}) - sum(cue.kind == "chart" for cue in near + mention.cues)
    weight += 2 * any(cue.kind == "heading" and cue.end < start for cue in signs) + 2 * (is_wide or bool(value.bound))
    if not (signs or is_wide) or weight + is_listed < (2 if is_demand else 3 if len(numbers) > 1 else 4):
        return ""
    return because(CRITERIA, signs[0]) if signs else CRITERIA


def _settles_grade(value: Value) -> bool:
    """A floor such as "at least 3" is read as "3+" is, and a Karnofsky score above 90 can only be ECOG 0."""
    if value.is_percent:
        return value.bound in "≥>" and ecog_from_karnofsky(value.numbers[0]) == 0
    return value.bound == "≥"
