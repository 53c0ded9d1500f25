"""Names that are not those of a performance scale where they stand: a study, a tumour's grade, a postscript."""

import re

from chartsift.engine.facts.values.statements import Statement
from chartsift.engine.facts.values.vocabulary import Cue, because, first_cue, roles
from chartsift.engine.performance.grades import ECOG, WHO, scales_of

STUDY_NAME = "a study's name"
OTHER_MEANING = "another meaning"

NEAR = 55
NEIGHBOURHOOD = 175
LONGEST_MEMORY = 3000
"""How far back an abbreviation may have been defined."""

_STUDY = re.compile(
    r"[\s)-]*(?:[/-]\s?(?:acrin|swog|calgb|rtog)|acrin|e?[a-z]?[1-9]\d{3}\b(?![/-]\d)"
    r"|e\d|ea\d|trial|study|protocol|phase|cancer research)"
)
_BARE_WHO = re.compile(
    r"(?:(?!func)[a-z ()])*?(?:who|oms|tion)\)?(?:[ :=*|-]|\b(?:score|scale|index|activity|of|at|is|was)\b)*[0-4]"
)
_TUMOUR = re.compile(r" (?:tumou?r|lesion)")
_OTHER_SCALE_BEFORE = re.compile(r"[\s'()-]*(?:asa[\s)-]*)?(?:physical status \()?")
_NEXT_WORD = re.compile(r" ([a-z]+)")


def other_meaning(text: str, folded: str, mention: Statement) -> str:
    """What a name is instead, or nothing if it is that of a performance scale."""
    name, cue = mention.name, None
    if scales_of(name) == (ECOG,):
        if _STUDY.match(folded, name.end):
            return STUDY_NAME
        if folded.startswith((" toxicity", " common toxicity"), name.end):
            return OTHER_MEANING
        if text.startswith("ECoG", name.start):
            cue = first_cue("other_ecog", folded, name.start - NEIGHBOURHOOD, name.end + NEIGHBOURHOOD)
    elif scales_of(name) == (WHO,) and mention.values:
        return _other_who(text, folded, mention)
    elif not scales_of(name):
        cue = _beside(folded, mention, "other_scale") or mention.cue("other_performance" if name.sure else "other_ps")
        if not (cue or name.sure) and (_is_short_for_other(folded, mention) or _is_postscript(text, folded, mention)):
            return OTHER_MEANING
    return because(OTHER_MEANING, cue) if cue else ""


def _other_who(text: str, folded: str, mention: Statement) -> str:
    """The WHO grades much else. With no word of performance, "WHO 2" counts and "WHO grade 2" does not."""
    name, value = mention.name, mention.values[0]
    if re.search(r"perf|ps|status", folded[name.start : name.end]):
        return ""
    if cue := _near(mention, "other_who"):
        return because(OTHER_MEANING, cue)
    if name.sure:
        return ""
    if value.numbers == (5,) or (name.end - name.start == 3 and text[name.end : value.start].isupper()):
        return OTHER_MEANING
    if _near(mention, "function") or first_cue("descriptor", folded, value.end, value.end + NEAR):
        return ""
    return (
        ""
        if _BARE_WHO.fullmatch(folded, name.start, value.start + 1) and not _TUMOUR.match(folded, value.end)
        else OTHER_MEANING
    )


def _near(mention: Statement, kind: str) -> Cue | None:
    start, end = mention.name.start - NEAR, mention.name.end + NEAR
    return next((cue for cue in mention.cues if cue.kind == kind and start < cue.end and cue.start < end), None)


def _beside(folded: str, mention: Statement, kind: str) -> Cue | None:
    for cue in mention.cues:
        if cue.kind == kind and _OTHER_SCALE_BEFORE.fullmatch(folded, cue.end, mention.name.start):
            return cue
    return None


def _is_short_for_other(folded: str, mention: Statement) -> bool:
    """As after "pulmonary stenosis (PS)". A score of 5 is a ventilator's more often than a dead patient's."""
    start = mention.name.start
    defined = folded.rfind("(ps)", max(0, start - LONGEST_MEMORY), start + 3)
    if defined >= 0 and not re.search(r"perf|ecog|who|general|funct|status", folded[max(0, defined - 30) : defined]):
        return True
    if not mention.values:
        return False
    if first_cue("genetics", folded, start - NEIGHBOURHOOD, start + NEIGHBOURHOOD):
        return True
    return mention.values[0].numbers == (5,) or "activity" in folded[start : mention.name.end]


def _is_postscript(text: str, folded: str, mention: Statement) -> bool:
    """It opens a sentence whose number counts something: "P.S. 2 copies are enclosed"."""
    name = mention.name
    if not mention.values or name.start != mention.sentence[0]:
        return False
    value = mention.values[0]
    following = _NEXT_WORD.match(folded, value.end)
    if not following or roles().get(following[1]) in ("joint", "aside", "to", "time", "verb"):
        return False
    is_signed = first_cue("sign_off", folded, name.start - NEIGHBOURHOOD, name.start)
    return bool(is_signed or "." in text[name.start : name.end] or text[value.start].isalpha())
