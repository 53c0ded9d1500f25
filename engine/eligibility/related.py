"""Sentences that decide nothing, for a reader to judge where the rules found no proof."""

from collections.abc import Sequence

from chartsift.engine.eligibility.findings import Finding, finding_of
from chartsift.engine.eligibility.targets import Target
from chartsift.engine.facts.context import context_of
from chartsift.engine.facts.fact import Fact
from chartsift.engine.reader import ChartFacts
from chartsift.engine.records import Assertion
from chartsift.engine.terminology.concepts import Kind
from chartsift.engine.text.sections import section_at
from chartsift.engine.text.sentences import sentence_around

MOST_READ, MOST_KEPT = 6, 4


def related_findings(targets: Sequence[Target], chart: ChartFacts) -> list[Finding]:
    """From the latest notes, and from the top of each."""
    hits = [
        item for target in targets if target.related for item in chart.passed_over if item[1].concept in target.related
    ]
    findings: dict[str, Finding] = {}
    for order, (concept, start, end) in sorted(hits, key=lambda item: -item[0])[:MOST_READ]:
        note = chart.notes[order]
        sentence = sentence_around(note.text, start, end)
        fact = Fact(note, order, concept, (start, end), sentence, section_at(note.text, start))
        if context_of(fact, chart.knowledge).assertion in (Assertion.AFFIRMED, Assertion.STOPPED):
            finding = findings.setdefault(note.text[slice(*sentence)], finding_of(fact))
            finding.set_aside("no value read" if concept.kind is Kind.MEASUREMENT else "only related")
            if len(findings) == MOST_KEPT:
                break
    return list(findings.values())
