"""One patient against one trial: the answers behind the marks, and the criteria that other trials share."""

import re
from collections.abc import Iterator

from chartsift.engine.records import Answer
from chartsift.engine.trials.outlook import SHELF_LIFE, Mark, Weight
from chartsift.store.answers.log import get_answer
from chartsift.store.project import Project
from chartsift.store.trials.protocols import list_trials
from chartsift.store.workflows.trials.columns import Column, questions_by_id, trial_columns
from chartsift.store.workflows.trials.grid import Row, TrialGrid
from chartsift.store.workflows.trials.marks import answers_now
from chartsift.store.workflows.trials.misgivings import RunDoubts
from chartsift.store.workflows.trials.one_pass import disease_of
from chartsift.store.workflows.trials.ranking import Grids

# The same words mean another thing in another trial.
_OF_ITS_TRIAL = re.compile(r"\b(?:study|trial|protocol|investigat\w+|other|another|second|above|below)\b")
_TOO_OLD, _CHECK_ONLY = f"its evidence is more than {SHELF_LIFE} old", "it is check-only"


def answers_of_row(project: Project, grid: TrialGrid, row: Row) -> list[Answer | None]:
    """For each column. What a screening left unstored is worked out now."""
    run, answers = grid.run, list[Answer | None]()
    for column in grid.columns:
        by_model = run and run.settings.model and not column.is_item
        stored = None if by_model else get_answer(project, run, column.question, row.patient_id, None)
        answers.append(stored.answer if stored and not stored.stale else None)
    is_lazy = bool(run and run.settings.for_trials)
    wanted = [index for index, column in enumerate(grid.columns) if is_lazy or not column.is_item]
    if any(answers[index] is None for index in wanted):
        now = answers_now(project, grid.as_of, [grid.columns[index].question for index in wanted], row.patient_id)
        for index, answer in zip(wanted, now, strict=True):
            answers[index] = answers[index] or answer
    return [None if mark == Mark.BLIND else answer for mark, answer in zip(row.marks, answers, strict=True)]


def misgivings_of_row(project: Project, grid: TrialGrid, row: Row) -> dict[int, str]:
    """By column: why what is against the patient did not rule them out."""
    why = {index: _TOO_OLD for index, mark in enumerate(row.marks) if mark == Mark.AGED}
    doubted = [index for index, mark in enumerate(row.marks) if mark == Mark.DOUBT]
    why |= {index: _CHECK_ONLY for index in doubted if grid.columns[index].weight is Weight.CHECK_ONLY}
    screened = grid.doubts.get(row.patient_id, {})
    why |= {index: screened[index] for index in doubted if index in screened and index not in why}
    if grid.run and (left := [index for index in doubted if index not in why]):
        disease = disease_of(project, grid.trial, grid.columns) if grid.disease is None else grid.disease
        why |= RunDoubts(project, grid.run, grid.columns, disease).of(row.patient_id, left)
    return dict(sorted(why.items()))


def shared_with(project: Project, column: Column, patient_id: str) -> Iterator[Column]:
    """The same criterion in the other trials for which the patient is not listed apart, where it has no label."""
    words = _words(column)
    if not column.is_item or _OF_ITS_TRIAL.search(words):
        return
    questions, grids = questions_by_id(project), Grids(project)
    for trial in list_trials(project):
        for index, other in enumerate(trial_columns(project, trial, questions)):
            if other.is_item and other.question.id != column.question.id and _words(other) == words:
                rows = grids.grid(trial, with_apart=False).rows
                if any(row.patient_id == patient_id and index not in row.labels for row in rows):
                    yield other


def _words(column: Column) -> str:
    return " ".join(column.question.wording.casefold().split()).rstrip(".;, ")
