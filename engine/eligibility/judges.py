"""The verdict on one condition with no parts: a finding, a measurement, age, sex or a stage."""

import datetime
import re
from collections.abc import Sequence

from chartsift.engine.eligibility.describe import bounds_in_words
from chartsift.engine.eligibility.findings import Bearing, Finding, Verdict, finding_of, findings_for
from chartsift.engine.eligibility.targets import Target
from chartsift.engine.eligibility.timing import fold_copies, place_in_present, place_in_window
from chartsift.engine.facts.fact import Mention
from chartsift.engine.facts.oncology import stage_group
from chartsift.engine.reader import Facts
from chartsift.engine.records import Assertion

MOST_CITED = 3
_RULED_OUT = ("ruled out", "ruled out for", "r/o'd", "excluded")
_NODAL = re.compile(r"(?i)\bnod(?:e|es|al)\b|lymph|axilla")

Judged = tuple[Verdict, list[Finding]]


def judge_leaf(target: Target, mentions: Sequence[Mention], facts: Facts) -> Judged:
    condition = target.condition
    if condition.measure == "age" or condition.sex:
        return _judge_person(target, facts)
    if condition.measure:
        mentions = list(facts.performance(condition.measure))
    if not mentions:
        return _silence(target, []), []
    if condition.stage:
        return _judge_stage(target, mentions, facts)
    findings = fold_copies(findings_for(target, mentions, facts), facts.knowledge)
    if target.window:
        place_in_window(findings, target.window, facts)
    if target.bounds:
        return _judge_values(target, findings), findings
    _undo_ruled_out(findings)
    if condition.another:
        _set_aside_own_cancer(target, findings, facts)
    was_ever = any(finding.bearing is Bearing.FOR for finding in findings)
    is_for_life = bool(target.roots) and facts.knowledge.for_life.issuperset(target.roots)
    if condition.when in ("now", "formerly") and not target.window and not is_for_life:
        place_in_present(findings, facts)
    verdict = _judge_presence(target, findings, facts)
    if condition.when == "formerly" and was_ever and verdict.holds is not None:
        cited = verdict.cited or [finding for finding in findings if finding.out_of_window][-1:]
        verdict = Verdict(not verdict.holds, verdict.reason, cited)
    return verdict, findings


def _judge_presence(target: Target, findings: Sequence[Finding], facts: Facts) -> Verdict:
    best = {f.concept: f for f in sorted(findings, key=_strength) if f.bearing is Bearing.FOR}
    cited = sorted(best.values(), key=_strength, reverse=True)
    needed = target.condition.distinct
    if needed > 1:
        # "A beta blocker" and "metoprolol" are one drug.
        cited = [f for f in cited if len(facts.knowledge.below(f.concept) & best.keys()) == 1]
    if len(cited) >= needed:
        cited = cited[: max(needed, MOST_CITED)]
        return Verdict(True, "; ".join(map(told, cited[:needed])), cited)
    if doubts := _with(findings, Bearing.DOUBT):
        return Verdict(None, told(doubts[-1]), doubts[-1:])
    if cited:
        return Verdict(False, f"only {', '.join(f.mention.name for f in cited)}, and {needed} are needed", cited, True)
    if against := _with(findings, Bearing.AGAINST):
        return Verdict(False, told(against[-1]), against[-1:])
    return _silence(target, findings)


def _judge_values(target: Target, findings: Sequence[Finding]) -> Verdict:
    is_latest = target.condition.when == "now"
    fits: list[tuple[Finding, bool | None]] = []
    for finding in sorted(findings, key=lambda f: (f.date or datetime.date.min, f.mention.order)):
        amounts = [a for a in finding.mention.amounts if not (a.earlier and (is_latest or target.window))]
        if amounts and finding.bearing in (Bearing.FOR, Bearing.DOUBT):
            amount = amounts[-1] if is_latest else next(filter(target.admits, amounts), amounts[-1])
            fits.append((finding, target.admits(amount)))
            finding.value = amount.shown
            finding.remark = ", ".join(filter(None, [finding.remark, _fit(fits[-1][1], target)]))
    if is_latest and target.condition.measure and fits and fits[-1][1] is None:
        # The latest score lies across the bound, and an older one cannot settle that.
        return Verdict(None, told(fits[-1][0]), [fits[-1][0]])
    # A word such as "elevated" decides only where it can. A number always can.
    decided = [(finding, fit) for finding, fit in fits if finding.bearing is Bearing.FOR and fit is not None]
    chosen = decided if is_latest else [(finding, fit) for finding, fit in decided if fit] or decided
    undated = [finding for finding, fit in fits if finding.bearing is Bearing.DOUBT and fit]
    if undated and not (chosen and chosen[-1][1]):
        return Verdict(None, told(undated[-1]), undated[-1:])
    if not chosen:
        return _silence(target, findings)
    finding, fit = chosen[-1]
    return Verdict(fit, told(finding) + (" (the latest)" if is_latest and len(decided) > 1 else ""), [finding])


def _fit(admitted: bool | None, target: Target) -> str:
    return {True: "", False: "not ", None: "which may or may not be "}[admitted] + bounds_in_words(target.bounds)


