"""Whether a measured value lies within bounds."""

from collections.abc import Sequence

from chartsift.engine.eligibility.findings import Bearing, Finding, Verdict
from chartsift.engine.eligibility.judges.reasons import fit_in_words, silence, told
from chartsift.engine.eligibility.targets import Target
from chartsift.engine.facts.fact import in_order_of_time


def judge_values(target: Target, findings: Sequence[Finding]) -> Verdict:
    is_latest = target.condition.when == "now"
    fits: list[tuple[Finding, bool | None]] = []
    by_fact = {id(finding.fact): finding for finding in findings}
    facts = [finding.fact for finding in findings]
    for fact in in_order_of_time(facts) if is_latest else sorted(facts, key=lambda fact: fact.recency):
        finding = by_fact[id(fact)]
        if fact.amount and finding.bearing in (Bearing.FOR, Bearing.DOUBT):
            fits.append((finding, target.admits(fact.amount)))
            finding.remark = ", ".join(filter(None, [finding.remark, fit_in_words(fits[-1][1], target)]))
    if is_latest and fits and fits[-1][1] is None and not getattr(fits[-1][0].fact.amount, "is_vague", True):
        # The latest value lies across the bound, and an older one cannot settle that.
        return Verdict(None, told(fits[-1][0]), [fits[-1][0]])
    # A word such as "elevated" decides only where it can. A number always can.
    decided = [(finding, fit) for finding, fit in fits if finding.bearing is Bearing.FOR and fit is not None]
    chosen = decided if is_latest else [(finding, fit) for finding, fit in decided if fit] or decided
    undated = [finding for finding, fit in fits if finding.bearing is Bearing.DOUBT and fit]
    if undated and not (chosen and chosen[-1][1]):
        return Verdict(None, told(undated[-1]), undated[-1:])
    if not chosen:
        return silence(target, findings)
    finding, fit = chosen[-1]
    return Verdict(fit, told(finding) + (" (the latest)" if is_latest and len(decided) > 1 else ""), [finding])
