"""Whether any lymph node holds cancer, and the N category that follows."""

import re
from collections.abc import Iterator

from msgspec.structs import replace

from chartsift.engine.facts.cancer.attributes import CATEGORIES, NODE_STATUS, POSITIVE_NODES
from chartsift.engine.facts.cancer.node_counts import CLEAR, KIND, NODES, OF_NODES, count_facts
from chartsift.engine.facts.cancer.organs import SITES
from chartsift.engine.facts.cancer.report import DERIVED, GAP, Report, Weighed, exactly, words
from chartsift.engine.facts.cancer.sites import primary_site
from chartsift.engine.facts.cancer.spread import metastases
from chartsift.engine.facts.cancer.tnm import category_facts
from chartsift.engine.facts.fact import Fact
from chartsift.engine.records import Assertion

_NOT_A_FIELD = rf"(?!(?:, \w+)?{GAP}*(?:\d+\b(?!/)|o\b|0|none|no\b))"
_SAID_POSITIVE = re.compile(
    rf"\bnodes?(?: status)?(?:[\s:-]+|\s(?:is|are|was|were)\s)(?:positive|involved)\b{_NOT_A_FIELD}"
    rf"|\b(?:positive|involved) {KIND}{NODES}{_NOT_A_FIELD}|\b(?:nodal disease|nod(?:e|al) involvement)(?!\s*:)"
)
_SAID_NEGATIVE = re.compile(
    rf"\b{NODES}(?: status)?{GAP}*(?:[a-z\d#]+{GAP}+){{0,6}}?{CLEAR}(?!(?: \w+)? (?:extra|perinod|vascular|lympho))"
    rf"|{CLEAR}\.? {KIND}(?:in {KIND})?{NODES}"
)
_DENIED = re.compile(r"\b(?:no|not|without|negative for|0|zero)\b[^.,;:]{0,25}$")
_DENIED_AFTER = re.compile(r" (?:is|was) (?:not|absent)")
_SAMPLED = re.compile(r"node[ -]negative|sentinel|sln|biops|dissect")
# The count beside these words, or the answer after them, speaks for them.
_COUNT_BEFORE = re.compile(r"(?:\bnumber\b[^.:]*|\b0 ?(?:/|of) ?\d+[^.;:]*|results for )$")
_NONE_AFTER = re.compile(rf"{GAP}*(?:0|none)\b")


def node_facts(report: Report) -> list[Weighed]:
    counts = list(count_facts(report)) if any(report.matches(words("nodes"), *OF_NODES)) else []
    positive = next((fact for fact in counts if fact.concept == POSITIVE_NODES and fact.is_affirmed), None)
    statuses = [*_categories(report), *_statements(report)]
    if positive and positive.amount:
        count = positive.amount.low
        statuses.append(_status(positive, 2 if count else 1, is_positive=count > 0))
    standing = [fact for _, fact in statuses if fact.is_affirmed]
    is_clear = bool(standing) and all(fact.result == "negative" for fact in standing)
    if is_clear and report.is_pathology and not positive:
        counts.append(replace(standing[-1], concept=POSITIVE_NODES, result="", amount=exactly(0)))
    elif not is_clear:
        # A count of none is of only some specimens, if another holds cancer.
        counts = [fact for fact in counts if fact is not positive or fact.amount != exactly(0)]
    derived = replace(standing[-1], result="N0") if is_clear else positive and _by_count(report, positive)
    bases = ("", "p") if report.is_pathology or counts else ("",)
    categories = [(DERIVED, replace(derived, concept=CATEGORIES["N", basis])) for basis in bases] if derived else []
    return [*statuses, *categories, *(((), fact) for fact in counts)]


def _by_count(report: Report, positive: Fact) -> Fact | None:
    """Only in some organs does the number of nodes decide, and not where they lie."""
    site, amount = SITES.get(primary_site(report)), positive.amount
    level = sum(amount.low >= fewest for fewest in site.nodes) if site and amount else 0
    return replace(positive, result=f"N{level}", amount=None) if level else None


def _status(fact: Fact, weight: int, *, is_positive: bool) -> Weighed:
    """A category outranks a count, and a count outranks words. Nodes that are clear say nothing of the others."""
    result = "positive" if is_positive else "negative"
    return (weight, is_positive), replace(fact, concept=NODE_STATUS, result=result, amount=None)


def _categories(report: Report) -> Iterator[Weighed]:
    for _, fact in report.read(category_facts):
        if fact.concept == CATEGORIES["N", ""] and fact.result != "NX":
            yield _status(fact, 0 if fact.name.startswith("c") else 3, is_positive=fact.result != "N0")


def _statements(report: Report) -> Iterator[Weighed]:
    text = report.text
    told = [
        (fact.term, fact.is_affirmed)
        for fact, reach in report.read(metastases)
        if reach == "nodes" and fact.context.assertion in (Assertion.AFFIRMED, Assertion.NEGATED)
    ]
    told += [
        (m.span(), not (_DENIED.search(report.before(m.start(), 40)) or _DENIED_AFTER.match(text, m.end())))
        for m in report.matches(_SAID_POSITIVE, "node", "nodal", "ln")
    ]
    told += [
        (said.span(), False)
        for said in report.matches(_SAID_NEGATIVE, "node", "ln")
        if report.is_pathology or _SAMPLED.search(report.before(said.end(), 80))
    ]
    for span, is_positive in told:
        if not (is_positive and (_COUNT_BEFORE.search(report.before(span[0], 45)) or _NONE_AFTER.match(text, span[1]))):
            yield _status(report.fact(NODE_STATUS, span), 1, is_positive=is_positive)
