"""Why a score is set aside: it is not this patient's, or not a fact."""

import re

from chartsift.engine.facts.values.pasted import is_unticked
from chartsift.engine.facts.values.statements import Mention
from chartsift.engine.facts.values.vocabulary import Cue, because, cues_in, first_cue
from chartsift.engine.performance.grades import Value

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

_NOT_THE_PATIENT = {"relative": OTHER_PERSON, "criteria": CRITERIA, "asking": CRITERIA, "group": GROUP}
_MOODS = {"condition", "goal", "order", "when", "negation", "demanding", "statistic", "demanded", "retracted"}
_CLAUSE_END = re.compile(
    r"[;,)|\t]|\s-\s|\S {2,}\S|\b(?:but|current\w*|today|now|given|because|due|and\s(?:s?he|is|has|was))\b"
)
_RELATIVE_CLAUSE = re.compile(r",?\s(?:\(|\(?(?:who|whose|himself|herself)\b)(?!.*\w, *$)")
_OF_THE_OTHER_SEX = {
    "she": re.compile(r"\bhis\s(?:wife|mother|sister|daughter)\s(?:also\s)?(?:has|had|is\sunwell|herself)\b"),
    "he": re.compile(r"\bher\s(?:husband|father|brother|son)\s(?:also\s)?(?:has|had|is\sunwell|himself)\b"),
}
_SAME_SUBJECT = re.compile(r", (?:is|was|has|had) (?:an? )?\Z")
_TO_RELATIVE = re.compile(r"\s(?:(?:his|her|the|their)\s)?(?:\w+\s)?")
_NOT_THE_SUBJECT = re.compile(r"(?:\bwhose|,\san?(?:\s\w+)?)\s\Z")
_TO_SCORE = re.compile(r"\s(?:(?:recorded|documented|entered|charted|listed)\s)?(?:(?:as|an?|of|his|her|the)\s)?")
_FROM_SCORE = re.compile(r"[\s)*,]*(?:points?\s)?")
_TO_RETRACTION = re.compile(
    r"[\s()*,\[-]*(?:(?:which|that|was|above|earlier|recorded|charted|documented|entered|(?:in|on)\sthe(?:\s\w+){0,2})\s)*"
)
_CHECKED_OFF = re.compile(r"(?:[\s:?)|-]|\.\.+)*(?:yes|no|met|not\smet|y|n)\b(?![ -]?[a-z/])")
_SHARE = re.compile(
    r"\s?[(:,]\s?n\s?=|\s(?:in|for)\s\d+(?:\.\d)?\s?(?:%|patients|of)|\s\(\d+\.\d\s?%|\s\(range(?!,?\s0\D+(?:5|100)\b)"
)
_SHARE_BEFORE = re.compile(r"%\)\s(?:had|were)\s(?:an?\s)?\Z")
_VERSUS = re.compile(r"\s(?:vs\.?|versus)\s[≥>]?\s?\d\S*(?![\d\s]*(?:at|on|in|last|prev|prior|before)\b)(?!\S)")
_OTHER_END_OF_SCALE = re.compile(
    r"[^\d.]{0,60}?(?:\bto|through|\band|[,;])\s"
    r"(?:a\sscore\sof\s)?(?:4|5|0|100)\b%?\s(?:\([a-z]|being|ind|rep|mean|den|=)"
)
_HEADS_ADVICE = re.compile(r"[*)]*\s?(?:[:→=]|-+>)[\s*]*[a-z]")
_SCORE_HEADING = re.compile(rf"(?:ecog|ps|karnofsky|status)[ ≥>]{{1,3}}(\d[\d%+-]*){_HEADS_ADVICE.pattern}")
_IS_STATED = re.compile(r"\b(?:is|was|been|remain\w+|stayed|maintained)\b")
_IS_GLOSS = re.compile(r"[(:;]| - ")
_LIST_ITEM = re.compile(r"(?<!\S)(?<![a-z] )(?:[-*•]|\(?\w{1,2}\)|\d\d?\.|[a-z]\.)(?:\s|$)")
_ITEM_END = re.compile(r"[^\n]{0,12}; ?\n")
_OPENS_ADVICE = re.compile(r"[\W\d]*(?:for|in)\s(?:an?\s)?")
_GOVERNED = re.compile(r"\b(?:for|in|(?P<at>at))\s(?:an?\s)?\Z")
_AFTER_NUMBER = re.compile(r"\d[%*]*\s\Z")
_COMMAND = re.compile(r"[\W\d]*have\s")


