"""Why a score is set aside: it is not this patient's, not a fact, or not performance status at all."""

import re

from chartsift.engine.performance.mentions import Mention
from chartsift.engine.performance.names import ECOG, WHO
from chartsift.engine.performance.scales import is_unticked
from chartsift.engine.performance.values import Value, ecog_from_karnofsky
from chartsift.engine.performance.vocabulary import Cue, cues_in, first_cue, roles

UNMARKED_SCALE = "a scale with nothing marked"
NO_SCORE = "no score read"
STUDY_NAME = "a study's name"
OTHER_MEANING = "another meaning"
CRITERIA = "eligibility criteria"
GROUP = "said of a group"
OTHER_PERSON = "another person"
CONDITION = "a goal or condition"
DENIED = "denied"
LIMIT = "a limit, not a score"
DEFINITION = "the scale's definition"

LONGEST_SCOPE = 110
NEIGHBOURHOOD = 350

_STUDY = re.compile(
    r"[\s)-]*(?:[/-]\s?(?:acrin|swog|calgb|rtog)|acrin|e?[a-z]?\d{4}\b(?![/-]\d)"
    r"|e\d|ea\d|trial|study|protocol|phase|cancer research)"
)
_COMMAND = re.compile(r"[\W\d]*have\s")
_LETTER = re.compile(r"[a-z]")
_OTHER_SCALE_BEFORE = re.compile(r"[\s'()-]*(?:asa[\s)-]*)?")
_CLAUSE_END = re.compile(r"[;,]|\s-\s|\b(?:but|however|currently|today|now)\b|\band\s(?:s?he|is|has|was)\b|\)")
_NEXT_WORD = re.compile(r" ([a-z]+)")
_RELATIVE_CLAUSE = re.compile(r",?\s\(?(?:who|whose|himself|herself)\b")
_CLOSE_AFTER = re.compile(r"[\s)(,]*(?:points?\s)?")
_SHARE = re.compile(r"\s?[(:,]\s?n\s?=|\s(?:in|for)\s\d+(?:\.\d)?\s?(?:%|patients|of)|\s\(\d+\.\d\s?%")
_SPAN_OF_SCALE = re.compile(
    r"[^\d.]{0,60}?(?:\bto|through|\band|[,;])\s"
    r"(?:a\sscore\sof\s)?(?:4|5|0|100)\b%?\s(?:\(|being|is|ind|rep|mean|den|=)"
)
_LIST_ITEM = re.compile(r"(?:^|\n|[;.:]\s)\s*(?:[-*•]|\(?\w{1,2}[.)])\s*[^\n]{0,70}\Z")


def other_meaning(text: str, folded: str, mention: Mention) -> str:
    """Why a name is not that of a performance scale here, if it is not."""
    name = mention.name
    if name.scales == (ECOG,):
        if _STUDY.match(folded, name.end) and not (mention.values and mention.values[0].start > name.start):
            return STUDY_NAME
        cue = _cue(mention, "other_ecog") if text.startswith("ECoG", name.start) else None
    elif name.scales == (WHO,):
        return _other_who(folded, mention)
    elif name.scales:
        cue = None
    else:
        cue = _other_scale(folded, mention) or (None if name.sure else _cue(mention, "other_ps"))
        if not cue and not name.sure and _is_other_ps(text, folded, mention):
            return OTHER_MEANING
    return _because(OTHER_MEANING, cue) if cue else ""


def _other_who(folded: str, mention: Mention) -> str:
    name = mention.name
    written = folded[name.start : name.end]
    if name.sure or not mention.values:
        return ""
    cue = _cue(mention, "other_who")
    if cue and min(abs(cue.end - name.start), abs(cue.start - name.end)) < LONGEST_SCOPE // 2:
        return _because(OTHER_MEANING, cue)
    is_bare = not _LETTER.search(folded, name.end, mention.values[0].start + 1) and "func" not in written
    return "" if is_bare or "status" in written else OTHER_MEANING


def _other_scale(folded: str, mention: Mention) -> Cue | None:
    before = [cue for cue in mention.cues if cue.kind == "other_scale" and cue.end <= mention.name.start]
    if before and _OTHER_SCALE_BEFORE.fullmatch(folded, before[-1].end, mention.name.start):
        return before[-1]
    return None


