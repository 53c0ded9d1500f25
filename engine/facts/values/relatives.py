"""Whether a value is a relative's: the words have turned to them, and have not come back to the patient."""

import re
from functools import cache

from chartsift.engine.facts.values.statements import Statement
from chartsift.engine.facts.values.vocabulary import Cue, cues_in, first_cue
from chartsift.engine.text.wordlists import data_file, phrases

LONGEST_SCOPE = 110
IS_STATED = re.compile(r"\b(?:is|was|been|remain\w+|stayed|maintained)\b")

_SEX_OF_PRONOUN = {"he": "men", "his": "men", "she": "women", "her": "women"}
_OTHER_SEX = {"men": re.compile(r"\b(?:she|her)\b"), "women": re.compile(r"\b(?:he|his|him)\b")}
_WHOSE = re.compile(r"\b(?:his|her)\s(?:\w+\s)?\Z")
_OPENS_CLAUSE = re.compile(
    r"(?:\A|[\n.:;] *|  |\b(?:that|says|said|as|because) )"
    r"(?:(?:his|her|their|the|(?:the )?\w+'s) )?(?:late |best |\w+er )?\Z"
)
_HAS_THE_SCORE = re.compile(r"\s(?:own\s|(?:is|was|has|had)\s(?:\w+\s){0,2})?\W?")
# "She is herself unwell" adds a second person, where "she herself is" turns back to the first.
_TOO = re.compile(r"\b(?:is|was|unwell|ill|hospital) (?:her|him)self\b")
_WAS = re.compile(r"\s(?:was|had|died)\b(?![a-z\s]*\b(?:present|here|told (?:me|us)|called|concerned|worried)\b)")
_VERB_FOLLOWS = re.compile(r"[^.,;]{0,50}, (?:(?P<who>(?:for )?whom?)|died|is|was|has|had)\b")
_FAMILY_HISTORY = re.compile(r"(?:fam(?:ily)? ?h(?:x|istory)|fhx?)\b")
_GIVES_AGE = re.compile(r" ?[:(-] ?\d\d ?(?:[mf]|y/?o)\b[^.]*|, (?:aged? )?\d\d, ")
_IS_AGED = re.compile(r" (?:is|was) an? (?:healthy )?\d\d[ -]?(?:(?:year.old|y/?o) )?")
_IN_ITS_BRACKET = re.compile(r"(?:,? who [^,()]*)? \([^()]*")
_OWNS = re.compile(r" of (?:the|his|her) ")
_REST_OF_BRACKET = re.compile(r"^[^()]*\)")
_HAS = re.compile(r" (?:is|was|has|had) (?:[a-z]+ ){0,2}")
_WHO_HAS = re.compile(rf",? who{_HAS.pattern}")
_IS_AN_OBJECT = re.compile(r"\b(?:for|in|at|of|after|near)\s(?:(?:his|her|the)\s)?(?:\w+\s)?\Z")
_MOVES_ON = re.compile(r" (?:and|but) |'s (?:home|house|wedding|care)\b")
_SAME_SUBJECT = re.compile(r",\s(?:is|was|has|had)\s(?:an?\s)?\Z")
_TO_RELATIVE = re.compile(r"\s(?:(?:his|her|the|their)\s)?(?:\w+\s)?")
_NOT_THE_SUBJECT = re.compile(r"(?:\bwhose|,\san?(?:\s\w+)?)\s\Z")


def relative_meant(folded: str, statement: Statement, pronoun: Cue) -> Cue | None:
    """The relative that a pronoun stands for, going by sex, or else by a story that is being told of them."""
    if not (sex := _SEX_OF_PRONOUN.get(pronoun.entry)):
        return _introduced(folded, statement, pronoun)
    if folded.startswith(" own ", pronoun.end) and folded.endswith(" has ", 0, pronoun.start):
        return next((cue for cue in statement.cues if cue.kind == "relative" and cue.end == pronoun.start - 5), None)
    people = cues_in(folded, max(0, pronoun.start - LONGEST_SCOPE), pronoun.start, ("neutral", "whose"))
    relatives = [cue for cue in people if cue.kind == "relative" and _sexes().get(cue.entry, sex) == sex]
    if not relatives:
        return None
    relative, is_last_named = relatives[-1], relatives[-1] is people[-1]
    if is_last_named and _TOO.search(folded, pronoun.end, statement.name.start):
        return relative
    is_ill = _is_ill(folded, relative, pronoun.start)
    is_owner = _HAS_THE_SCORE.fullmatch(folded, pronoun.end, statement.name.start)
    if not (is_ill or is_owner):
        return None
    has_the_floor = is_last_named and _is_subject(folded, relative)
    if relative.entry in _sexes() and _is_patients_sex_other(folded, statement, relative, has_the_floor or is_ill):
        return relative
    if not has_the_floor:
        return None
    if folded.startswith("was", pronoun.end + 1):
        # One who "was ECOG 1 on admission" is the patient.
        return relative if _WAS.match(folded, relative.end) and "onset" not in statement.kinds else None
    # "In his eighties" owns something other than the score, and turns to no one else.
    is_in_passing = pronoun.entry in ("his", "her") and not is_owner and relative.start >= statement.sentence[0]
    return relative if is_in_passing and is_scored(folded, statement, relative) else None


