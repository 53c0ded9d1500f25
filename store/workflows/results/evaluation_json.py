"""Figures for scripts. An undefined figure is null, and `NAME_ci` is the 95% interval of `NAME`."""

from collections.abc import Mapping, Sequence
from typing import Any

import msgspec

from chartsift.engine.records import FAILED, MET, UNKNOWN
from chartsift.engine.stats.causes import Cause
from chartsift.engine.stats.confusion import accuracy
from chartsift.engine.stats.intervals import Estimate
from chartsift.engine.stats.scorecard import REPORTED, Scorecard, both_graded, level_shares
from chartsift.store.answers.questions import Question
from chartsift.store.workflows.results.audit import Audit
from chartsift.store.workflows.results.error_causes import Error
from chartsift.store.workflows.results.evaluate import Evaluation, Result
from chartsift.store.workflows.results.side_by_side import Change, SideBySide

Json = dict[str, Any]


def evaluation_json(evaluation: Evaluation) -> Json:
    questions = {result.question.id: _figures(result) | _counts(result) for result in evaluation.scored}
    unscored = {result.question.id: _counts(result) for result in evaluation.results if not result.comparison.scored}
    figures: Json = {"source": evaluation.source.name, "against": evaluation.against.name}
    figures |= {"scope": msgspec.to_builtins(evaluation.scope), "questions": questions, "unscored": unscored}
    if table := evaluation.official:
        for id_, scores in table.criteria.items():
            questions[id_] |= scores._asdict()
        figures |= _estimates(**{f"{name}_f1": f1 for name, f1 in evaluation.pooled.items()})
        figures |= {"micro": table.micro._asdict(), "macro": table.macro._asdict()}
    return figures


def side_by_side_json(both: SideBySide) -> Json:
    runs = [
        {"name": side.source.name, "seconds": side.source.seconds, "usage": msgspec.to_builtins(usage)}
        for side, usage in zip((both.first, both.second), both.usage, strict=True)
    ]
    questions = {question.id: _change(change) for question, change in both.questions.items()}
    figures = {"first": runs[0], "second": runs[1], "against": both.second.against.name, "unpaired": both.unpaired}
    return figures | {"questions": questions} | {f"{name}_f1": _change(f1) for name, f1 in both.pooled.items()}


def causes_json(errors: Mapping[Question, Sequence[Error]], *, with_ids: bool) -> Json:
    """For each question and cause, a count or, with ids, the cases."""

    def entry(own: Sequence[Error], cause: Cause) -> object:
        cases = [error.case for error in own if error.cause is cause]
        return [{"patient_id": case.patient_id, "note_id": case.note_id} for case in cases] if with_ids else len(cases)

    return {question.id: {cause.name.lower(): entry(own, cause) for cause in Cause} for question, own in errors.items()}


def audit_json(audit: Audit) -> Json:
    counts = {finding.name.lower(): len(cases) for finding, cases in audit.cases.items()}
    about = {"question": audit.question.id, "run": audit.sample.design.run, "population": audit.population}
    return about | counts | _estimates(share=audit.share) | {"estimate": audit.estimate, "at_most": audit.at_most}


def _estimates(**estimates: Estimate) -> Json:
    figures: Json = {}
    for name, estimate in estimates.items():
        figures |= {name: estimate.value, f"{name}_ci": estimate.interval}
    return figures


def _figures(result: Result) -> Json:
    card = result.card
    figures = {"n": card.confusion.n, "patients": card.patients} | _estimates(accuracy=card.accuracy, kappa=card.kappa)
    figures |= {"confusion": _matrix(card), "weighted_by": result.weighted.sample}
    figures |= {"unscored_strata": result.weighted.unscored_strata}
    if not result.question.per_note:
        return figures | _shares(card, MET) | _estimates(overall_f1=card.overall_f1)
    reported = result.reported
    by_patient = {"n": reported.confusion.n, "confusion": _matrix(reported)} | _estimates(accuracy=reported.accuracy)
    return figures | {
        "accuracy_ci_over_patients": card.estimate(accuracy).interval,
        "both_graded": len(card.cases_where(both_graded)),
        **_estimates(linear_kappa=card.weighted_kappa(1), quadratic_kappa=card.weighted_kappa(2)),
        "levels": {level: _shares(card, level) for level in card.classes},
        "reported": by_patient | _shares(reported, REPORTED),
    }


def _shares(card: Scorecard, level: str) -> Json:
    return _estimates(**{name: card.share(share) for name, share in level_shares(level).items()})


def _matrix(card: Scorecard) -> Json:
    matrix: Json = {}
    for (truth, answer), count in sorted(card.confusion.counts.items()):
        matrix.setdefault(truth, {})[answer] = count
    return matrix


def _counts(result: Result) -> Json:
    comparison = result.comparison
    return {
        "cases": comparison.cases,
        "unlabelled": comparison.unlabelled,
        **{why.value: len(cases) for why, cases in comparison.apart.items()},
        **{value: result.card.confusion.answers(value) for value in (UNKNOWN, FAILED)},
        "saw_prediction": len(comparison.seen),
        "saw_prediction_unrecorded": comparison.unrecorded,
    }


def _change(change: Change) -> Json:
    paired, figure = change
    counts = {
        "n": len(paired.cases),
        "fixed": len(paired.fixed),
        "broken": len(paired.broken),
        "p_value": paired.p_value,
    }
    return {"first": figure.first, "second": figure.second} | _estimates(difference=figure.gain) | counts
