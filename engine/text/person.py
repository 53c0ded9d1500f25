"""Age and sex, as a note states them."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from chartsift.engine.records import Sex
from chartsift.engine.text.cues import cue_list
from chartsift.engine.text.numbers import COUNT, count_of

# A note introduces its patient early.
OPENING = 4000

_FEMALE, _MALE = r"female|woman|lady|girl|f", r"male|man|gentleman|boy|m"
_AGE = re.compile(
    rf"(?<![\w./-])(?:(?P<count>{COUNT})(?:[\s-]*(?:(?:and[\s-])?(?:\d\d?/\d\d?|½)|and[\s-]a[\s-]half))?[\s-]*"
    r"(?:y(?:ears?|rs?)?[\s,-]*(?:and\s)?\d\d?[\s-]*m(?:onths?|os?)?[\s-]*old|"
    r"(?:(?P<unit>year|yr|month|mo|week|wk|day)s?[\s-]*(?:old|of\s+age)|y\.?/?\s?o\b\.?|yo(?=[mf]\b)|y(?:ear|r)?\b(?=\s*(?:[mf]|male|female)\b)))"
    r"|age[d:]?\s*:\s*(?P<labelled>\d{1,3})\b(?!\s*(?:mo|week|day))|(?:man|woman|male|female|patient),?\s+aged\s+(?P<aged>\d{1,3})\b)"
)
_AGE_WORD = re.compile(r"old|age(?<![a-z]{4})|y(?<![a-z]y)(?:\b|o[mf]?\b|(?:ear|r) (?=[mf]))")
_TERSE = re.compile(
    r"(?:^|(?<=[\n:.])|(?<=[:.] )|(?<= a )|(?<=  ))(?P<count>[1-9]\d) ?(?P<sex>[MF])\b(?! ?(?i:foley|cath|sheath))"
)
_NUMBER_AND_SEX = re.compile(r"[MF]\b(?:(?<=\d.)|(?<=\d .))")
_SEX_AFTER = re.compile(rf"(?:[\s,-]*[\w/-]+){{0,4}}?[\s,-]*\b(?:(?P<female>{_FEMALE})|{_MALE})\b|(?P<f>f)\b|m\b")
_SEX_LABEL = re.compile(rf"\b(?:sex|gender)\s*:\s*(?:(?P<female>{_FEMALE})|{_MALE})\b")
_TITLE = re.compile(r"\s*(?:(?P<female>mrs|ms|miss)|mr)\.? [a-z]+(?:,| is a)")
_PRONOUN = re.compile(r"\b(?:(?P<female>she|her|mrs|ms)|he|his|him|mr)\b")
_IS_A = r"(?:patient is an?|this is an?|this) (?:[\w-]+,? ){0,3}?"
_STAGES_OF_LIFE = {
    re.compile(rf"{_IS_A}(?:newborn|neonate|infant|baby)\b|well[- ]baby|day of life|\d\d[- ]weeker"): (0, 1),
    re.compile(rf"{_IS_A}(?:toddler|child|boy|girl|adolescent|teenager)\b|well[- ]child"): (0, 17),
    re.compile(r"\b(?:s?he|patient) is (?:an? \w+[- ]grader|in (?:the )?(?:\w+ grade|kindergarten))\b"): (4, 17),
    re.compile(r"general(?: appearance)?:[^.:]{0,50}(?<!her )(?<!his )\b(?:toddler|infant|newborn|baby|child)\b"): (
        0,
        17,
    ),
    re.compile(r"patient (?:is|was) an? (?:(?!of |with )[\w.-]+,? ){0,5}(?:infant|baby|neonate),? born"): (0, 1),
    re.compile(r"the child (?:is|was|has|had)\b(?=[\s\S]*the child\b)"): (0, 17),
}
# A note with none of these is spared the patterns above.
_YOUTH = (
    *("newborn", "neonate", "infant", "baby", "toddler", "child", "boy", "girl", "adolescent", "teenager"),
    *("day of life", "weeker", "grade", "kindergarten"),
)
_IN_YEARS = {"y": 1, "m": 1 / 12, "w": 7 / 365.25, "d": 1 / 365.25}
_SOMEONE_ELSE = frozenset({"his", "her", "their", "has", "have", "at", "when", "was", "since", "until", "than", "and"})
_BORN_TO = re.compile(r"\b(?:born|delivered) to (?:an? )?\Z")
_THINGS = frozenset({"injury", "fracture", "wound", "incision", "scar", "laceration", "burn", "infarct", "stent"})


class Stated(NamedTuple):
    start: int
    end: int
    years: float = 0
    sex: Sex | None = None
    or_up_to: float = 0
    """The oldest that the patient can be, where a word such as "infant" stands in for a number."""


def stated_age(text: str) -> Stated | None:
    return next(stated_ages(text), None)


def stated_ages(text: str) -> Iterator[Stated]:
    """The patient's own age, surest first: not a relative's, nor the age at which something happened."""
    opening = text[:OPENING].replace("İ", "I")
    lowered, is_numbered = opening.lower(), False
    for match in _ages_in(lowered):
        before = re.findall(r"[a-z]+", lowered[max(0, match.start() - 30) : match.start()].rsplit(".", 1)[-1])[-3:]
        # "Brought in by her parents, a 2-year-old": the relatives only came along.
        before = [] if "by" in before[:2] else before
        after = re.findall(r"[a-z]+", lowered[match.end() : match.end() + 16])[:1]
        if not _THINGS.isdisjoint(after) or _BORN_TO.search(lowered, max(0, match.start() - 20), match.start()):
            continue
        is_introduced = before[-2:] in (["is", "a"], ["is", "an"]) and cue_list("family", "relatives").isdisjoint(
            before
        )
        someone_else = _SOMEONE_ELSE & set(before[-1:]) or cue_list("family", "relatives") & {
            *before,
            *after,
        }
        if is_introduced or not (someone_else or before[-2:] in (["has", "a"], ["have", "a"])):
            years = (
                count_of(match["count"] or match["labelled"] or match["aged"]) * _IN_YEARS[(match["unit"] or "y")[0]]
            )
            is_numbered = True
            sex = _SEX_AFTER.match(lowered, match.start() if match["aged"] else match.end())
            yield Stated(*match.span(), years, sex and ("female" if sex["female"] or sex["f"] else "male"))
    if is_numbered:
        return
    if _NUMBER_AND_SEX.search(opening) and (terse := _TERSE.search(opening)):
        yield Stated(*terse.span(), int(terse["count"]), "female" if terse["sex"] == "F" else "male")
    if not any(word in lowered for word in _YOUTH):
        return
    for words, (youngest, oldest) in _STAGES_OF_LIFE.items():
        if described := words.search(lowered):
            yield Stated(*described.span(), youngest, None, oldest)


def _ages_in(lowered: str) -> Iterator[re.Match[str]]:
    """The full pattern is slow, so it is tried only around a word that every age has."""
    reached = 0
    for word in _AGE_WORD.finditer(lowered):
        for match in _AGE.finditer(lowered, max(reached, word.start() - 45), word.end() + 25):
            if match.start() <= word.start() < match.end():
                reached = match.end()
                yield match


def stated_sex(text: str) -> Stated | None:
    """From the patient's introduction, a labelled field, or pronouns that nearly all agree."""
    if (age := stated_age(text)) and age.sex:
        return age
    lowered = text[:OPENING].replace("İ", "I").lower()
    matches = (
        [label] if (label := _SEX_LABEL.search(lowered) or _TITLE.match(lowered)) else list(_PRONOUN.finditer(lowered))
    )
    for sex in ("female", "male"):
        agreeing = [match for match in matches if bool(match["female"]) == (sex == "female")]
        if agreeing and len(agreeing) >= 0.8 * len(matches):
            return Stated(*agreeing[0].span(), sex="female" if sex == "female" else "male")
    return None