def why_set_aside(folded: str, mention: Mention, value: Value, *, is_known: bool) -> str:
    """The reason that a value is not the patient's own score, or nothing if it is.

    `is_known` says that the note has already given the patient's score, and then less is needed to doubt another.
    """
    if value.tabled:
        return ""
    if is_unticked(folded, mention.name):
        return UNMARKED_SCALE
    speaker = _speaker(folded, mention, value)
    if speaker and speaker.kind in _NOT_THE_PATIENT:
        return because(_NOT_THE_PATIENT[speaker.kind], speaker)
    if not _MOODS.isdisjoint(mention.kinds) and (reason := _by_mood(folded, mention, value)):
        return reason
    start = mention.name.start
    if _SHARE.match(folded, value.end) or _SHARE_BEFORE.search(folded, max(0, start - 12), start):
        return GROUP
    if folded.endswith(" been ", 0, value.start) and folded.startswith("had ", mention.sentence[0]):
        return CONDITION
    if is_known and (reason := _in_passing(folded, mention, value, speaker)):
        return reason
    if folded.startswith(" would ", value.end) and folded.endswith((" a ", " an ", " to "), 0, start):
        return CONDITION
    if reason := (not speaker and _impersonal(folded, mention, value)) or _among_criteria(folded, mention, value):
        return reason
    return LIMIT if value.bound and not (speaker and _settles_grade(folded, mention, value)) else ""


def _in_passing(folded: str, mention: Mention, value: Value, speaker: Cue | None) -> str:
    """A plan or a discussion speaks of scores that the patient does not have: "hold for ECOG 3"."""
    start = mention.name.start
    for cue in mention.cues:
        if cue.end > start:
            break
        if cue.kind == "cited" and not re.search(r"\b(?:we|our|present|this)\b", folded[cue.end : start]):
            return because(OTHER_PERSON, cue)
        is_supposed = cue.kind == "modal" and mention.kinds.isdisjoint(("story", "now"))
        if is_supposed and not (speaker and speaker.start > cue.start) and _reaches(folded, cue, start, LONGEST_SCOPE):
            return because(CONDITION, cue)
    is_timeless = mention.kinds.isdisjoint(("story", "present_tense", "now", "later", "onset", "past"))
    if is_timeless and _is_demand(value) and folded.endswith(("(", " the ", ", with "), 0, start):
        return CRITERIA
    governed = is_timeless and _GOVERNED.search(folded, max(0, start - 8), start)
    return CONDITION if governed and (not governed["at"] or "order" in mention.kinds) else ""


def _impersonal(folded: str, mention: Mention, value: Value) -> str:
    """With no patient named before it, a score may be part of a statement about the scale."""
    first = mention.values[0]
    if _VERSUS.match(folded, first.end):
        return GROUP
    if _OTHER_END_OF_SCALE.match(folded, first.end):
        return DEFINITION
    if _HEADS_ADVICE.match(folded, value.end):
        near = max(0, value.start - NEIGHBOURHOOD), value.end + NEIGHBOURHOOD
        headings = set(_SCORE_HEADING.findall(folded, *near))
        if len(headings) + any(heading.startswith("0-") for heading in headings) > 2:
            return DEFINITION
    cue = mention.cue("defining")
    if (
        cue
        and _AFTER_NUMBER.search(folded, max(0, cue.start - 4), cue.start)
        and folded[cue.end : cue.end + 1] not in ",."
    ):
        return because(DEFINITION, cue)
    if "story" not in mention.kinds and _OPENS_ADVICE.fullmatch(folded, mention.sentence[0], mention.name.start):
        return GROUP
    if (
        (cue := mention.cue("study") or mention.cue("general"))
        and not mention.cue("patient")
        and (cue.kind == "study" or not _IS_GLOSS.search(folded, value.end, cue.start))
    ):
        return because(GROUP, cue)
    return CRITERIA if value.is_wide and _is_demand(value) else ""


def _speaker(folded: str, mention: Mention, value: Value) -> Cue | None:
    """The nearest cue that says whose score it is."""
    for cue in reversed(mention.cues):
        if cue.end > value.start:
            continue
        if cue.kind == "patient":
            return _relative_meant(folded, cue) or cue
        if cue.kind == "relative" and _is_scored(folded, mention, cue):
            return cue
        if cue.kind == "asking" and _is_demand(value):
            return cue
        if cue.kind in ("criteria", "group") and (
            value.bound
            or len(value.numbers) > 1
            or (
                _reaches(folded, cue, _anchor(cue, mention, value), LONGEST_SCOPE)
                and not _has_own_clause(folded, cue, mention)
            )
        ):
            return cue
    return None


def _relative_meant(folded: str, pronoun: Cue) -> Cue | None:
    """After "his wife", "she" cannot be the patient."""
    if not (other := _OF_THE_OTHER_SEX.get(pronoun.entry)):
        return None
    found = other.search(folded, max(0, pronoun.start - LONGEST_SCOPE), pronoun.start)
    return found and first_cue("relative", folded, *found.span())


