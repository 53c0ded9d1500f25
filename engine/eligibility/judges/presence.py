"""Whether the chart says that something is so."""

from collections.abc import Sequence

from chartsift.engine.eligibility.findings import Bearing, Finding, Verdict
from chartsift.engine.eligibility.judges.reasons import bearing_so, silence, told
from chartsift.engine.eligibility.targets import Target
from chartsift.engine.reader import ChartFacts
from chartsift.engine.records import Assertion

MOST_CITED = 3
_RULED_OUT = ("ruled out", "ruled out for", "r/o'd", "excluded")


def judge_presence(target: Target, findings: Sequence[Finding], chart: ChartFacts) -> Verdict:
    best = {f.concept: f for f in sorted(findings, key=_strength) if f.bearing is Bearing.FOR}
    cited = sorted(best.values(), key=_strength, reverse=True)
    needed = target.condition.distinct
    if needed > 1:
        # "A beta blocker" and "metoprolol" are one drug.
        cited = [f for f in cited if len(chart.knowledge.below(f.concept) & best.keys()) == 1]
    if len(cited) >= needed:
        cited = cited[: max(needed, MOST_CITED)]
        return Verdict(True, "; ".join(map(told, cited[:needed])), cited)
    if doubts := bearing_so(findings, Bearing.DOUBT):
        return Verdict(None, told(doubts[-1]), doubts[-1:])
    if cited:
        return Verdict(False, f"only {', '.join(f.fact.name for f in cited)}, and {needed} are needed", cited, True)
    if against := bearing_so(findings, Bearing.AGAINST):
        return Verdict(False, told(against[-1]), against[-1:])
    return silence(target, findings)


def undo_ruled_out(findings: Sequence[Finding]) -> None:
    """A diagnosis that opens a note may be ruled out by its end."""
    for ruling in findings:
        if ruling.cue in _RULED_OUT:
            for finding in bearing_so(findings, Bearing.FOR):
                said = finding.fact
                is_before = said.order == ruling.fact.order and said.term < ruling.fact.term
                if is_before and finding.concept == ruling.concept and not (said.context.past or said.dated):
                    finding.set_aside(ruling.cue)


def _strength(finding: Finding) -> tuple[bool, bool, int]:
    """The plainest statement is cited: affirmed before stopped, dated before undated, later before earlier."""
    return finding.assertion is Assertion.AFFIRMED, finding.fact.dated is not None, finding.fact.order
