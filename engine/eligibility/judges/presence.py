"""Whether the chart says that something is so."""

from collections import defaultdict
from collections.abc import Sequence

from chartsift.engine.eligibility.findings import Bearing, Finding, Verdict
from chartsift.engine.eligibility.judges.reasons import bearing_so, silence, told
from chartsift.engine.eligibility.targets import Target
from chartsift.engine.facts.knowledge import Knowledge
from chartsift.engine.reader import ChartFacts
from chartsift.engine.records import Assertion
from chartsift.engine.terminology.concepts import Kind

MOST_CITED = 3
_FIRST_THOUGHTS = ("findings", "preliminary", "specimens", "conclusion")
_RULED_OUT = ("ruled out", "ruled out for", "r/o'd", "excluded")


def judge_presence(target: Target, findings: Sequence[Finding], chart: ChartFacts) -> Verdict:
    best = {f.concept: f for f in sorted(bearing_so(findings, Bearing.FOR), key=_strength)}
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
    against = bearing_so(findings, Bearing.AGAINST)
    are_of_now = all(f.assertion is Assertion.STOPPED or f.fact.context.narrowed for f in against)
    if target.condition.absent and target.is_required and are_of_now:
        # "Not smoking now" does not show a never smoker.
        return silence(target, findings)
    if against:
        # "No hypertension" leaves every other cardiovascular disease open.
        is_partial = all(_denies_one_kind(finding, target, chart.knowledge) for finding in against)
        return Verdict(False, told(against[-1]), against[-1:], is_partial)
    return silence(target, findings)


def _denies_one_kind(finding: Finding, target: Target, knowledge: Knowledge) -> bool:
    concept = finding.concept
    is_kind = concept not in target.roots and any(concept in knowledge.below(root) for root in target.roots)
    return is_kind and concept.kind is Kind.CONDITION and finding.assertion is Assertion.NEGATED


def overrule(findings: Sequence[Finding], knowledge: Knowledge) -> None:
    """What a note opens with may be ruled out by its end, or denied by its final diagnosis, impression or addendum."""
    if not (rulings := [finding for finding in findings if finding.assertion is Assertion.NEGATED]):
        return
    standing = {(f.fact.order, f.concept, f.fact.section.part.rank) for f in bearing_so(findings, Bearing.FOR)}
    by_note = defaultdict[int, list[Finding]](list)
    for finding in findings:
        by_note[finding.fact.order].append(finding)
    for ruling in rulings:
        denial = ruling.fact
        # One specimen of several may be clear.
        is_whole = (
            not denial.context.narrowed and (denial.order, ruling.concept, denial.section.part.rank) not in standing
        )
        for finding in by_note[denial.order]:
            said = finding.fact
            if finding.concept not in knowledge.below(ruling.concept) or said.context.past or said.dated:
                continue
            is_outranked = said.section.part.rank < denial.section.part.rank and is_whole
            is_outranked &= said.section.part.kind in _FIRST_THOUGHTS or finding.bearing is Bearing.DOUBT
            is_ruled_out = ruling.cue in _RULED_OUT and said.term < denial.term
            if finding.bearing in (Bearing.FOR, Bearing.DOUBT) and (is_ruled_out or is_outranked):
                finding.set_aside(ruling.cue if is_ruled_out else denial.section.part.heading)


def _strength(finding: Finding) -> tuple[bool, bool, int]:
    """The plainest statement is cited: affirmed before stopped, dated before undated, later before earlier."""
    return finding.assertion is Assertion.AFFIRMED, finding.fact.dated is not None, finding.fact.order
