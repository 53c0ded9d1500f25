"""The T category of a resected tumor whose report gives none, where its extent, size or thickness leaves no doubt."""

import re
from collections.abc import Iterator

from msgspec.structs import replace

from chartsift.engine.facts.cancer.attributes import CATEGORIES
from chartsift.engine.facts.cancer.grading import size_facts
from chartsift.engine.facts.cancer.organs import SITES
from chartsift.engine.facts.cancer.report import DERIVED, GAP, Report, Weighed, either, settled
from chartsift.engine.facts.cancer.sites import primary_site
from chartsift.engine.facts.fact import Fact
from chartsift.engine.records import Assertion

_INTO = r"\b(?:inva[ds]|involv|exten[ds]|infiltrat|penetrat)(?:e[sd]?|s|ing|ion|ement)\.?\s+"
_BETWEEN = r"(?:(?!but|with|no\b|not\b|close|near|to\b|up\b|from)[a-z]+\.?\s+){0,5}?"
_NOT_THE_TUMOR = r"(?![^\w.]+(?:\w+[^\w.]+){0,2}(?:margin|lymph|node))"
_UNANSWERED = re.compile(rf"{GAP}*(?:[a-z]+{GAP}+){{0,2}}(?:no|not|none|absent|negative|cannot|n/a)\b|\s*[:?]")
_ANSWERED = re.compile(rf"{GAP}*(?:is\s)?(?:yes|present|identified|positive|invades)")
_THICKEST = (1, 2, 4)
"""The greatest Breslow thickness in mm for T1, T2 and T3."""
_RESECTED = re.compile(r"ectomy|resection")


def extent_facts(report: Report) -> Iterator[Weighed]:
    if fact := _by_thickness(report) or _by_extent(report):
        yield from ((DERIVED, replace(fact, concept=CATEGORIES["T", basis])) for basis in ("", "p"))


def _by_thickness(report: Report) -> Fact | None:
    measured = report.measured(report.knowledge.named("Breslow thickness")) if "breslow" in report.text else []
    thickest = max(
        ((each.amount, each) for each in measured if each.amount and each.is_affirmed),
        key=lambda pair: pair[0].low,
        default=None,
    )
    if not thickest:
        return None
    amount, fact = thickest
    least, most = (1 + sum(end > limit for limit in _THICKEST) for end in (amount.low, amount.high))
    return replace(fact, result=f"T{least}", amount=None) if least == most else None


def _by_extent(report: Report) -> Fact | None:
    site = SITES.get(primary_site(report)) if report.is_pathology and _RESECTED.search(report.text) else None
    if not site:
        return None
    invaded = [fact for value, structures in site.extent.items() for fact in _invasions(report, value, structures)]
    fact = max((each for each in invaded if each.is_affirmed), key=lambda each: each.result, default=None)
    sized = next((each for each in settled(report.read(size_facts)) if not each.superseded and each.is_affirmed), None)
    is_in_doubt = any(each.context.assertion is Assertion.UNCERTAIN for each in invaded)
    if not (fact or is_in_doubt) and site.sizes and sized and sized.amount:
        fact = replace(sized, result=f"T{1 + sum(sized.amount.low > size for size in site.sizes)}", amount=None)
    return fact


def _invasions(report: Report, value: str, structures: str) -> Iterator[Fact]:
    named = either(structures)
    pattern = rf"{_INTO}{_BETWEEN}{named}{_NOT_THE_TUMOR}|{named}(?: \w+)? (?:invasion|involvement|extension|growth)"
    for match in re.finditer(pattern, report.text):
        if _ANSWERED.match(report.text, match.end()) or not _UNANSWERED.match(report.text, match.end()):
            yield replace(report.mention(CATEGORIES["T", ""], match.span()), result=value)
