"""Removing a question, which loses nothing."""

from chartsift.engine.errors import ChartsiftError
from chartsift.engine.plurals import counted
from chartsift.store.answers.questions import count_labels, get_question, mark_removed
from chartsift.store.corpus.cohorts import list_cohorts
from chartsift.store.project import Project
from chartsift.store.trials.protocols import list_trials, trial_items


def remove_question(project: Project, id_: str) -> str:
    """One that decides who is in a cohort or eligible for a trial is refused. Returns an account for the user."""
    question = get_question(project, id_)
    for cohort in list_cohorts(project):
        if question.id in cohort.questions:
            raise ChartsiftError(f"The cohort {cohort.name} tests {question.id}. Edit or remove that cohort first")
    for trial in list_trials(project):
        if question.id in (
            *(item.question for item in trial_items(project, trial.id)),
            *(q.id for q in trial.questions),
        ):
            raise ChartsiftError(f"The trial {trial.id} asks {question.id}, and would pass patients whom it rules out")
    mark_removed(project, question)
    kept = counted(count_labels(project, question), "label")
    return f"Removed {question.id}, and kept its {kept}. Adding it again restores it"
