"""Age, sex and death."""

from chartsift.engine.eligibility.findings import Verdict, finding_of
from chartsift.engine.eligibility.judges.reasons import Judged, fit_in_words, silence, told
from chartsift.engine.eligibility.targets import Target
from chartsift.engine.reader import ChartFacts


def judge_person(target: Target, chart: ChartFacts) -> Judged:
    condition = target.condition
    if not (facts := chart.of(target.watched)):
        return silence(target, []), []
    holds: bool | None
    fact, may_differ = facts[0], False
    if condition.died:
        holds, reason = fact.is_affirmed or None, told(finding_of(fact)) if fact.name else f"died {fact.result}".strip()
    elif age := fact.amount:
        holds = target.admits(age)
        reason = f"age {age.shown}, {fit_in_words(holds, target)}"
        has_aged = fact.name and fact.note.date != chart.now
        may_differ = bool(has_aged and target.admits(age._replace(high=age.high + 1)) != holds)
    else:
        holds, reason, may_differ = (
            fact.result == condition.sex,
            f"the patient is {fact.result}",
            bool(fact.context.cue),
        )
    # Where silence would say the same, being an adult is no news.
    if holds is False and condition.if_silent == "not met":
        return Verdict(False, reason), []
    findings = [finding_of(each) for each in (facts if holds else facts[:1]) if each.name]
    for finding in findings:
        finding.remark, finding.value = reason, ""
    return Verdict(
        holds, reason + ("" if findings else ", by the patient table"), findings, may_differ and not holds
    ), findings
