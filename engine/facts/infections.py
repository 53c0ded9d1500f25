"""An infection that lasts unless it is cured: the result of a test for it, and the words that say that it was cured."""

import re

from chartsift.engine.facts.fact import Fact
from chartsift.engine.records import Assertion
from chartsift.engine.text.assertion import Context
from chartsift.engine.text.spacing import fold

REACH = 160

_CURED = (
    r"cured?|cleared|clearance|eradicat\w+|resolved|successfully\streated|(?:past|prior|previous)\s(?:infection|exposure)|past(?=\shep)"
    r"|completed\s(?:\w+\s){0,4}?(?:treatment|therapy)"
)
_NO_VIRUS = (
    r"svr\s?\d*|sustained\svir\w+\sresponse"
    r"|(?:rna|pcr|viral\sload|vl)\W+(?:(?:is|was|now|remains|pcr|quant\w*)\W+)*(?:undetect\w+|not\sdetected|neg(?:ative)?)"
    r"|(?:undetectable|negative)\s(?:hcv\s)?(?:rna|pcr|viral\sload)"
)
_ANY_CURE, _CURE_OF_HEPATITIS_C = (re.compile(rf"\b(?:{words})\b") for words in (_CURED, f"{_CURED}|{_NO_VIRUS}"))
_NEVER_HAD = re.compile(
    r"(?:\W|(?:panel|serolog\w+|screen\w*|testing|status|labs|profile|is|was|are|were|all|consistent|with|prior|shows?)\b)+"
    r"(immun(?:e|ity|i[sz]\w+)|vaccinat\w+|neg(?:ative)?|non-?reactive)\b"
)
_TEST = (
    r"(?:[ /&+,()-]|\b(?:[12]|i|ii|and|hiv|p24|ag|abs?|antigens?|antibod\w+|combo|combination|4th|fourth|gen\w*"
    r"|screen\w*|test|eia|elisa|rapid|with|w|reflex)\b)*"
)
_NEGATIVE = r"non-?\s?reactive|neg(?:ative)?|not\sdetected|nr"
# In a table, the reference value stands beside the result.
_SEROLOGY = re.compile(
    rf"{_TEST}(?:[ \t:|]|\.\.+|is\b|was\b)*(?P<negative>{_NEGATIVE})"
    rf"(?:[ \t|]+(?:(?P<positive>reactive|positive)|{_NEGATIVE}))?\b(?! (?!on |in |and )[a-z]{{2}})"
)
_OTHER_TEST = (
    r"hiv|hbv|hcv|hav|hep(?:atitis)?(?: [abc]\b| panel)|hepatitis|[abc]\b|hbsag|anti-h[bc]\w+|rpr|vdrl|syphilis"
    r"|gc\b|ct\b|gonorrh\w+|chlamydia|quantiferon|tb\b|cmv|ebv|htlv|serolog\w+"
)
_SHARED_RESULT = re.compile(
    rf"(?P<others>{_TEST}(?:(?:{_OTHER_TEST}){_TEST}){{0,8}})(?:[ :]|(?:is|was|are|were|all|both)\b)*"
    rf"(?P<negative>(?:{_NEGATIVE})\b(?! (?!on |in |and )[a-z]{{2}})|(?<=[a-z])-(?=[,;.]|$))",
    re.MULTILINE,
)
_AWAITED = re.compile(rf"{_TEST}(?:(?:{_OTHER_TEST}){_TEST}){{0,8}}(?<=[a-z] )(sent|ordered|drawn|pending)\b")
_OF_A_VACCINE = re.compile(r" (#\d|dose|series)")
# The name of its test says nothing until a result follows in the sentence.
_TESTED = re.compile(
    rf"{_TEST}(?<=[ -])(?P<test>serolog\w+|titers?|titres?|tests?|testing|panel|screen(?:ing)?)\b"
    rf"(?:[^.;\n]{{0,60}}?\b(?:(?P<negative>{_NEGATIVE}|unremarkable|normal)|(?P<positive>pos(?:itive)?|reactive|confirm\w+))\b)?"
)
_HAS = re.compile(r"(?i)\b(?:with|has|known)\s(?:\w+\s)?\Z")
_JOINED = re.compile(r"/|&|\b(?:and|all|both|are|were)\b|,.*,")
_NOT_YET = re.compile(r"\b(?:not?|never|without|failed|if|until|goal|check|aim|to|for|will)\s(?:\w+\s){0,2}\Z")
_ANOTHER = re.compile(
    r"\b(?:hiv|hbv|hcv|hep(?:atitis)?\s[abc]|creatinine|\w+itis|rash|pain|fever|cough|pneumonia)\b|\n\s*[\n#\d]"
)
_RETURNED = re.compile(r"\b(?:relaps|reinfect|re-infect|recurr|reactivat)")
_SAME = {"hepatitis C": ("hcv", "hep c", "hepatitis c", "hepatitis"), "hepatitis B": ("hbv", "hep b", "hepatitis b")}


def serology_context(fact: Fact) -> Context:
    folded, end = fold(fact.note.text), fact.term[1]
    if fact.context.assertion not in (Assertion.AFFIRMED, Assertion.NEGATED):
        return fact.context
    if not (result := _SEROLOGY.match(folded, end)):
        shared = not (fact.context.past or _HAS.search(fact.before)) and _SHARED_RESULT.match(folded, end)
        if not shared and fact.is_affirmed:
            return _of_a_test(folded, end) or fact.context
        if not (shared and fact.is_affirmed):
            return fact.context
        # "HIV, HCV negative" may tell of one who has HIV.
        is_unclear = shared["others"].count(",") == 1 and not _JOINED.search(f"{fact.before}{shared[0]}")
        return Context(Assertion.UNCERTAIN if is_unclear else Assertion.NEGATED, shared["negative"])
    return Context() if result["positive"] else Context(Assertion.NEGATED, result["negative"])


def _of_a_test(folded: str, end: int) -> Context | None:
    if awaited := _AWAITED.match(folded, end) or _OF_A_VACCINE.match(folded, end):
        return Context(Assertion.PLANNED, awaited[1])
    if not (tested := _TESTED.match(folded, end)) or tested["positive"]:
        return None
    return (
        Context(Assertion.NEGATED, tested["negative"])
        if tested["negative"]
        else Context(Assertion.PLANNED, tested["test"])
    )


def cured_context(fact: Fact) -> Context:
    """With no virus in the blood, hepatitis C is gone. Hepatitis B and HIV are only suppressed."""
    folded, name, end = fold(fact.note.text), fact.concept.name, fact.term[1]
    reach = end + REACH if name == "hepatitis C" else fact.sentence[1]
    others = (other.start() for other in _ANOTHER.finditer(folded, end, reach) if other[0] not in _SAME.get(name, ()))
    reach = next(others, reach)
    if (absent := _NEVER_HAD.match(folded, end, min(reach, fact.sentence[1]))) and not fact.context.past:
        return Context(Assertion.NEGATED, absent[1])
    cure = (_CURE_OF_HEPATITIS_C if name == "hepatitis C" else _ANY_CURE).search(
        folded, max(fact.sentence[0], fact.term[0] - 22), reach
    )
    if (
        not cure
        or _NOT_YET.search(folded, max(0, cure.start() - 30), cure.start())
        or _RETURNED.search(folded, cure.end(), reach)
    ):
        return fact.context
    return Context(Assertion.STOPPED, cure[0])
