"""A cancer's stage and other attributes, whether it is still active, and whether it is the trial's own."""

from collections.abc import Sequence

from msgspec.structs import replace

from chartsift.engine.eligibility.findings import Bearing, Finding, Verdict, finding_of, findings_for
from chartsift.engine.eligibility.judges.presence import judge_presence
from chartsift.engine.eligibility.judges.reasons import Judged, bearing_so, fit_in_words, silence, told
from chartsift.engine.eligibility.targets import Target
from chartsift.engine.eligibility.timing import place_in_window
from chartsift.engine.facts.cancer.attributes import CATEGORIES, CURRENT_STAGE, GRADE, MARGIN, NODE_STATUS, meets
from chartsift.engine.facts.cancer.report import words
from chartsift.engine.facts.cancer.stages import stage_group
from chartsift.engine.facts.cancer.variants import has_variant, is_specific
from chartsift.engine.facts.fact import Fact
from chartsift.engine.reader import ChartFacts
from chartsift.engine.records import Assertion
from chartsift.engine.terminology.concepts import Kind

_M = CATEGORIES["M", ""]
# A chart would say so if it were so.
_NEWS = {NODE_STATUS: "positive", MARGIN: "positive", _M: "M1"}
_TIERS = {"high": {"3", "4"}, "low": {"1", "2"}}


def judge_attribute(target: Target, facts: Sequence[Fact], chart: ChartFacts) -> Judged:
    """Each note's own answer counts, but margins that were cleared later are clear."""
    findings = list(map(finding_of, facts))
    for finding in findings:
        fact = finding.fact
        if fact.context.assertion is Assertion.UNCERTAIN and _fits(fact, target):
            finding.bearing = Bearing.DOUBT
        elif fact.is_affirmed and not fact.superseded:
            fit = _fits(fact, target)
            finding.bearing = Bearing.FOR if fit else Bearing.DOUBT if fit is None else Bearing.AGAINST
            finding.remark = fit_in_words(fit, target) if target.bounds else ""
    if target.window:
        place_in_window(findings, target.window, chart)
    standing = [finding for finding in findings if finding.bearing is not Bearing.NONE]
    is_news = target.attribute in _NEWS and all(v.startswith(_NEWS[target.attribute]) for v in target.condition.values)
    if target.attribute == MARGIN or target.condition.when == "now" or (target.attribute in _NEWS and not is_news):
        latest = max(standing, key=lambda finding: finding.fact.recency, default=None)
        standing = [finding for finding in standing if latest and finding.fact.order == latest.fact.order]
    for bearing, holds in ((Bearing.FOR, True), (Bearing.DOUBT, None), (Bearing.AGAINST, False)):
        if cited := bearing_so(standing, bearing)[-1:]:
            return Verdict(holds, f"{target.title}: {told(cited[0])}", cited), findings
    verdict = silence(target, findings)
    has_cancer = any(fact.is_affirmed for report in chart.reports for fact in report.cancers)
    is_news = is_news or _would_be_graded(target, chart)
    return replace(verdict, holds=None if has_cancer and not is_news else False), findings


def _would_be_graded(target: Target, chart: ChartFacts) -> bool:
    """A pathologist who describes a tumor says so if it is poorly differentiated."""
    return (
        target.attribute == GRADE
        and {*target.condition.values} <= {"high", *_TIERS["high"]}
        and any(report.is_pathology and report.cancers for report in chart.reports)
        and not any(words("graded_by_name").search(report.text) for report in chart.reports)
    )


def _fits(fact: Fact, target: Target) -> bool | None:
    if fact.amount:
        return target.admits(fact.amount)
    fits = [meets(fact.result, value) for value in target.condition.values]
    if (
        fact.concept == GRADE
        and not any(fits)
        and (grades := _TIERS.get(fact.result, set()) & {*target.condition.values})
    ):
        return True if grades == _TIERS[fact.result] else None
    return True if any(fits) else None if None in fits else False


