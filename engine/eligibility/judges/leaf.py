"""Choosing the judge for a condition."""

from chartsift.engine.eligibility.findings import Bearing, Verdict, findings_for
from chartsift.engine.eligibility.judges.cancer import (
    doubt_partial_negatives,
    judge_attribute,
    judge_stage,
    set_aside_own_cancer,
    settle_biomarkers,
)
from chartsift.engine.eligibility.judges.course import judge_measurable, qualify_cancers, set_aside_treated
from chartsift.engine.eligibility.judges.person import judge_person
from chartsift.engine.eligibility.judges.presence import judge_presence, overrule
from chartsift.engine.eligibility.judges.reasons import Judged, silence
from chartsift.engine.eligibility.judges.values import judge_values
from chartsift.engine.eligibility.targets import Target
from chartsift.engine.eligibility.timing import fold_copies, place_in_present, place_in_window
from chartsift.engine.eligibility.weights import settle_units
from chartsift.engine.facts.cancer.lesions import MEASURABLE
from chartsift.engine.reader import ChartFacts


def judge_leaf(target: Target, chart: ChartFacts) -> Judged:
    condition, facts = target.condition, chart.of(target.watched)
    if condition.measure == "age" or condition.sex or condition.died:
        return judge_person(target, chart)
    if target.attribute:
        return judge_attribute(target, facts, chart)
    if MEASURABLE in target.watched:
        return judge_measurable(target, facts, chart)
    if not facts:
        return silence(target, []), []
    if condition.stage:
        return judge_stage(target, facts, chart)
    findings = fold_copies(findings_for(target, facts, chart), chart.knowledge)
    qualify_cancers(target, findings, chart)
    if target.window:
        place_in_window(findings, target.window, chart)
    if chart.knowledge.weight in target.roots:
        settle_units(findings)
    if target.bounds:
        return judge_values(target, findings), findings
    overrule(findings, chart.knowledge)
    settle_biomarkers(target, findings)
    if condition.result == "negative":
        doubt_partial_negatives(target, findings, chart)
    if condition.another:
        set_aside_own_cancer(target, findings, chart)
    was_ever = any(finding.bearing is Bearing.FOR for finding in findings)
    if condition.when in ("now", "formerly"):
        set_aside_treated(findings, chart)
    is_for_life = bool(target.roots) and chart.knowledge.for_life.issuperset(target.roots)
    if condition.when in ("now", "formerly") and not target.window and not is_for_life:
        place_in_present(findings, chart)
    verdict = judge_presence(target, findings, chart)
    if condition.when == "formerly" and was_ever and verdict.holds is not None:
        cited = verdict.cited or [finding for finding in findings if finding.out_of_window][-1:]
        verdict = Verdict(not verdict.holds, verdict.reason, cited)
    return verdict, findings