def _is_other_ps(text: str, folded: str, mention: Mention) -> bool:
    """Short for something else, or a letter's postscript."""
    name = mention.name
    if not mention.values:
        return folded.startswith("(ps)", name.start - 1)
    value = mention.values[0]
    if value.numbers == (5,) or not (value.is_percent or text[name.start].isupper() or value.end - name.end < 9):
        return True
    following = _NEXT_WORD.match(text, value.end)
    if not following or roles().get(following[1]) in ("joint", "aside", "to", "time", "verb"):
        return False
    opens_sentence = name.start == mention.sentence[0]
    signed = first_cue("sign_off", folded, name.start - NEIGHBOURHOOD // 2, name.start)
    return opens_sentence and bool(signed or "." in text[name.start : name.end] or text[value.start].isalpha())


def why_set_aside(folded: str, mention: Mention, value: Value) -> str:
    """Why a value is not the patient's own score, if it is not."""
    if value.tabled:
        return ""
    if is_unticked(folded, mention.name):
        return UNMARKED_SCALE
    speaker = _speaker(folded, mention, value)
    is_patients = bool(speaker and speaker.kind == "patient")
    if speaker and not is_patients:
        return _because({"relative": OTHER_PERSON, "criteria": CRITERIA, "group": GROUP}[speaker.kind], speaker)
    for cue in mention.cues:
        if cue.end <= value.start:
            if cue.kind == "condition" and _reaches(folded, cue, mention, value):
                return _because(CONDITION, cue)
            if cue.kind == "negation" and _is_beside(folded, cue, mention, value):
                return _because(DENIED, cue)
        elif cue.kind in ("demanded", "retracted") and _CLOSE_AFTER.fullmatch(folded, value.end, cue.start):
            if cue.kind == "retracted":
                return _because(DENIED, cue)
            if not (is_patients and cue.entry in ("vs", "versus")) and not (
                cue.entry.startswith("v") and len(mention.values) > 1
            ):
                return _because(CRITERIA, cue)
    if _SHARE.match(folded, value.end):
        return GROUP
    if not is_patients and _SPAN_OF_SCALE.match(folded, mention.values[0].end):
        return DEFINITION
    if not is_patients and (listed := _among_criteria(folded, mention, value)):
        return listed
    return LIMIT if value.bound and not (is_patients and _settles_grade(value)) else ""


def _speaker(folded: str, mention: Mention, value: Value) -> Cue | None:
    """The nearest cue that says whose score it is."""
    for cue in reversed(mention.cues):
        if cue.end > value.start:
            continue
        if cue.kind == "patient":
            return cue
        if cue.kind == "relative" and _is_scored(folded, mention, cue):
            return cue
        if cue.kind == "criteria" and (_is_demand(value) or _reaches(folded, cue, mention, value, strictly=False)):
            return cue
        if cue.kind == "group" and _reaches(folded, cue, mention, value, strictly=False):
            return cue
    return None


def _is_scored(folded: str, mention: Mention, relative: Cue) -> bool:
    """Whether a relative is the one spoken of, and not one who comes along or speaks."""
    if mention.name.start - relative.end > LONGEST_SCOPE or ";" in folded[relative.end : mention.name.start]:
        return False
    if _RELATIVE_CLAUSE.match(folded, relative.end) and not re.search(
        r"\w, *$", folded[relative.end + 4 : mention.name.start]
    ):
        return True
    for cue in mention.cues:
        if cue.kind == "company" and re.fullmatch(
            r" (?:(?:his|her|the|their) )?(?:\w+ )?", folded[cue.end : relative.start]
        ):
            return False
        if cue.kind == "telling" and 0 < cue.start - relative.end < 12 and cue.end <= mention.name.start:
            return False
    return True


def _reaches(folded: str, cue: Cue, mention: Mention, value: Value, *, strictly: bool = True) -> bool:
    """Whether a cue and a value are in one clause. A second value of a name is past the reach of the first's cue."""
    anchor = mention.name.start if value is mention.values[0] and cue.end <= mention.name.start else value.start
    if anchor - cue.end > LONGEST_SCOPE * (0.6 if strictly else 1):
        return False
    return not _CLAUSE_END.search(folded, cue.end + 1, anchor)


def _is_beside(folded: str, cue: Cue, mention: Mention, value: Value) -> bool:
    anchor = mention.name.start if cue.end <= mention.name.start and value is mention.values[0] else value.start
    return bool(
        re.fullmatch(r" (?:(?:recorded|documented|entered|charted|listed) )?(?:as |an? )?", folded[cue.end : anchor])
    )


def _is_demand(value: Value) -> bool:
    """Whether it has a form that criteria take: a limit, or a range from the best score."""
    return bool(value.bound) or (len(value.numbers) > 1 and (0 in value.numbers or 100 in value.numbers))


def _among_criteria(folded: str, mention: Mention, value: Value) -> str:
    """A list of criteria may show its nature only in the items around."""
    wide = max(value.numbers) - min(value.numbers) > (20 if value.is_percent else 1)
    start = mention.name.start
    listed = _LIST_ITEM.search(folded, max(0, start - 80), start) if not _is_demand(value) else None
    if not (_is_demand(value) or wide or listed):
        return ""
    near = cues_in(folded, max(0, start - NEIGHBOURHOOD), value.end + NEIGHBOURHOOD)
    marks = [cue for cue in near if cue.kind == "protocol"]
    people = sum(cue.entry in ("he", "she", "his", "her", "mr", "mrs", "year old", "y o", "yo", "pt") for cue in near)
    headed = any(cue.entry in ("inclusion", "exclusion", "eligibility criteria") and cue.end < start for cue in marks)
    weight = len({cue.entry for cue in marks}) + 2 * headed + 2 * bool(wide or value.bound) - people
    weight += bool(_COMMAND.match(folded, mention.sentence[0]))
    if weight >= (2 if _is_demand(value) else 3 if headed else 4) and (marks or wide):
        return _because(CRITERIA, marks[0]) if marks else CRITERIA
    return ""


def _settles_grade(value: Value) -> bool:
    """ "At least 3" is read as "3+" is, and a Karnofsky score above 80 can only be ECOG 0."""
    number = value.numbers[0]
    if value.is_percent:
        return value.bound in "≥>" and ecog_from_karnofsky(number) == 0
    return value.bound == "≥"


def _cue(mention: Mention, kind: str) -> Cue | None:
    return next((cue for cue in mention.cues if cue.kind == kind), None)


def _because(reason: str, cue: Cue) -> str:
    return f"{reason}: {cue.entry.rstrip('*')}"
