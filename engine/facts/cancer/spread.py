"""Whether a cancer has spread to its own nodes, or to distant organs."""

import re
from collections.abc import Iterator
from typing import Literal

from msgspec.structs import replace

from chartsift.engine.facts.cancer.organs import heading_of, site_in
from chartsift.engine.facts.cancer.report import GAP, Report, Span, words
from chartsift.engine.facts.cancer.sites import primary_site
from chartsift.engine.facts.fact import Fact

Reach = Literal["nodes", "distant", "unsited", "unclear"]
"""`unsited` is a clinician's plain "metastatic". A pathologist's is `unclear`, for it is said of nodes too."""

_DISTANT = words("distant_sites").pattern
_LABEL = re.compile(rf"\s*(?:\(\w+\))?\s*(?::|\.?\s*\(?[pc]?m[x0o1]\b|\.\s+not)|{GAP}*(?:cannot|not (?:appl|assess))")
_YES = re.compile(rf"(?:\s*\(\w+\))?{GAP}*(?:yes|present|positive|identified|{_DISTANT})")
_RETURNED = re.compile(
    rf"\b(?:recurr\w+|relapse\w*|spread)(?: \w+){{0,3}}? (?:in|to|involving) (?:(?:the|her|his|both|left|right) )*"
    rf"{_DISTANT}(?:(?:,? and|,) (?:the )?{_DISTANT}(?! (?:is|are|was|were|function)\b))*"
    rf"|(?:{_DISTANT}|\bdistant) (?:recurrence|relapse)"
)
_A_RISK = re.compile(r"\b(?:risk|rate|chance|probability|likelihood|prevent\w*)\b[^.;]*$")
_NOT_THE_ORGAN = re.compile(r" (?:\w+ )?(?:lymph|node|arter|flexure|primary|origin|cancer|\w*carcinoma)")
_MEASURED = re.compile(r"\b(?:size|dimension|diameter) of (?:the )?(?:largest )?$")
_PLACED = re.compile(r",? (?:in|to|involving)\b")


def metastases(report: Report) -> list[tuple[Fact, Reach]]:
    """Each mention of spread, with where to."""
    knowledge = report.knowledge
    found = [(fact, _reach(report, fact)) for fact in report.cancers if fact.concept in knowledge.metastases]
    return found + [(fact, "distant") for fact, _ in report.read(_recurrences)]


def sited_recurrences(report: Report) -> Iterator[Fact]:
    """A cancer that "recurred in the liver and lung" has metastases in each."""
    for fact, organ in report.read(_recurrences) if report.cancers else ():
        if concept := report.knowledge.terminology.find(f"{organ} metastases"):
            yield replace(fact, concept=concept)


def _recurrences(report: Report) -> Iterator[tuple[Fact, str]]:
    """With each organ that is not the cancer's own."""
    for match in report.matches(_RETURNED, "recurr", "relapse", "spread"):
        if not _A_RISK.search(report.before(match.start(), 50)):
            fact = report.mention(report.knowledge.named("metastatic cancer"), match.span())
            organs = list(words("distant_sites").finditer(report.text, *match.span())) or [match]
            yield from ((fact, organ[0]) for organ in organs if _is_elsewhere(report, organ.span()))


def describes_a_cancer(report: Report, fact: Fact) -> bool:
    """As in "metastatic breast cancer", but not in "metastatic breast cancer in one node"."""
    following = (each for each in report.cancers if 0 < each.term[0] - fact.term[1] < 3)
    named = fact if "cancer" in fact.name.lower() else next(following, None)
    is_sited = named and named.concept not in report.knowledge.unsited_cancers
    return bool(named and is_sited and not _PLACED.match(report.text, named.term[1]))


def _reach(report: Report, fact: Fact) -> Reach:
    text, name, (start, end) = report.text, fact.concept.name, fact.term
    if _A_RISK.search(report.before(start, 30)):
        return "unclear"
    if text.startswith("distant", start):
        is_label = _LABEL.match(text, end) and not _YES.match(text, end)
        return "unclear" if is_label and fact.is_affirmed else "distant"
    if "node" in name or re.match(r" (?:\w+ )?(?:lymph|node)", fact.after.lower()):
        return "nodes"
    if not re.search("^metastatic|micrometastasis|unknown primary", name):
        return "distant"
    for place in ((max(fact.sentence[0], start - 70), min(fact.sentence[1], end + 90)), heading_of(report, fact)):
        organs = (each for each in words("distant_sites").finditer(text, *place) if _is_elsewhere(report, each.span()))
        is_nodal = words("nodes").search(text, *place) or words("node_stations").search(text, *place)
        if is_nodal and report.is_pathology:
            return "nodes"
        if any(not _NOT_THE_ORGAN.match(text, organ.end()) for organ in organs):
            return "distant"
        is_of_node = words("nodes").search(fact.before.lower().rpartition(":")[0])
        if is_nodal and (is_of_node or not describes_a_cancer(report, fact)):
            return "nodes"
    if report.is_pathology or _MEASURED.search(report.before(start, 30)):
        return "nodes" if report.is_near("nodes", fact.term, 120) else "unclear"
    return "unsited"


def _is_elsewhere(report: Report, span: Span) -> bool:
    site = site_in(report, span)
    return not site or site != primary_site(report)
