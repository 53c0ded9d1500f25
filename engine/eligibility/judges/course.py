"""Where a cancer now stands: whether it is active, measurable, treated, recurrent, resectable or advanced."""

import datetime
from collections.abc import Callable, Sequence
from itertools import combinations

from msgspec.structs import replace

from chartsift.engine.eligibility.findings import Bearing, Finding, Verdict, finding_of
from chartsift.engine.eligibility.judges.reasons import Judged, bearing_so, silence, told
from chartsift.engine.eligibility.targets import Target
from chartsift.engine.facts.cancer.attributes import CURRENT_STAGE
from chartsift.engine.facts.cancer.course import account_of, is_active, is_recurrent, is_treated, is_unresectable
from chartsift.engine.facts.cancer.organs import sites_of_cancers
from chartsift.engine.facts.cancer.report import words
from chartsift.engine.facts.cancer.stages import stage_group
from chartsift.engine.facts.fact import Fact
from chartsift.engine.reader import ChartFacts
from chartsift.engine.records import Assertion

CURED_AFTER = datetime.timedelta(5 * 365)
_NOT_THEIRS = (Assertion.NEGATED, Assertion.FAMILY)
# The reader of each qualifier, and the answer that meets it.
_STATES: dict[str, tuple[Callable[[str], bool | None], bool]] = {
    "untreated": (is_treated, False),
    "treated": (is_treated, True),
    "recurrent": (is_recurrent, True),
    "relapsed": (is_recurrent, True),
    "unresectable": (is_unresectable, True),
    "resectable": (is_unresectable, False),
}
# The stages that meet each qualifier, and those that do not.
_STAGES = {
    "locally advanced": ({"III"}, {"0", "I"}),
    "advanced": ({"IIIB", "IIIC", "IV"}, {"0", "I", "II"}),
    "early stage": ({"0", "I", "II"}, {"IV"}),
}


def judge_measurable(target: Target, facts: Sequence[Fact], chart: ChartFacts) -> Judged:
    """The latest note that tells decides, unless a later one tells of spread."""
    findings = list(map(finding_of, facts))
    standing = [finding for finding in findings if finding.fact.is_affirmed and not finding.fact.superseded]
    if not standing:
        return silence(target, findings), findings
    latest, knowledge = standing[-1], chart.knowledge
    holds: bool | None = latest.value == "yes"
    latest.bearing = Bearing.FOR if holds else Bearing.AGAINST
    cancers = [fact for report in chart.reports for fact in report.cancers]
    if holds and latest.fact.name[0].isdigit() and all(f.context.assertion in _NOT_THEIRS for f in cancers):
        holds, latest.remark = None, "not said to be cancer"
    elif not holds and any(
        fact.order > latest.fact.order and fact.is_affirmed and fact.concept in knowledge.metastases for fact in cancers
    ):
        holds, latest.remark = None, "and a later note has metastases"
    return Verdict(holds, f"{target.title}: {told(latest)}", [latest]), findings


def qualify_cancers(target: Target, findings: Sequence[Finding], chart: ChartFacts) -> None:
    """A cancer's qualifier is told by its stage, or by what its note goes on to say. The last to tell decides."""
    qualifier = (*target.condition.only_with, "")[0]
    if qualifier not in (*_STATES, *_STAGES):
        return
    named = [f for f in findings if f.bearing in (Bearing.FOR, Bearing.DOUBT) and f.fact.is_affirmed]
    named = [finding for finding in named if finding.concept in chart.knowledge.cancers]
    if qualifier in _STATES:
        read, wanted = _STATES[qualifier]
        # Whether any other cancer was treated turns on its drugs too.
        named = [each for each in named if read is not is_treated or each.concept in chart.knowledge.metastases]
        states = [(finding, read(account_of(finding.fact, chart.reports[finding.fact.order]))) for finding in named]
        fits = [(finding, state == wanted) for finding, state in states if state is not None]
        fits = [fit for fit in fits if fit[1] and read is is_recurrent] or fits
        for finding in (each for each in bearing_so(named, Bearing.FOR) if qualifier not in each.fact.before.lower()):
            finding.bearing, finding.remark = Bearing.DOUBT, f"not said to be {qualifier}"
    else:
        staged = [fact for fact in chart.of({CURRENT_STAGE}) if fact.is_affirmed and not fact.superseded]
        stages = [fact.result for fact in sorted(staged, key=lambda f: (stage_group(f.result) == "IV", not f.inputs))]
        stage = {*stages[-1:], *map(stage_group, stages[-1:])}
        is_met, is_unmet = (not stage.isdisjoint(listed) for listed in _STAGES[qualifier])
        is_told = (is_met or is_unmet) and not bearing_so(named, Bearing.FOR) and _has_one_cancer(chart)
        fits = [(finding, is_met) for finding in named[-1:] if is_told]
    if fits:
        for finding in named:
            finding.bearing, finding.remark = Bearing.NONE, ""
        decisive, fit = fits[-1]
        decisive.bearing, decisive.remark = (Bearing.FOR, qualifier) if fit else (Bearing.AGAINST, f"not {qualifier}")


def _has_one_cancer(chart: ChartFacts) -> bool:
    knowledge = chart.knowledge
    named = {fact.concept for report in chart.reports for fact in report.cancers if fact.is_affirmed}
    sited = named & sites_of_cancers(knowledge).keys()
    return all(knowledge.are_related(one, other) for one, other in combinations(sited, 2))


def set_aside_treated(findings: Sequence[Finding], chart: ChartFacts) -> None:
    """A cancer that was cut out or is in remission is not active. One that was treated may or may not be."""
    for finding in bearing_so(findings, Bearing.FOR):
        fact = finding.fact
        if finding.concept not in chart.knowledge.cancers:
            continue
        account = account_of(fact, chart.reports[fact.order])
        active, cue = is_active(account) or (True, "")
        if finding.concept in chart.knowledge.metastases:
            is_quiet = is_treated(account) and words("quiet").search(account) and not (active and cue)
            active = False if is_quiet else None if active is False and not cue.startswith(("no", "remi")) else active
        elif active is None and fact.date and fact.note.date and fact.note.date - fact.date > CURED_AFTER:
            active = False if cue.endswith("ectomy") else None
        if active and cue:
            # It is going on, though it began in the past.
            finding.fact = replace(fact, context=fact.context._replace(past=False))
        elif active is False:
            finding.assertion, finding.cue, finding.bearing = Assertion.STOPPED, cue, Bearing.AGAINST
        elif active is None:
            finding.bearing, finding.remark = Bearing.DOUBT, f"{cue}, and not said to be active"