def _has_own_clause(folded: str, cue: Cue, mention: Mention) -> bool:
    """As in "the donor was his brother and the KPS was 90"."""
    name = mention.name
    is_joined = folded.endswith((" and ", " and the "), cue.end, name.start)
    return is_joined and bool(_IS_STATED.search(folded, name.end, mention.values[0].start))


def _is_scored(folded: str, mention: Mention, relative: Cue) -> bool:
    """Whether a relative is the one spoken of, and not one who comes along or speaks."""
    name = mention.name.start
    if not 0 < name - relative.end < LONGEST_SCOPE or ";" in folded[relative.end : name]:
        return False
    between = folded[relative.end : name]
    if ", and " in between or _has_own_clause(folded, relative, mention):
        return False
    if _RELATIVE_CLAUSE.match(folded, relative.end, name):
        return True
    if _NOT_THE_SUBJECT.search(folded, max(0, relative.start - 20), relative.start):
        return False
    return ("," not in between or ", who" in between or bool(_SAME_SUBJECT.search(between))) and not any(
        (cue.kind == "company" and _TO_RELATIVE.fullmatch(folded, cue.end, relative.start))
        or (cue.kind == "telling" and 0 < cue.start - relative.end < 12 and cue.end <= name)
        for cue in cues_in(folded, *mention.sentence, ("company",))
    )


def _by_mood(folded: str, mention: Mention, value: Value) -> str:
    """Supposed, demanded or denied by a cue on either side."""
    for cue in mention.cues:
        kind = cue.kind
        if cue.end > value.start:
            if kind == "demanded" and _FROM_SCORE.fullmatch(folded, value.end, cue.start):
                return because(CRITERIA, cue)
            if kind == "retracted" and _TO_RETRACTION.fullmatch(folded, value.end, cue.start):
                return because(DENIED, cue)
        elif kind == "condition" or (kind == "order" and len(value.numbers) > 1):
            if _reaches(folded, cue, _anchor(cue, mention, value), LONGEST_CONDITION):
                return because(CONDITION, cue)
        elif kind == "goal":
            anchor = _anchor(cue, mention, value)
            came_about = (story := mention.cue("story")) and story.start != cue.end + 1
            if (
                not came_about
                and " and " not in folded[cue.end : anchor]
                and _reaches(folded, cue, anchor, LONGEST_CONDITION)
            ):
                return because(CONDITION, cue)
        elif kind == "when":
            if not mention.cue("story") and _TO_SCORE.fullmatch(folded, cue.end, mention.name.start):
                return because(CONDITION, cue)
        elif kind == "negation" and _TO_SCORE.fullmatch(folded, cue.end, _anchor(cue, mention, value)):
            return because(DENIED, cue)
        elif kind == "demanding" and _TO_SCORE.fullmatch(folded, cue.end, _anchor(cue, mention, value)):
            return because(CRITERIA, cue)
        elif kind == "statistic" and _TO_SCORE.fullmatch(folded, cue.end, mention.name.start):
            return because(GROUP, cue)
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
    first, last = mention.sentence
    is_listed = value is mention.values[0] and bool(_LIST_ITEM.search(folded, max(0, first - 5), first + 4))
    if not (is_demand or is_listed or len(numbers) > 1):
        return ""
    near = cues_in(folded, max(0, start - NEIGHBOURHOOD), value.end + NEIGHBOURHOOD, ("protocol",))
    signs = [cue for cue in near if cue.kind in ("protocol", "heading")]
    weight = len({cue.entry for cue in signs}) - sum(
        1 + (first <= cue.start < last or not is_demand) + 4 * (cue.entry == "year old")
        for cue in near
        if cue.kind == "chart"
    )
    weight += 2 * any(cue.kind == "heading" and cue.end < start for cue in signs) + 2 * (
        value.is_wide or bool(value.bound)
    )
    weight += is_listed and bool(_ITEM_END.match(folded, value.end))
    if not signs or weight + is_listed < (2 if is_demand else 3 if len(numbers) > 1 else 4):
        return ""
    return because(CRITERIA, signs[0])


def _settles_grade(folded: str, mention: Mention, value: Value) -> bool:
    """Stated of a patient, "was 1 or less" is a range with a worse end, and "is at least 3" is read as "3+" is."""
    is_had = folded.endswith(
        (" had a ", " had an ", " has a ", " has an ", " maintains a ", " maintained a "), 0, mention.name.start
    )
    if not (is_had or _IS_STATED.search(folded, mention.name.end, value.start)):
        return False
    return value.bound in ("≥>" if value.is_percent else "≤≥")
