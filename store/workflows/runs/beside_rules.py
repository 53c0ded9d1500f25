"""A model's answers beside the rules' answers to the same cases."""

from typing import NamedTuple

from msgspec.structs import replace

from chartsift.engine.questions.question import Question
from chartsift.engine.records import Answer
from chartsift.store.answers.log import get_answer
from chartsift.store.answers.pending import count_pending
from chartsift.store.answers.sources import GOLD, SourceKind, claim_source, get_source
from chartsift.store.corpus.notes import get_chart, get_note
from chartsift.store.models.exchanges import latest_asked
from chartsift.store.project import Project
from chartsift.store.review.blinding import Exposure
from chartsift.store.workflows.progress import Listener, unheard
from chartsift.store.workflows.runs.request import RunPlan, plan_run
from chartsift.store.workflows.runs.run import RunReport, RunRequest, run

CASES_SHOWN = 30


class SideBySide(NamedTuple):
    model: Answer
    stale: bool
    rules: str
    gold: str | None


def matching_rules_run(project: Project, request: RunRequest, *, progress: Listener = unheard) -> str:
    """The name of a rules run, brought up to date, with the questions and the date of a model's run."""
    settings = plan_run(project, request).run.settings
    by_rules = RunRequest(settings=replace(settings, model=None), questions=request.questions)
    plan = plan_run(project, by_rules)
    if any(count_pending(project, plan.run, question, plan.within[question.unit]) for question in plan.questions):
        run(project, by_rules, progress=progress)
    return plan.run.name


def run_beside_rules(project: Project, request: RunRequest, *, progress: Listener = unheard) -> RunReport:
    """The rules go first, so that the model's run is the latest."""
    matching_rules_run(project, request, progress=progress)
    return run(project, request, progress=progress)


def latest_answers(project: Project, plan: RunPlan, reviewer: str) -> list[SideBySide]:
    """What a run's model last said to the plan's one question. That the reviewer saw it is recorded.

    The rules answer afresh, so that a trial on a few patients needs no run of theirs.
    """
    [question] = plan.questions
    gold, rows = get_source(project, GOLD), []
    viewer = claim_source(project, reviewer, SourceKind.REVIEWER)
    exposure = Exposure(project, viewer, question)
    for patient_id, note_id in latest_asked(project, plan.run, question.id, viewer, CASES_SHOWN):
        if said := get_answer(project, plan.run, question, patient_id, note_id):
            label = get_answer(project, gold, question, patient_id, note_id)
            rules = _by_rules(project, plan, question, said.answer)
            rows.append(SideBySide(said.answer, said.stale, rules.value, label.answer.value if label else None))
            exposure.add((patient_id, note_id or None), prediction=True, label=bool(label))
    exposure.save()
    return rows


def _by_rules(project: Project, plan: RunPlan, question: Question, case: Answer) -> Answer:
    if case.note_id:
        return plan.screening.note_reader(question).answer(get_note(project, case.patient_id, case.note_id))
    return plan.screening.screener().screen(get_chart(project, case.patient_id), [question.id])[0]
