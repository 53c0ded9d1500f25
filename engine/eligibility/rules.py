"""One reasoner for every criterion, driven by the criterion's data."""

from collections.abc import Sequence
from typing import NamedTuple

from msgspec.structs import replace

from chartsift.engine.eligibility.criteria import Condition
from chartsift.engine.eligibility.summarizer import Summary
from chartsift.engine.records import MET, NOT_MET, UNKNOWN, Answer, Assertion, Basis, Evidence


class _Verdict(NamedTuple):
    holds: bool | None
    reason: str
    cited: Sequence[Evidence] = ()


def decide(summary: Summary) -> Answer:
    criterion, sentences = summary.criterion, summary.sentences
    verdict = _judge(criterion, summary)
    value = {True: MET, False: NOT_MET, None: UNKNOWN}[verdict.holds]
    if not summary.findings:
        basis, value, reason = Basis.RULES, UNKNOWN, "The rules do not understand this question; give it concepts"
    elif not sentences:
        basis, value, reason = Basis.SILENCE, criterion.if_silent or value, "Nothing in the chart bears on this"
    else:
        basis, reason = Basis.RULES, verdict.reason
    cited = {(e.note_id, e.start): replace(e, cited=True) for e in verdict.cited}
    evidence = tuple(cited.get((e.note_id, e.start), e) for e in sentences)
    return Answer(criterion.id, summary.chart.patient_id, None, value, basis, reason, evidence, summary.trace)


def _judge(condition: Condition, summary: Summary) -> _Verdict:
    verdict = _enough_parts(condition, summary) if condition.parts else _found(condition, summary)
    return verdict._replace(holds=not verdict.holds) if condition.absent and verdict.holds is not None else verdict


def _enough_parts(condition: Condition, summary: Summary) -> _Verdict:
    verdicts = [_judge(part, summary) for part in condition.parts]
    held = [verdict for verdict in verdicts if verdict.holds]
    need = condition.need or len(verdicts)
    could_hold = sum(verdict.holds is not False for verdict in verdicts) >= need
    reason = "; ".join([f"{len(held)} of the {need} parts needed", *(verdict.reason for verdict in held)])
    cited = [evidence for verdict in held for evidence in verdict.cited]
    return _Verdict(True if len(held) >= need else None if could_hold else False, reason, cited)


def _found(condition: Condition, summary: Summary) -> _Verdict:
    counting: dict[str, Evidence] = {}
    for evidence in summary.findings.get(condition, ()):
        ended = evidence.assertion is Assertion.STOPPED
        if ended and condition.when == "now":
            counting.pop(evidence.concept, None)
        elif _counts(evidence, condition) and (not evidence.mark or (ended and not condition.within)):
            counting[evidence.concept] = evidence
    cited = list(counting.values())
    if len(cited) < condition.distinct:
        return _Verdict(False, f"No mention of {' or '.join(condition.concepts)} counts")
    if condition.within and not any(evidence.date for evidence in cited):
        return _Verdict(None, f"{cited[0].concept} is mentioned with no date", cited)
    return _Verdict(True, ", ".join(_describe(evidence, condition) for evidence in cited), cited)


def _counts(evidence: Evidence, condition: Condition) -> bool:
    return not condition.is_measurement or (bool(evidence.value) and condition.admits(float(evidence.value)))


def _describe(evidence: Evidence, condition: Condition) -> str:
    value = f" {evidence.value}" if condition.is_measurement else ""
    return evidence.concept + value + (f" on {evidence.date}" if evidence.date else "")
