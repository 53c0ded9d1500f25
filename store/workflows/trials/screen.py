"""Screening the project for a trial, as of a day, and saying which criteria define it."""

import datetime
from collections.abc import Collection, Sequence
from itertools import count

from msgspec.structs import replace

from chartsift.engine.errors import ChartsiftError
from chartsift.engine.trials.outlook import Mark, Weight
from chartsift.store.answers.sources import RunSettings, SourceKind, claim_source, find_source, get_source
from chartsift.store.answers.terminology import setup_of
from chartsift.store.project import Project
from chartsift.store.review.blinding import Exposure
from chartsift.store.trials.history import add_screening, list_screenings
from chartsift.store.trials.protocols import Trial, add_missing_questions, get_trial, set_weight
from chartsift.store.workflows.progress import Listener, unheard
from chartsift.store.workflows.runs.run import RunReport, RunRequest, run
from chartsift.store.workflows.trials.grid import Row, TrialGrid, find_column, predicted_rows, trial_columns


def screen_trial(
    project: Project,
    trial_id: str | None,
    as_of: datetime.date,
    *,
    run_name: str | None = None,
    allowed_hosts: Collection[str] = (),
    workers: int | None = None,
    progress: Listener = unheard,
) -> RunReport:
    """Answer the trial's criteria, and keep the result for the next screening to be compared with.

    The rules answer, in a run named for the trial. A run that is named is continued with its own settings.
    """
    trial = get_trial(project, trial_id)
    add_missing_questions(project, [trial])
    if not (columns := trial_columns(project, trial)):
        raise ChartsiftError(f"{trial.id} lists no criteria")
    name = _run_for(project, trial) if run_name is None else get_source(project, run_name).name
    known = find_source(project, name)
    settings = replace(known.settings if known else RunSettings(), as_of=as_of)
    questions = [column.question.id for column in columns if column.is_item or not settings.model]
    request = RunRequest(
        name=name, settings=settings, questions=questions, workers=workers, allowed_hosts=allowed_hosts
    )
    report = run(project, request, progress=progress)
    source = get_source(project, report.name)
    marks = predicted_rows(project, source, columns)
    add_screening(project, trial, source.id, as_of, [column.key for column in columns], marks)
    return report


def last_screened(project: Project, trial: Trial) -> datetime.date | None:
    return next((screening.as_of for screening in list_screenings(project, trial)), None)


def weigh(project: Project, trial_id: str | None, names: Sequence[str], weight: Weight) -> None:
    trial = get_trial(project, trial_id)
    columns = trial_columns(project, trial)
    with project.transaction():
        for column in (find_column(columns, name) for name in names):
            if weight is Weight.DEFINING and column.role != "inclusion":
                raise ChartsiftError(f"{column.name} is an exclusion, and only an inclusion can define the trial")
            set_weight(project, trial, column.question.id, weight)


def record_exposure(project: Project, reviewer: str, grid: TrialGrid, rows: Sequence[Row]) -> None:
    if project.is_read_only:
        return
    source = claim_source(project, reviewer, SourceKind.REVIEWER)
    with project.transaction():
        for index, column in enumerate(grid.columns):
            seen = Exposure(project, source, column.question)
            for row in rows:
                if row.marks[index] not in (Mark.BLIND, Mark.PENDING):
                    seen.add((row.patient_id, None), prediction=bool(grid.run), label=index in row.labels)
            seen.save()


def _run_for(project: Project, trial: Trial) -> str:
    """A run keeps one terminology, so loading another starts a new run."""
    terminology = setup_of(project).name
    names = (trial.id + (f"-{number}" if number > 1 else "") for number in count(1))
    return next(
        name
        for name in names
        if not (known := find_source(project, name))
        or (known.is_run and not known.settings.model and known.settings.terminology == terminology)
    )
