"""The biomarkers that follow from others: a breast cancer's three receptors, and mismatch repair."""

import re

from msgspec.structs import replace

from chartsift.engine.facts.cancer.biomarkers import read_biomarkers
from chartsift.engine.facts.cancer.report import Report, words
from chartsift.engine.facts.cancer.results import RECEPTORS
from chartsift.engine.facts.cancer.sites import primary_site
from chartsift.engine.facts.fact import Fact
from chartsift.engine.terminology.concepts import Concept
from chartsift.engine.text.assertion import Context

_TRIPLE_POSITIVE = re.compile(r"triple[ -]positive")
_REPAIR_PROTEINS = ("mlh1", "msh2", "msh6", "pms2")
_LOSS_BEFORE = re.compile(
    r"(?i)\b(?:loss|absence|absent|lost) "
    r"(?:(?:nuclear|expression|staining|of|for|both|and|or|mlh1|msh[26]|pms2)[ ,/]+)*$"
)
_NO_LOSS = re.compile(r"(?i)\b(?:would|not (?:identified|seen|detected|present))\b")
_LOSS_AFTER = re.compile(
    r"(?i)(?:[\s:,/=|-]|\b(?:and|is|are|both|shows?|nuclear|expression|staining|protein|ihc|mlh1|msh[26]|pms2)\b)*"
    r"(?:loss(?! of (?:m|pms))|lost|absent|deficient|not expressed)\b"
)
_KEPT = re.compile(r"(?i)\b(?:intact|retained|preserved|normal|no loss)\b")


def receptor_facts(report: Report) -> list[Fact]:
    """A triple-negative cancer has three negative receptors, and a breast cancer with those is triple negative."""
    named = report.knowledge.named
    cancer, receptors = named("triple-negative breast cancer"), frozenset(map(named, RECEPTORS))
    if said := [fact for fact in report.cancers if fact.concept == cancer and fact.is_affirmed]:
        return [replace(fact, concept=each, result="negative") for fact in said for each in receptors]
    if primary_site(report) != "breast":
        return []
    if triple := _TRIPLE_POSITIVE.search(report.text):
        return [replace(report.mention(each, triple.span()), result="positive") for each in receptors]
    standing = _results(report, receptors)
    is_triple = {(fact.concept, fact.result) for fact in standing} == {(each, "negative") for each in receptors}
    return [replace(standing[-1], concept=cancer, result="", amount=None)] if is_triple else []


def mismatch_repair_facts(report: Report) -> list[Fact]:
    """A tumor that has lost a repair protein is unstable, and one with all four is stable. None is both."""
    if not any(word in report.text for word in (*_REPAIR_PROTEINS, "msi", "mss", "mmr", "microsat", "mismatch")):
        return []
    named = report.knowledge.named
    unstable, stable = named("microsatellite instability"), named("microsatellite stable")
    proteins = report.named(report.knowledge.below(named("mismatch repair protein")))
    proteins = [fact for fact in proteins if not words("explains").search(fact.before.lower())]
    lost = [
        fact
        for fact in proteins
        if (fact.is_affirmed or fact.context.cue == "absent")
        and (_LOSS_BEFORE.search(fact.before) or _LOSS_AFTER.match(fact.after))
        and not _NO_LOSS.search(fact.after)
    ]
    kept = {fact.concept.name.lower(): fact for fact in proteins if _KEPT.search(fact.before + fact.after)}
    is_whole = kept.keys() >= {*_REPAIR_PROTEINS} or "mismatch repair protein" in kept
    stained = [
        replace(fact, concept=unstable, result="positive" if lost else "negative", context=Context())
        for fact in lost or [*kept.values()][-1:] * is_whole
    ]
    opposite = {"positive": "negative", "negative": "positive"}
    return stained + [
        replace(fact, concept=stable if fact.concept == unstable else unstable, result=opposite[fact.result])
        for fact in stained + _results(report, frozenset({unstable, stable}))
        if fact.result in opposite
    ]


def _results(report: Report, markers: frozenset[Concept]) -> list[Fact]:
    tested = report.named(markers)
    read_biomarkers(tested, report.knowledge.terminology)
    return [fact for fact in tested if fact.result and fact.is_affirmed and not fact.superseded]
