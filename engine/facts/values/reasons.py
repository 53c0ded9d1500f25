"""Why a value is set aside: it is not this patient's, or not a fact."""

import re

from chartsift.engine.facts.values.measure import Name, Value
from chartsift.engine.facts.values.pasted import is_unchosen
from chartsift.engine.facts.values.statements import Statement
from chartsift.engine.facts.values.vocabulary import Cue, because, cues_in, first_cue

UNMARKED_SCALE = "a scale with nothing marked"
CRITERIA = "eligibility criteria"
GROUP = "said of a group"
OTHER_PERSON = "another person"
CONDITION = "a goal or condition"
DENIED = "denied"

LONGEST_SCOPE = 110
LONGEST_CONDITION = 70

_NOT_THE_PATIENT = {"relative": OTHER_PERSON, "criteria": CRITERIA, "group": GROUP}
_WHOSE_SCORE = {"patient", *_NOT_THE_PATIENT}
_MOODS = {"condition", "goal", "order", "when", "negation", "demanding", "statistic", "demanded", "retracted"}
_CLAUSE_END = re.compile(
    r"[;,)|\t]|\s-\s|\S {2,}\S|\b(?:but|current\w*|today|now|given|because|due|and\s(?:s?he|is|has|was))\b"
)
_WHOSE = r"\b(his|her)\s(?:late\s|own\s|\w+er\s)?"
_WOMEN = re.compile(rf"{_WHOSE}(?:wife|mother|mum|sister|daughter|aunt|grandmother)\b")
_MEN = re.compile(rf"{_WHOSE}(?:husband|father|dad|brother|son|uncle|grandfather)\b")
_TELLS_OF_THEM = re.compile(
    r"\s(?:was|had|died)\s(?![a-z ]*\b(?:present|here|told|called|concerned|worried)\b)[a-z\s]*\b(?:because|when)\s"
)
_HAS_THE_SCORE = re.compile(r"\s(?:own\s|(?:is|was|has|had)\s(?:\w+\s){0,2})?\W?")
_DESCRIBES_RELATIVE = re.compile(r"[^.,;]{0,50}, (?:for )?whom?\b")
_FAMILY_HISTORY = re.compile(r"(?:fam(?:ily)? ?h(?:x|istory)|fhx?)\b")
_GIVES_PARTICULARS = re.compile(r" ?[:(-] ?(?:deceased|died|\d\d ?(?:[mf]|y/?o))\b[^.]*")
_OWNS = re.compile(r" of (?:the|his|her) ")
_REST_OF_BRACKET = re.compile(r"^[^()]*\)")
_WHO_HAS = re.compile(r",? who (?:is|was|has|had) (?:[a-z]+ ){0,2}")
_IS_AN_OBJECT = re.compile(r"\b(?:for|in|at|of|after|near)\s(?:(?:his|her|the)\s)?(?:\w+\s)?\Z")
_MOVES_ON = re.compile(r" (?:and|but) |'s (?:home|house|wedding|care)\b")
_SAME_SUBJECT = re.compile(r", (?:is|was|has|had) (?:an? )?\Z")
_TO_RELATIVE = re.compile(r"\s(?:(?:his|her|the|their)\s)?(?:\w+\s)?")
_NOT_THE_SUBJECT = re.compile(r"(?:\bwhose|,\san?(?:\s\w+)?)\s\Z")
_TO_SCORE = re.compile(r"\s(?:(?:recorded|documented|entered|charted|listed)\s)?(?:(?:as|an?|of|his|her|the)\s)?[\"“]?")
_FROM_SCORE = re.compile(r"[\s)*,]*(?:points?\s)?")
_TO_RETRACTION = re.compile(
    r"[\s()*,\[-]*(?:(?:which|that|was|above|earlier|recorded|charted|documented|entered|(?:in|on)\sthe(?:\s\w+){0,2})\s)*"
)
_FIELD_BREAK = re.compile(r"[^\s:,](?: {2,}|\t| \| )(?!(?:is|was|has|had|who|with)\b)\S")
_ENDS_LABEL = re.compile(r"[^()]*\) ?:\s*")
_IS_MET = re.compile(r"\b(?:meets|met|fulfill?(?:s|ed)|satisfie[sd])\s(?:[a-z]+\s){0,2}\Z")
_LABELS_A_VALUE = re.compile(r"\)? ?:")
IS_STATED = re.compile(r"\b(?:is|was|been|remain\w+|stayed|maintained)\b")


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
            return _relative_meant(folded, statement, cue) or cue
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
        if cue.kind == "relative" and _is_scored(folded, statement, cue):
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


