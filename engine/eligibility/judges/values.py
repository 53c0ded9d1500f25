"""Whether a measured value lies within bounds."""

from collections.abc import Sequence

from msgspec.structs import replace

from chartsift.engine.eligibility.findings import Bearing, Finding, Verdict, finding_of
from chartsift.engine.eligibility.judges.reasons import fit_in_words, silence, told
from chartsift.engine.eligibility.targets import Target
from chartsift.engine.facts.fact import Amount, in_order_of_time
from chartsift.engine.facts.measurements import UNTIED
from chartsift.engine.terminology.labs import LOWER_LIMIT, UPPER_LIMIT


def judge_values(target: Target, findings: list[Finding]) -> Verdict:
    """What a computed value rests on joins the findings, and is cited with it."""
    verdict = _judge(target, findings)
    inputs = [finding_of(fact) for finding in verdict.cited for fact in finding.fact.inputs]
    if not inputs:
        return verdict
    words = ", ".join(f"{each.concept.name} {each.value}".strip() for each in inputs)
    written = [each for each in inputs if each.fact.name and each.fact.term != verdict.cited[0].fact.term]
    findings += written
    return replace(verdict, reason=f"{verdict.reason}, from {words}", cited=[*verdict.cited, *written])


def _by_own_range(amount: Amount, target: Target) -> Amount:
    """A multiple of a limit of normal is of the limit that is printed beside the value."""
    if not target.lab or target.condition.unit not in (LOWER_LIMIT, UPPER_LIMIT):
        return amount
    side = target.condition.unit == UPPER_LIMIT
    if not (own := amount.normal[side]):
        return amount
    usual = target.lab.normal[side]
    return amount._replace(low=round(amount.low / own * usual, 6), high=round(amount.high / own * usual, 6))


def _judge(target: Target, findings: Sequence[Finding]) -> Verdict:
    is_latest = target.condition.when == "now"
    fits: list[tuple[Finding, bool | None]] = []
    by_fact = {id(finding.fact): finding for finding in findings}
    facts = [finding.fact for finding in findings]
    for fact in in_order_of_time(facts) if is_latest else sorted(facts, key=lambda fact: fact.recency):
        finding = by_fact[id(fact)]
        if fact.amount and finding.bearing in (Bearing.FOR, Bearing.DOUBT):
            fits.append((finding, target.admits(_by_own_range(fact.amount, target))))
            finding.remark = ", ".join(filter(None, [finding.remark, fit_in_words(fits[-1][1], target)]))
    across = [
        f
        for f, fit in (fits[-1:] if is_latest else fits)
        if fit is None and f.fact.amount and not f.fact.amount.is_vague
    ]
    if across and (is_latest or not any(fit for _, fit in fits)):
        # A range lies across the bound, and no other value settles it.
        return Verdict(None, told(across[-1]), across[-1:])
    # A word such as "elevated" decides only where it can. A number always can.
    decided = [(finding, fit) for finding, fit in fits if finding.bearing is Bearing.FOR and fit is not None]
    chosen = decided if is_latest else [(finding, fit) for finding, fit in decided if fit] or decided
    undated = [finding for finding, fit in fits if finding.bearing is Bearing.DOUBT and fit]
    if undated and not (chosen and chosen[-1][1]):
        return Verdict(None, told(undated[-1]), undated[-1:])
    if not chosen and (untied := [each for each in findings if each.cue == UNTIED and not target.window]):
        return Verdict(None, told(untied[-1]), untied[-1:])
    if not chosen:
        return silence(target, findings)
    finding, fit = chosen[-1]
    return Verdict(fit, told(finding) + (" (the latest)" if is_latest and len(decided) > 1 else ""), [finding])
