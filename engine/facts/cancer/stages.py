"""A cancer's stage: as written, and as it now stands. Distant spread makes it IV, and M1."""

import re
from collections.abc import Iterator

from msgspec.structs import replace

from chartsift.engine.facts.cancer.attributes import CATEGORIES, CURRENT_STAGE, STAGE
from chartsift.engine.facts.cancer.organs import SITES
from chartsift.engine.facts.cancer.report import DERIVED, Report, Weighed, words
from chartsift.engine.facts.cancer.sites import primary_site
from chartsift.engine.facts.cancer.spread import describes_a_cancer, metastases
from chartsift.engine.facts.cancer.tnm import category_facts
from chartsift.engine.facts.fact import Fact
from chartsift.engine.records import Assertion
from chartsift.engine.text.assertion import Context
from chartsift.engine.text.cues import cue_list
from chartsift.engine.text.numbers import NUMBER_WORDS, ROMAN
from chartsift.engine.text.wordlists import phrases

STAGES = ("0", "I", "II", "III", "IV")
GROUP = r"(?:iv|i{1,3}|[0-4])(?:[abc][123]?|[es])?\b"
_M = CATEGORIES["M", ""]
# In the head and neck, the bladder and the womb, IVA has not spread far.
_ALL_OF_IV_IS_DISTANT = ("lung", "colon", "rectum", "colon or rectum")
_ORDINALS = {"first": 1, "second": 2, "third": 3, "fourth": 4, "1st": 1, "2nd": 2, "3rd": 3, "4th": 4}
_RESTAGED = r"(?:re|up|down)?-?staged (?:from (?:stage )?\w+ )?(?:as|to|at)(?: an?)?(?= (?:iv|i{1,3})[abc]?\d?\b)"
_NAME = (
    rf"\b(?:{_RESTAGED}|[yr]?[pc]?stage(?: group(?:ing)?)?|stg\.?|st\.?(?= ?[iv])|figo|ann arbor)"
    r"(?: \([^)]{1,20}\))?(?: is| was)?[\s:=-]*"
)
_STATED = re.compile(
    rf"{_NAME}(?:(?P<group>{GROUP})(?!/|\.\d)(?: (?P<letter>[bc])\b)?|(?P<word>one|two|three|four|[ⅠⅡⅢⅣ])[abc]?\b)"
    rf"|\b(?P<ordinal>{'|'.join(_ORDINALS)})[ -]stage(?= (?:\w+ ){{0,2}}(?:cancer|\w*oma)\b)"
    rf"|(?:(?<=cancer, )|(?<=oma, ))(?P<closing>{'|'.join(_ORDINALS)}) stage(?=[.,;]|$)"
)
_ST = re.compile(r"[sS](?<!\w.)[tT](?:\.? ?I|\.? i|i[iv])")
_DUKES = re.compile(r"\bduke'?s'? (?:stage )?([a-d])[12]?\b")
_RETRACTED = re.compile(r"(?:thought|felt|presumed|suspected|believed) to (?:be|have) \|.*\b(?:but|however)\b")
_OF_A_CATEGORY = re.compile(r"\b[pc]?[tnm][ -]$")
_CLAUSE_END = re.compile(r"[,.;\n]|\band\b|\bwith\b")
_ANYWHERE = re.compile(r"(?i)(?:^|\b(?:no|of|for|or|without|any|distant|known|definite)\b)\W*$")
_AT_FIRST = re.compile(r"(?i)initial|original|at diagnosis|diagnosed|previous|history of|h/o|presented")


def stage_name(written: str) -> str:
    """ "3b" and "iiib" are both "IIIB"."""
    written = written.upper().rstrip("ES")
    return STAGES[int(written[0])] + written[1:] if written[0].isdigit() else written


def stage_group(stage: str) -> str:
    """ "IIIB" is in group "III"."""
    return re.sub(r"[ABC]\d?$", "", stage)