def _relative_meant(folded: str, statement: Statement, pronoun: Cue) -> Cue | None:
    """After "his wife", "she" cannot be the patient, and nor can "her own"."""
    if "relative" not in statement.kinds and pronoun.entry not in ("he", "she"):
        return None
    if folded.startswith(" own ", pronoun.end) and folded.endswith(" has ", 0, pronoun.start):
        return next((cue for cue in statement.cues if cue.kind == "relative" and cue.end == pronoun.start - 5), None)
    if not _HAS_THE_SCORE.fullmatch(folded, pronoun.end, statement.name.start):
        return None
    before = max(0, pronoun.start - LONGEST_SCOPE), pronoun.start
    for relatives, pronouns, other in ((_WOMEN, ("she", "her"), "his"), (_MEN, ("he", "his"), "her")):
        for found in relatives.finditer(folded, *before) if pronoun.entry in pronouns else ():
            if found[1] == other or _TELLS_OF_THEM.fullmatch(folded, found.end(), pronoun.start):
                return first_cue("relative", folded, *found.span())
    return None


def _has_own_clause(folded: str, cue: Cue, statement: Statement) -> bool:
    """As in "the donor was his brother and the KPS was 90"."""
    name = statement.name
    is_joined = folded.endswith((" and ", " and the "), cue.end, name.start)
    return is_joined and bool(IS_STATED.search(folded, name.end, statement.values[0].start))


def _is_scored(folded: str, statement: Statement, relative: Cue) -> bool:
    """Whether a relative is the one spoken of, and not one who comes along or speaks."""
    name = statement.name.start
    if _OWNS.fullmatch(folded, statement.name.end, relative.start):
        return True
    if not 0 < name - relative.end < LONGEST_SCOPE or ";" in folded[relative.end : name]:
        return False
    between = folded[relative.end : name]
    if ", and " in between or _has_own_clause(folded, relative, statement):
        return False
    is_described = between == ", " and _DESCRIBES_RELATIVE.match(folded, statement.values[0].end)
    is_listed = _FAMILY_HISTORY.match(folded, statement.sentence[0]) and not between.endswith((", ", "  ", "\n"))
    if is_described or is_listed or _GIVES_PARTICULARS.fullmatch(between):
        return True
    if _NOT_THE_SUBJECT.search(folded, max(0, relative.start - 20), relative.start):
        return False
    if _WHO_HAS.fullmatch(between):
        return True
    if _IS_AN_OBJECT.search(folded, max(0, relative.start - 20), relative.start) and _MOVES_ON.match(between):
        return False
    between = _REST_OF_BRACKET.sub("", between)
    return ("," not in between or ", who" in between or bool(_SAME_SUBJECT.search(between))) and not any(
        (cue.kind == "company" and _TO_RELATIVE.fullmatch(folded, cue.end, relative.start))
        or (cue.kind == "telling" and 0 < cue.start - relative.end < 12 and cue.end <= name)
        for cue in cues_in(folded, *statement.sentence, ("company",))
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
        elif kind == "negation" and _TO_SCORE.fullmatch(folded, cue.end, _anchor(cue, statement, value)):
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
