"""Why each of a run's errors happened."""

from collections.abc import Iterator, Sequence
from functools import cache, cached_property, partial
from typing import TYPE_CHECKING, NamedTuple

from msgspec.structs import replace

from chartsift.engine.errors import ChartsiftError
from chartsift.engine.questions.question import Question, Unit
from chartsift.engine.records import NOT_MET, UNKNOWN, Answer, Basis, Case, Chart, Evidence
from chartsift.engine.stats.bootstrap import Scored
from chartsift.engine.stats.causes import Cause, cause_before_reading, cause_from_marks, cause_from_summary
from chartsift.store.answers.log import get_answer
from chartsift.store.corpus.notes import get_chart, get_note
from chartsift.store.project import Project
from chartsift.store.results.comparisons import marked_evidence, silent_value
from chartsift.store.workflows.results.evaluate import Evaluation, Result

if TYPE_CHECKING:
    from chartsift.store.workflows.runs.pipeline import ScreeningPlan


class Error(NamedTuple):
    case: Scored
    answer: Answer
    cause: Cause
    marks: Sequence[Evidence]
    """What reviewers marked as the evidence for the true value."""


def trace_errors(project: Project, evaluation: Evaluation) -> dict[Question, list[Error]]:
    if not evaluation.source.is_run:
        raise ChartsiftError(f"Only a run's errors can be traced, and {evaluation.source.name} is not a run")
    tracer = _Tracer(project, evaluation)
    return {result.question: list(tracer.errors(result)) for result in evaluation.scored}


def _was_understood(answer: Answer) -> bool:
    # Runs of format 1 say so only in their reasons.
    is_unread = answer.trace.unread or answer.reason.startswith("The rules did not understand")
    return not (is_unread and answer.value == UNKNOWN and answer.basis is Basis.RULES)


class _Tracer:
    def __init__(self, project: Project, evaluation: Evaluation) -> None:
        self._project, self._evaluation, self._run = project, evaluation, evaluation.source

    def errors(self, result: Result) -> Iterator[Error]:
        project, question, model = self._project, result.question, self._run.settings.model
        wrong = {Case(case.patient_id, case.note_id): case for case in result.card.cases if case.truth != case.answer}
        if not wrong:
            return
        marked, if_silent = marked_evidence(project, question, self._evaluation.against), self._if_silent(question)
        for case, scored in wrong.items():
            if not (stored := get_answer(project, self._run, question, *case)):
                continue
            answer, marks, understood = stored.answer, marked.get(case, ()), _was_understood(stored.answer)
            cause = cause_before_reading(answer, understood=understood, full_text=bool(model and model.full_text))
            if not cause and marks:
                chart = self._as_read(case)
                cause = cause_from_marks(
                    answer, if_silent, marks, chart, cache(partial(self._dropped, question, chart))
                )
            yield Error(scored, answer, cause or cause_from_summary(answer, if_silent), marks)

    def _if_silent(self, question: Question) -> str:
        if not question.is_criterion:
            return question.type.silent
        return silent_value(self._project, question, self._run) or question.criterion().if_silent or NOT_MET

    def _dropped(self, question: Question, chart: Chart) -> Sequence[Evidence] | None:
        if question.unit is Unit.NOTE or self._plan.terminology != self._run.settings.terminology:
            return None
        return self._plan.screener().summarize(chart, [question.id])[0].dropped

    def _as_read(self, case: Case) -> Chart:
        if case.note_id:
            return Chart(case.patient_id, (get_note(self._project, case.patient_id, case.note_id),))
        chart = get_chart(self._project, case.patient_id)
        return replace(chart, index_date=self._run.settings.as_of or chart.index_date)

    @cached_property
    def _plan(self) -> "ScreeningPlan":
        # Most errors are traced from what is stored, with no need to load a terminology.
        from chartsift.store.workflows.runs.pipeline import plan_for

        return plan_for(self._project, [result.question for result in self._evaluation.scored])