def stage_facts(report: Report) -> Iterator[Weighed]:
    stated, any_spread = report.read(_stated), report.knowledge.named("metastatic cancer")
    for fact in stated:
        yield (True, bool(_AT_FIRST.search(fact.before[-25:])), -fact.term[0]), fact
        yield _current(fact, fact.result)
        if _is_distant(report, fact):
            yield (False, True, "1"), replace(fact, concept=_M, result="M1")
    for _, fact in report.read(category_facts):
        if fact.result.startswith("M1"):
            yield (False, 0), replace(fact, concept=STAGE, result="IV")
            yield _current(fact, "IV")
    yield from _grouped(report)
    for fact, reach in report.read(metastases):
        if reach not in ("distant", "unsited") or (reach == "unsited" and _is_restaged(report, fact, stated)):
            continue
        is_asked = fact.context.assertion is Assertion.UNCERTAIN and fact.context.cue in cue_list("uncertain", "asking")
        if is_asked and any(each.context.assertion is Assertion.NEGATED for each, _ in report.read(metastases)):
            continue
        if fact.context.assertion is not Assertion.NEGATED:
            yield (True, True, "1"), replace(fact, concept=_M, result="M1")
            yield _current(fact, "IV")
        elif (
            fact.concept == any_spread
            and _ANYWHERE.search(fact.before)
            and not (fact.context.denied_of or fact.context.narrowed)
        ):
            yield DERIVED, replace(fact, concept=_M, result="M0", context=Context())


def staged_spread(report: Report) -> Iterator[Fact]:
    """A solid tumour at stage IV or M1 is metastatic, whether or not the note uses the word."""
    knowledge = report.knowledge
    staged = [fact for fact in report.read(_stated) if _is_distant(report, fact)]
    staged += [fact for _, fact in report.read(category_facts) if fact.result.startswith("M1")]
    if staged and not any(fact.is_affirmed and fact.concept in knowledge.blood_cancers for fact in report.cancers):
        spread = knowledge.named("metastatic cancer")
        yield from (replace(fact, concept=spread, result="") for fact in staged if fact.is_affirmed)


def _is_distant(report: Report, stage: Fact) -> bool:
    return stage.result == "IV" or (stage_group(stage.result) == "IV" and primary_site(report) in _ALL_OF_IV_IS_DISTANT)


def _grouped(report: Report) -> Iterator[Weighed]:
    """The stage group that a written T and N make. Any stage that is written outranks it."""
    written = report.read(category_facts)
    best = {fact.concept: fact for _, fact in sorted(written, key=lambda pair: pair[0]) if fact.is_affirmed}
    codes = [best[concept] for letter in "TN" if (concept := CATEGORIES[letter, ""]) in best]
    site = SITES.get(primary_site(report)) if len(codes) == 2 else None
    for stage, listed in site.stages.items() if site else ():
        for wanted in map(str.split, phrases(listed)):
            if all(any(fact.result.startswith(code) for fact in codes) for code in wanted):
                yield (-1, codes[0].term), replace(codes[0], concept=CURRENT_STAGE, result=stage, inputs=tuple(codes))
                return


def _current(fact: Fact, stage: str) -> Weighed:
    spread = len(stage) if stage_group(stage) == "IV" else 0
    return (spread, fact.term), replace(fact, concept=CURRENT_STAGE, result=stage)


def _is_restaged(report: Report, spread: Fact, stated: list[Fact]) -> bool:
    """Spread to no distant organ may be within the region, so a stage that the note goes on to give still stands."""
    later = (fact for fact in stated if fact.is_affirmed and fact.sentence > spread.sentence)
    return not describes_a_cancer(report, spread) and any(not _AT_FIRST.search(f.before + f.after) for f in later)


def _is_of_oncology(report: Report) -> bool:
    return bool(report.is_pathology or words("oncology").search(report.text) or report.read(_therapies))


def _therapies(report: Report) -> list[Fact]:
    return report.named(report.knowledge.systemic_therapies)


def _stated(report: Report) -> Iterator[Fact]:
    for match in report.matches(_DUKES, "duke"):
        yield report.fact(STAGE, match.span(), STAGES[" abcd".index(match[1])])
    for match in report.matches(_STATED, "stage", "stg", "figo", "arbor", _ST):
        number = (NUMBER_WORDS | ROMAN).get(match["word"]) or _ORDINALS.get(match["ordinal"] or match["closing"])
        stage = STAGES[number] if number else stage_name(match["group"] + (match["letter"] or ""))
        fact = report.fact(STAGE, match.span(), stage)
        before, after = fact.before.lower(), fact.after.lower()
        if any(each.sentence == fact.sentence for each in report.cancers):
            beside = f"{_CLAUSE_END.split(before[-30:])[-1]} {_CLAUSE_END.split(after[:30])[0]}"
        else:
            beside = f"{before[-70:]} {after[:40]}"
        is_plain = report.cancers or ("stage" in match[0] and _is_of_oncology(report))
        if _RETRACTED.search(f"{before[-40:]}|{after}"):
            fact.context = Context(Assertion.SET_ASIDE, "first thought")
        if is_plain and not (words("staged_otherwise").search(beside) or _OF_A_CATEGORY.search(before)):
            yield fact
