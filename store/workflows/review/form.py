"""A case's form: each of its questions, as far as one reviewer may know."""

from msgspec.structs import replace

from chartsift.engine.questions.question import Question
from chartsift.engine.records import Case
from chartsift.store.project import Project
from chartsift.store.review.queue import CaseValues, Queue
from chartsift.store.workflows.review.request import Plan


def form_questions(plan: Plan) -> list[Question]:
    asked = plan.view.question
    return [each for each in plan.questions if each.unit is asked.unit] if asked in plan.questions else [asked]


def form_values(project: Project, plan: Plan, case: Case) -> dict[Question, CaseValues]:
    """That the reviewer saw them is recorded, in one write."""
    queues = {question: Queue(project, replace(plan.view, question=question), []) for question in form_questions(plan)}
    values = {question: queue.values(case) for question, queue in queues.items()}
    if unsaved := [queue.exposure for queue in queues.values() if queue.exposure.is_unsaved]:
        with project.transaction():
            for exposure in unsaved:
                exposure.save()
    return values
