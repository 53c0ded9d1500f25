"""A cancer's stage, and whether it is the trial's own."""

import re
from collections.abc import Sequence

from chartsift.engine.eligibility.findings import Bearing, Finding, Verdict, findings_for
from chartsift.engine.eligibility.judges.presence import judge_presence
from chartsift.engine.eligibility.judges.reasons import Judged, bearing_so, told
from chartsift.engine.eligibility.targets import Target
from chartsift.engine.facts.fact import Fact
from chartsift.engine.facts.oncology import stage_group
from chartsift.engine.reader import STAGE, ChartFacts
from chartsift.engine.records import Assertion

_NODAL = re.compile(r"(?i)\bnod(?:e|es|al)\b|lymph|axilla")


def judge_stage(target: Target, facts: Sequence[Fact], chart: ChartFacts) -> Judged:
    knowledge = chart.knowledge
    named = [m for m in facts if m.concept in knowledge.cancers and m.concept not in knowledge.metastases]
    cancers = findings_for(target, [m for m in facts if m.concept in target.concepts], chart)
    has_cancer = judge_presence(target, cancers, chart)
    if not has_cancer.holds:
        return has_cancer, cancers
    others = [
        m
        for m in named
        if m.concept not in target.concepts | knowledge.unsited_cancers
        and m.context.assertion is Assertion.AFFIRMED
        and not any(knowledge.are_related(m.concept, root) for root in target.roots)
    ]
    stages = findings_for(target, chart.of(knowledge.metastases | {STAGE}), chart)
    for stage in bearing_so(stages, Bearing.FOR):
        fact = stage.fact
        beside = [m for m in named if (m.order, m.sentence) == (fact.order, fact.sentence)]
        nearest = min(beside, key=lambda m: abs(m.term[0] - fact.term[0]), default=None)
        stage.value = fact.result or "IV"
        if nearest in others:
            stage.set_aside("another cancer")
        elif not fact.result and _NODAL.search(fact.description + fact.statement):
            stage.set_aside("lymph nodes")
        elif others and not nearest:
            stage.bearing, stage.remark = Bearing.DOUBT, "the chart has more than one cancer"
    findings, standing = cancers + stages, bearing_so(stages, Bearing.FOR)
    if not standing:
        denied = bearing_so(stages, Bearing.AGAINST)[-1:] if target.condition.stage == ("IV",) else []
        if denied and not bearing_so(stages, Bearing.DOUBT):
            return Verdict(False, told(denied[0]), denied), findings
        return Verdict(None, f"{has_cancer.reason}, with no stage given", has_cancer.cited), findings
    # Cancer that has spread stays so, whatever stage at diagnosis a later note repeats.
    latest = ([stage for stage in standing if stage_group(stage.value) == "IV"] or standing)[-1]
    wanted, found = target.condition.stage, latest.value
    same_group = [stage for stage in wanted if stage_group(stage) == stage_group(found)]
    holds = (
        True
        if any(map(found.startswith, same_group))
        else None
        if any(s.startswith(found) for s in same_group)
        else False
    )
    return Verdict(holds, f"{has_cancer.cited[0].fact.name}, stage {found}", [has_cancer.cited[0], latest]), findings


def set_aside_own_cancer(target: Target, findings: Sequence[Finding], chart: ChartFacts) -> None:
    knowledge = chart.knowledge
    standing = bearing_so(findings, Bearing.FOR)
    sited = {f.concept for f in standing} - knowledge.unsited_cancers - knowledge.metastases
    for finding in standing:
        if finding.concept not in sited or any(
            knowledge.are_related(finding.concept, own) for own in target.own_cancers
        ):
            finding.set_aside("the trial's own cancer")
        elif not target.own_cancers and all(knowledge.are_related(finding.concept, other) for other in sited):
            finding.set_aside("the only cancer in the chart")
