"""Asking the rules for the performance status of every note, in one step."""

from chartsift.engine.performance.question import ECOG
from chartsift.store.project import Project
from chartsift.store.workflows.progress import Listener, unheard
from chartsift.store.workflows.questions.add_questions import add_questions
from chartsift.store.workflows.runs.run import RunReport, RunRequest, run


def answer_notes(project: Project, *, progress: Listener = unheard) -> RunReport:
    add_questions(project, "ps")
    return run(project, RunRequest(questions=[ECOG.id]), progress=progress)
