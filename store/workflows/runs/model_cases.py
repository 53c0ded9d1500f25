"""The cases that a model run has left: each is either settled at no cost or a prompt to send."""

from collections.abc import Iterator, Sequence
from itertools import chain
from typing import NamedTuple

from msgspec.structs import replace

from chartsift.engine.llm.criterion_prompt import criterion_prompt
from chartsift.engine.llm.prompts import Prompt
from chartsift.engine.llm.settings import ModelSettings
from chartsift.engine.llm.variable_prompt import note_prompt, variable_prompt
from chartsift.engine.questions.question import Unit
from chartsift.engine.records import FAILED, Answer
from chartsift.store.answers.pending import pending_charts, pending_notes
from chartsift.store.models.exchanges import cached_reply
from chartsift.store.project import Project
from chartsift.store.workflows.runs.request import RunPlan


class ModelCase(NamedTuple):
    step: Prompt | Answer
    fingerprint: str


def model_cases(
    project: Project, plan: RunPlan, settings: ModelSettings, patients: int | None, among: Sequence[str] = ()
) -> Iterator[ModelCase]:
    """With a number of patients, those after that many have needed the model are left alone."""
    for cases in (_of_charts(project, plan, settings, among), _of_notes(project, plan, settings, among)):
        asked: set[str] = set()
        for step, fingerprint in cases:
            patient_id = (step.unanswered if isinstance(step, Prompt) else step).patient_id
            if len(asked) == patients and patient_id not in asked:
                break
            if isinstance(step, Prompt):
                asked.add(patient_id)
                step = _from_cache(project, step, settings) or step
            yield ModelCase(step, fingerprint)


def from_exchange(answer: Answer, exchange: int) -> Answer:
    return replace(answer, trace=replace(answer.trace, exchange=str(exchange)))


def _of_charts(project: Project, plan: RunPlan, settings: ModelSettings, among: Sequence[str]) -> Iterator[ModelCase]:
    variables = {question.id: question for question in plan.of_patients if not question.is_criterion}
    for task in chain.from_iterable(
        pending_charts(project, plan.run, plan.of_patients, among, plan.within[Unit.PATIENT])
    ):
        for summary in plan.screening.screener().summarize(task.subject, task.questions):
            variable = variables.get(summary.criterion.id)
            step = variable_prompt(summary, variable, settings) if variable else criterion_prompt(summary, settings)
            yield ModelCase(step, task.fingerprint)


def _of_notes(project: Project, plan: RunPlan, settings: ModelSettings, among: Sequence[str]) -> Iterator[ModelCase]:
    for question in plan.of_notes:
        reader, within = plan.screening.note_reader(question), plan.within[Unit.NOTE]
        for task in chain.from_iterable(pending_notes(project, plan.run, question, among=among, within=within)):
            yield ModelCase(note_prompt(task.subject, question, reader, settings), task.fingerprint)


def _from_cache(project: Project, prompt: Prompt, settings: ModelSettings) -> Answer | None:
    endpoint = settings.endpoint
    cached = cached_reply(project, endpoint, prompt.unanswered.patient_id, prompt.request(endpoint.model))
    if not cached:
        return None
    exchange, reply = cached
    answer = prompt.answer(reply)
    return None if answer.value == FAILED else from_exchange(answer, exchange)