def judge_stage(target: Target, facts: Sequence[Fact], chart: ChartFacts) -> Judged:
    knowledge = chart.knowledge
    named = [m for m in facts if m.concept in knowledge.cancers and m.concept not in knowledge.metastases]
    cancers = findings_for(target, [m for m in facts if m.concept in target.concepts], chart)
    has_cancer = judge_presence(target, cancers, chart)
    if not has_cancer.holds:
        return has_cancer, cancers
    own = {(m.order, m.term) for m in named if m.concept in target.concepts}
    others = [
        m
        for m in named
        if m.concept not in knowledge.unsited_cancers
        and m.is_affirmed
        and (m.order, m.term) not in own
        and not any(knowledge.are_related(m.concept, root) for root in target.roots)
    ]
    stages = findings_for(target, chart.of({CURRENT_STAGE}), chart)
    for stage in bearing_so(stages, Bearing.FOR):
        fact = stage.fact
        beside = [m for m in named if (m.order, m.sentence) == (fact.order, fact.sentence)]
        nearest = min(beside, key=lambda m: (abs(m.term[0] - fact.term[0]), m not in others), default=None)
        if nearest in others:
            stage.set_aside("another cancer")
        elif others and not nearest:
            stage.bearing, stage.remark = Bearing.DOUBT, "the chart has more than one cancer"
    findings, standing = cancers + stages, bearing_so(stages, Bearing.FOR)
    if not standing:
        denied = [finding_of(m) for m in chart.of({_M}) if m.result == "M0" and m.is_affirmed][-1:]
        if denied and {*map(stage_group, target.condition.stage)} == {"IV"} and not bearing_so(stages, Bearing.DOUBT):
            return Verdict(False, told(denied[0]), denied), findings + denied
        return Verdict(None, f"{has_cancer.reason}, with no stage given", has_cancer.cited), findings
    # Cancer that has spread stays so, whatever stage at diagnosis a later note repeats.
    spread = sorted((stage for stage in standing if stage_group(stage.value) == "IV"), key=lambda s: len(s.value))
    latest = (spread or [stage for stage in standing if not stage.fact.inputs] or standing)[-1]
    fits = [meets(latest.value, stage) for stage in target.condition.stage]
    holds = True if any(fits) else None if None in fits else False
    reason = f"{has_cancer.cited[0].fact.name}, stage {latest.value}"
    return Verdict(holds, reason, [has_cancer.cited[0], latest]), findings


def settle_biomarkers(target: Target, findings: Sequence[Finding]) -> None:
    """A result answers the doubt that is left by a bare name, an earlier equivocal test or an unnamed variant."""
    results = [each.fact for each in bearing_so(findings, Bearing.AGAINST) if each.concept.kind is Kind.BIOMARKER]
    for finding in bearing_so(findings, Bearing.DOUBT) if results else ():
        fact = finding.fact
        if not (fact.result and fact.is_affirmed) or fact.concept not in target.concepts:
            is_answered = True
        elif fact.result == "equivocal":
            is_answered = any(each.order > fact.order for each in results)
        else:
            is_answered = any(
                is_specific(each.variant)
                and (each.result == "positive" or any(has_variant(each.variant, v) for v in target.condition.values))
                for each in results
            )
        if is_answered:
            finding.bearing = Bearing.NONE


def doubt_partial_negatives(target: Target, findings: Sequence[Finding], chart: ChartFacts) -> None:
    """Hormone receptors are negative only if each of them is."""
    negative = {finding.concept for finding in bearing_so(findings, Bearing.FOR)}
    positive = {finding.concept for finding in bearing_so(findings, Bearing.AGAINST)}
    for root in target.roots:
        kinds = chart.knowledge.below(root) - {root}
        for finding in bearing_so(findings, Bearing.FOR):
            if finding.concept in kinds and not kinds <= negative:
                finding.bearing = Bearing.NONE if kinds & positive else Bearing.DOUBT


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
