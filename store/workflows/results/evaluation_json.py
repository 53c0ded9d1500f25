"""Figures for scripts. An undefined figure is null, and `NAME_ci` is the 95% interval of `NAME`."""

from collections.abc import Mapping, Sequence
from typing import Any

import msgspec

from chartsift.engine.questions.question import Question
from chartsift.engine.records import FAILED, UNKNOWN
from chartsift.engine.stats.causes import Cause
from chartsift.engine.stats.intervals import Estimate
from chartsift.engine.stats.scorecard import Scorecard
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


def _estimates(**named: object) -> Json:
    figures: Json = {}
    for name, figure in named.items():
        match figure:
            case Estimate(value, interval):
                figures |= {name: value, f"{name}_ci": interval}
            case dict():
                figures[name] = _estimates(**figure)
            case Scorecard():
                figures[name] = _card(figure, **figure.shares(figure.classes[0]))
            case _:
                figures[name] = figure
    return figures


def _card(card: Scorecard, **more: object) -> Json:
    return {"n": card.confusion.n, "confusion": _matrix(card)} | _estimates(accuracy=card.accuracy, **more)


def _figures(result: Result) -> Json:
    card, weighted = result.card, result.weighted
    figures = _card(card, patients=card.patients, **result.question.type.metrics(card))
    return figures | {"weighted_by": weighted.sample, "unscored_strata": weighted.unscored_strata}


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
