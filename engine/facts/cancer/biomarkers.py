"""The biomarkers of a note: which are results, and which of those stand."""

import re
from collections.abc import Sequence

from msgspec.structs import replace

from chartsift.engine.facts.cancer.report import Report, words
from chartsift.engine.facts.cancer.results import BY_STAIN, NAMED, RECEPTORS, STATED, reading_of
from chartsift.engine.facts.cancer.sites import primary_site
from chartsift.engine.facts.cancer.variants import KINDS
from chartsift.engine.facts.fact import Fact
from chartsift.engine.records import Assertion
from chartsift.engine.text.assertion import Context

LONGEST_RESULT = 220
_ANSWERED = re.compile(r"[^.,;]{0,30}:|\W*(?:pos|neg)")
# A request for pathology gives the results of the last biopsy, which are no less results for that.
_QUOTES_RESULTS = ("indication", "preoperative", "gross")
_UNCERTAIN_VARIANT = re.compile(
    r"\b(vus|variants? of un(?:certain|known) significance)(?::| in\b)(?:(?!pathogenic| and | but )[^;])*$"
)
_LOSS_BEFORE = re.compile(
    r"(?i)\b(?:loss|absence) of (?:(?:nuclear|expression|staining|of|for|both|and|or|mlh1|msh[26]|pms2)[ ,/]+)*$"
)
_NO_LOSS = re.compile(r"(?i)\b(?:would|not (?:identified|seen|detected|present))\b")
_LOSS_AFTER = re.compile(
    r"(?i)(?:[\s:,/=-]|\b(?:and|is|are|shows?|nuclear|expression|protein|mlh1|msh[26]|pms2)\b)*"
    r"(?:loss(?! of (?:m|pms))|lost|absent)\b"
)


def read_biomarkers(facts: Sequence[Fact]) -> None:
    """Give the biomarkers of one note their results, and mark those that another outranks."""
    weighed = [(_read(fact), fact) for fact in facts]
    standing = [(weight, fact) for weight, fact in weighed if fact.result and fact.is_affirmed]
    for weight, fact in standing:
        fact.superseded = any(_outranks(other, fact, is_heavier=more > weight) for more, other in standing)


def _read(fact: Fact) -> int:
    """Returns the weight of its result."""
    before, after, end = fact.before.lower(), fact.after.lower(), fact.term[1]
    reading = reading_of(fact.concept.name, before, fact.name, fact.note.text[end : end + LONGEST_RESULT])
    assertion, is_stated = fact.context.assertion, reading.weight >= STATED
    if not (is_stated and (_ANSWERED.match(after) or "tive for" in before)) and (
        cue := words("explains").search(f"{before[-90:]} {after[:70]}")
    ):
        fact.context = Context(Assertion.SET_ASIDE, cue[0])
        return 0
    if not is_stated and words("orders").search(before[-40:]):
        return 0
    if reading.result == "positive" and (cue := _UNCERTAIN_VARIANT.search(before)):
        fact.context = Context(Assertion.SET_ASIDE, cue[1])
        return 0
    is_quoted = is_stated and fact.section.part.kind in _QUOTES_RESULTS
    is_denied = re.search(r"\bno\b[^,;:]{0,40}$", before) and not after.startswith(":")
    if is_quoted or (assertion is Assertion.NEGATED and not fact.context.denied_of):
        is_awaited = reading.weight == NAMED and not reading.result
        if is_denied or not (is_stated or is_awaited):
            reading = reading._replace(result="negative", weight=STATED)
        fact.context = Context()
    elif assertion in (Assertion.UNCERTAIN, Assertion.PLANNED) and is_stated and fact.context.cue in after:
        # In "HER2 equivocal, FISH pending" the doubt is the result's own.
        fact.context = Context()
    fact.result, fact.variant, fact.amount = reading.result, reading.variant, reading.amount
    return 0 if reading.result == "equivocal" else reading.weight


def _outranks(other: Fact, fact: Fact, *, is_heavier: bool) -> bool:
    if other.concept != fact.concept or other.result == fact.result:
        return False
    theirs, own = set(other.variant.split()), set(fact.variant.split())
    if fact.concept.name in BY_STAIN:
        return is_heavier and ("mutation" in theirs) == ("mutation" in own)
    if other.result == "positive":
        # A gene with one variant is not wild type for lacking another.
        return is_heavier or not own - KINDS <= theirs
    return is_heavier and theirs <= own | {"mutation"}


def triple_negative_facts(report: Report) -> list[Fact]:
    """A triple-negative cancer has three negative receptors, and a breast cancer with those is triple negative."""
    named = report.knowledge.named
    cancer, receptors = named("triple-negative breast cancer"), set(map(named, RECEPTORS))
    if said := [fact for fact in report.cancers if fact.concept == cancer and fact.is_affirmed]:
        return [replace(fact, concept=each, result="negative") for fact in said for each in receptors]
    tested = report.named(frozenset(receptors)) if primary_site(report) == "breast" else []
    read_biomarkers(tested)
    standing = [fact for fact in tested if fact.result and fact.is_affirmed and not fact.superseded]
    is_triple = {(fact.concept, fact.result) for fact in standing} == {(each, "negative") for each in receptors}
    return [replace(standing[-1], concept=cancer, result="", amount=None)] if is_triple else []


def mismatch_repair_facts(report: Report) -> list[Fact]:
    """A tumor that has lost one of its mismatch repair proteins is deficient."""
    named = report.knowledge.named
    is_stained = any(protein in report.text for protein in ("mlh1", "msh2", "msh6", "pms2"))
    return [
        replace(fact, concept=named("microsatellite instability"), result="positive", context=Context())
        for fact in (report.named(report.knowledge.below(named("mismatch repair protein"))) if is_stained else ())
        if (fact.is_affirmed or fact.context.cue == "absent")
        and (_LOSS_BEFORE.search(fact.before) or _LOSS_AFTER.match(fact.after))
        and not (words("explains").search(fact.before.lower()) or _NO_LOSS.search(fact.after))
    ]