def _judge_person(target: Target, facts: Facts) -> Judged:
    condition = target.condition
    holds: bool | None
    if condition.sex and facts.sex:
        value, mention = facts.sex
        holds, reason = value == condition.sex, f"the patient is {value}"
    elif condition.measure and facts.age:
        age, mention = facts.age
        holds = target.admits(age)
        reason = f"age {age.shown}, {_fit(holds, target)}"
    else:
        return _silence(target, []), []
    # Where silence would say the same, being an adult is no news.
    if not holds and condition.if_silent == "not met":
        return Verdict(False, reason), []
    findings = [finding_of(mention)] if mention else []
    if mention and holds and condition.measure:
        findings += map(finding_of, facts.age_restated(mention))
    for finding in findings:
        finding.remark = reason
    return Verdict(holds, reason + ("" if mention else ", by the patient table"), findings), findings


def _judge_stage(target: Target, mentions: Sequence[Mention], facts: Facts) -> Judged:
    knowledge = facts.knowledge
    named = [m for m in mentions if m.concept in knowledge.cancers and m.concept not in knowledge.metastases]
    cancers = findings_for(target, [m for m in mentions if m.concept in target.concepts], facts)
    has_cancer = _judge_presence(target, cancers, facts)
    if not has_cancer.holds:
        return has_cancer, cancers
    others = [
        m
        for m in named
        if m.concept not in target.concepts | knowledge.unsited_cancers
        and m.reading.assertion is Assertion.AFFIRMED
        and not any(knowledge.are_related(m.concept, root) for root in target.roots)
    ]
    spread = [m for m in mentions if m.concept in knowledge.metastases]
    stages = findings_for(target, sorted([*facts.stages, *spread], key=lambda m: (m.order, m.term)), facts)
    for stage in _with(stages, Bearing.FOR):
        mention = stage.mention
        beside = [m for m in named if (m.order, m.sentence) == (mention.order, mention.sentence)]
        nearest = min(beside, key=lambda m: abs(m.term[0] - mention.term[0]), default=None)
        stage.value = mention.result or "IV"
        if nearest in others:
            stage.set_aside("another cancer")
        elif not mention.result and _NODAL.search(mention.before[-20:] + mention.name + mention.after[:45]):
            stage.set_aside("lymph nodes")
        elif others and not nearest:
            stage.bearing, stage.remark = Bearing.DOUBT, "the chart has more than one cancer"
    findings, standing = cancers + stages, _with(stages, Bearing.FOR)
    if not standing:
        denied = _with(stages, Bearing.AGAINST)[-1:] if target.condition.stage == ("IV",) else []
        if denied and not _with(stages, Bearing.DOUBT):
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
    return Verdict(holds, f"{has_cancer.cited[0].mention.name}, stage {found}", [has_cancer.cited[0], latest]), findings


def _undo_ruled_out(findings: Sequence[Finding]) -> None:
    """A diagnosis that opens a note may be ruled out by its end."""
    for ruling in findings:
        if ruling.cue in _RULED_OUT:
            for finding in _with(findings, Bearing.FOR):
                said = finding.mention
                is_before = said.order == ruling.mention.order and said.term < ruling.mention.term
                if is_before and finding.concept == ruling.concept and not (said.reading.past or said.dated):
                    finding.set_aside(ruling.cue)


def _set_aside_own_cancer(target: Target, findings: Sequence[Finding], facts: Facts) -> None:
    knowledge = facts.knowledge
    standing = _with(findings, Bearing.FOR)
    sited = {f.concept for f in standing} - knowledge.unsited_cancers - knowledge.metastases
    for finding in standing:
        if finding.concept not in sited or any(
            knowledge.are_related(finding.concept, own) for own in target.own_cancers
        ):
            finding.set_aside("the trial's own cancer")
        elif not target.own_cancers and all(knowledge.are_related(finding.concept, other) for other in sited):
            finding.set_aside("the only cancer in the chart")


def _silence(target: Target, findings: Sequence[Finding]) -> Verdict:
    """Nothing speaks of the patient. The nearest miss is named, so that a reviewer knows where to look."""
    reason = f"nothing on {'sex' if target.condition.sex else target.title}"
    misses = [finding for finding in findings if finding.out_of_window] or findings
    nearest = [max(reversed(misses), key=lambda f: f.date or datetime.date.min)] if misses else []
    for finding in nearest:
        reason = told(finding) + (
            f", outside the {target.window}" if finding.out_of_window and finding.date and target.window else ""
        )
    return Verdict(None if target.is_required else False, reason, nearest, assumed=True)


def told(finding: Finding) -> str:
    """A finding in a colleague's words: "NSTEMI on 2019-05-20, 74 days before the index date"."""
    mention, date = finding.mention, finding.date
    words = mention.name if finding.value.lower() in mention.name.lower() else f"{mention.name} {finding.value}"
    if mention.concept.id == "performance status":
        words = finding.value
    if finding.assertion is not Assertion.AFFIRMED:
        words += f" ({finding.assertion.value}: {finding.cue})"
    dated = mention.dated
    if date and dated and not dated.since and dated.earliest != dated.latest and date == dated.date:
        words += f" in {date:%Y-%m}" if (dated.latest - dated.earliest).days < 100 else f" around {date:%Y}"
    elif date:
        words += f" on {date}" if (dated and not dated.since) or not mention.reading.past else f", noted {date}"
    return f"{words}, {finding.remark}" if finding.remark else words


def _with(findings: Sequence[Finding], bearing: Bearing) -> list[Finding]:
    return [finding for finding in findings if finding.bearing is bearing]


def _strength(finding: Finding) -> tuple[bool, bool, int]:
    """The plainest statement is cited: affirmed before stopped, dated before undated, later before earlier."""
    return finding.assertion is Assertion.AFFIRMED, finding.mention.dated is not None, finding.mention.order