def _introduced(folded: str, statement: Statement, noun: Cue) -> Cue | None:
    """An age usually brings in the patient, but not in "the donor is a 34-year-old man"."""
    relatives = (cue for cue in statement.cues if cue.kind == "relative" and cue.end < noun.start)
    return next(
        (cue for cue in relatives if _IS_AGED.fullmatch(folded, cue.end, noun.start) and _is_subject(folded, cue)), None
    )


def _is_patients_sex_other(folded: str, statement: Statement, relative: Cue, look_ahead: bool) -> bool:
    """As "his wife" shows, or else a pronoun of the other sex further on."""
    other = _OTHER_SEX[_sexes()[relative.entry]]
    if whose := _WHOSE.search(folded, max(0, relative.start - 15), relative.start):
        return bool(other.match(whose[0]))
    return look_ahead and bool(other.search(folded, relative.end, statement.sentence[1]))


def is_scored(folded: str, statement: Statement, relative: Cue) -> bool:
    """Whether a relative is the one spoken of, and not one who comes along or speaks."""
    name = statement.name.start
    if _OWNS.fullmatch(folded, statement.name.end, relative.start):
        return True
    if not 0 < name - relative.end < LONGEST_SCOPE or ";" in folded[relative.end : name]:
        return False
    between = folded[relative.end : name]
    if ", and " in between or _has_own_clause(folded, relative, statement):
        return False
    if _is_described(folded, statement, relative, between):
        return True
    if _NOT_THE_SUBJECT.search(folded, max(0, relative.start - 20), relative.start):
        return False
    starts_clause = folded.endswith((" and ", " and his ", " and her "), 0, relative.start) and _HAS.fullmatch(between)
    if starts_clause or _WHO_HAS.fullmatch(between):
        return True
    if _IS_AN_OBJECT.search(folded, max(0, relative.start - 20), relative.start) and _MOVES_ON.match(between):
        return False
    between = _REST_OF_BRACKET.sub("", between)
    is_in_clause = "," not in between or ", who" in between or bool(_SAME_SUBJECT.search(between))
    return is_in_clause and not _only_attends(folded, statement, relative)


def _is_described(folded: str, statement: Statement, relative: Cue, between: str) -> bool:
    """What is told of a relative's own health runs on past commas: "Son has lymphoma, on chemo, KPS 50"."""
    is_ill = _is_ill(folded, relative, statement.name.start)
    if (is_ill and _IN_ITS_BRACKET.fullmatch(between)) or _GIVES_AGE.fullmatch(between):
        return True
    if _FAMILY_HISTORY.match(folded, statement.sentence[0]) and not between.endswith((", ", "  ", "\n")):
        return True
    following = _VERB_FOLLOWS.match(folded, statement.values[0].end)
    if between == ", " and following and following["who"]:
        return True
    if not _is_subject(folded, relative) or _FAMILY_HISTORY.match(folded, statement.sentence[0]):
        return False
    if between.startswith(", who") and _SAME_SUBJECT.search(between):
        return True
    # In "his roommate, KPS 30, died", the score stands between the subject and its verb.
    is_inserted = between == ", " or (
        following and between.endswith(", ") and not cues_in(between, 0, len(between), ("tense",))
    )
    return bool(is_ill or is_inserted) and not _only_attends(folded, statement, relative)


def _is_subject(folded: str, relative: Cue) -> bool:
    return bool(_OPENS_CLAUSE.search(folded, max(0, relative.start - 30), relative.start))


def _is_ill(folded: str, relative: Cue, end: int) -> bool:
    return bool(first_cue("illness", folded, relative.end, end))


def _only_attends(folded: str, statement: Statement, relative: Cue) -> bool:
    return any(
        (cue.kind == "company" and _TO_RELATIVE.fullmatch(folded, cue.end, relative.start))
        or (cue.kind == "telling" and 0 < cue.start - relative.end < 12 and cue.end <= statement.name.start)
        for cue in cues_in(folded, *statement.sentence, ("company",))
    )


def _has_own_clause(folded: str, cue: Cue, statement: Statement) -> bool:
    """As in "the donor was his brother and the KPS was 90"."""
    name = statement.name
    is_joined = folded.endswith((" and ", " and the "), cue.end, name.start)
    return is_joined and bool(IS_STATED.search(folded, name.end, statement.values[0].start))


@cache
def _sexes() -> dict[str, str]:
    return {relative: sex for sex in _OTHER_SEX for relative in phrases(data_file("cues")["family"][sex])}
