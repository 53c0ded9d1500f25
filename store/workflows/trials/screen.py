"""Screening the project for its trials as of a day, and saying what defines a trial."""

import datetime
import time
from collections.abc import Collection, Sequence
from importlib.metadata import version
from itertools import count
from typing import NamedTuple

from msgspec.structs import replace

from chartsift.engine.eligibility.criteria_file import no_such_concept
from chartsift.engine.errors import ChartsiftError
from chartsift.engine.plurals import counted
from chartsift.engine.trials.outlook import Mark, Marked, Weight
from chartsift.store.answers.pending import pending_charts
from chartsift.store.answers.predictions import add_predictions
from chartsift.store.answers.sources import (
    RunSettings,
    Source,
    SourceKind,
    claim_source,
    find_source,
    get_source,
    start_run,
    stop_run,
)
from chartsift.store.answers.terminology import setup_of
from chartsift.store.corpus.notes import corpus_size
from chartsift.store.project import Project
from chartsift.store.review.blinding import Exposure
from chartsift.store.trials.columns import labelled_questions, labels_of
from chartsift.store.trials.history import list_screenings, put_marks, screened_marks
from chartsift.store.trials.protocols import (
    Trial,
    add_missing_questions,
    get_trial,
    list_trials,
    set_disease,
    set_weight,
)
from chartsift.store.workflows.progress import Listener, unheard
from chartsift.store.workflows.runs import ask_rules
from chartsift.store.workflows.runs.pipeline import screening_plan
from chartsift.store.workflows.runs.run import RunReport, RunRequest, run
from chartsift.store.workflows.trials.columns import Column, find_column, questions_by_id, trial_columns
from chartsift.store.workflows.trials.grid import Row, TrialGrid
from chartsift.store.workflows.trials.one_pass import PassAccount, screen_charts
from chartsift.store.workflows.trials.ranking import Grids

ALL_TRIALS = "trials"


class ScreeningReport(NamedTuple):
    trials: int
    charts: PassAccount
    seconds: float
    run: RunReport | None = None

    @property
    def failed(self) -> int:
        return self.charts.failed + (self.run.failed if self.run else 0)

    def __str__(self) -> str:
        patients, read, failed = self.charts
        account = f"Screened {counted(patients, 'patient')} for {counted(self.trials, 'trial')} in {self.seconds:.1f} s"
        account += f"; {patients - read:,} had not changed" if read < patients else ""
        account += f"; the rules broke on {failed:,}, who stay listed" if failed else ""
        return f"{account}\n{self.run}" if self.run else account


def screen_all(
    project: Project, as_of: datetime.date, *, workers: int | None = None, progress: Listener = unheard
) -> ScreeningReport:
    """Marks are kept for everyone, and answers only where a label has to be weighed against new evidence."""
    started, trials = time.monotonic(), _with_columns(project, list_trials(project) or [get_trial(project, None)])
    source = _start(project, _run_named(project, ALL_TRIALS), as_of)
    account = screen_charts(project, trials, source, as_of, workers, progress)
    labelled = labelled_questions(project)
    columns = [column for _, own in trials for column in own if column.question.id in labelled]
    patients = {label.patient_id for column in columns for label in labels_of(project, column.question)}
    store_answers(project, source, columns, sorted(patients))
    stop_run(project, source, time.monotonic() - started, finished=True)
    return ScreeningReport(len(trials), account, time.monotonic() - started)


def screen_trial(
    project: Project,
    trial_id: str | None,
    as_of: datetime.date,
    *,
    run_name: str | None = None,
    allowed_hosts: Collection[str] = (),
    workers: int | None = None,
    progress: Listener = unheard,
) -> ScreeningReport:
    """The answers for those who are not listed apart go to a run named for the trial, or to the run that is named."""
    started, trials = time.monotonic(), _with_columns(project, [get_trial(project, trial_id)])
    ((trial, columns),) = trials
    named = None if run_name is None else get_source(project, run_name)
    source = _start(project, named.name if named else _run_named(project, trial.id), as_of, named)
    account = screen_charts(project, trials, source, as_of, workers, progress)
    is_model = bool(source.settings.model)
    rows = [
        row
        for row in Grids(project).grid(trial, with_apart=False).rows
        if not (is_model and row.marks[-1] == Mark.AGAINST)
    ]
    questions = [column.question.id for column in columns if column.is_item or not is_model]
    among, report = [row.patient_id for row in rows], None
    if among:
        request = RunRequest(source.name, source.settings, questions, workers, allowed_hosts, among=among)
        report = run(project, request, progress=progress)
    else:
        stop_run(project, source, time.monotonic() - started, finished=True)
    if is_model:
        _keep_models_marks(project, trial)
    return ScreeningReport(1, account, time.monotonic() - started, report)


def store_answers(project: Project, source: Source | None, columns: Sequence[Column], patients: Sequence[str]) -> None:
    """What a screening by the rules left to be worked out when it was needed."""
    if source and source.settings.for_trials and patients and not project.is_read_only:
        questions = {column.question.id: column.question for column in columns}
        plan = screening_plan(project, [question.criterion() for question in questions.values()])
        versions = {id_: question.version for id_, question in questions.items()}
        for batch in pending_charts(project, source, list(questions.values()), patients):
            add_predictions(project, source, versions, ask_rules.screen_charts(plan, batch))


def last_screened(project: Project, trial: Trial) -> datetime.date | None:
    return next((screening.as_of for screening in list_screenings(project, trial)), None)


def name_disease(project: Project, trial_id: str | None, names: Sequence[str] | None) -> None:
    """None leaves it to be found. With no names, no one is listed apart."""
    terminology = setup_of(project).terminology()
    for name in names or ():
        if not terminology.find(name):
            raise ChartsiftError(no_such_concept(name, terminology))
    known = None if names is None else [concept.name for concept in map(terminology.find, names) if concept]
    set_disease(project, get_trial(project, trial_id), known)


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
                if row.marks[index] not in (Mark.BLIND, Mark.PENDING, Mark.UNASKED):
                    seen.add((row.patient_id, None), prediction=bool(grid.run), label=index in row.labels)
            seen.save()


def _with_columns(project: Project, trials: Sequence[Trial]) -> list[tuple[Trial, list[Column]]]:
    if not corpus_size(project)[0]:
        raise ChartsiftError("The project has no notes. Import some first")
    add_missing_questions(project, trials)
    questions = questions_by_id(project)
    if found := [(trial, columns) for trial in trials if (columns := trial_columns(project, trial, questions))]:
        return found
    raise ChartsiftError(f"{trials[0].id} lists no criteria")


def _start(project: Project, name: str, as_of: datetime.date, named: Source | None = None) -> Source:
    terminology = setup_of(project).name
    if named and named.is_run and named.settings.terminology != terminology:
        raise ChartsiftError(f"Run {name} was made with the {named.settings.terminology} terminology. Make a new one")
    settings = named.settings if named else RunSettings(terminology=terminology, for_trials=True)
    return start_run(project, name, replace(settings, as_of=as_of), version("chartsift"))


def _keep_models_marks(project: Project, trial: Trial) -> None:
    """In place of the rules', for the next screening to be compared with."""
    latest = list_screenings(project, trial)[0]
    shown = screened_marks(project, latest)
    marks = Grids(project).grid(trial, with_apart=False).predicted
    with project.transaction():
        put_marks(project, latest.id, {id_: Marked(row, None, {}) for id_, row in marks.items() if id_ in shown})


def _run_named(project: Project, stem: str) -> str:
    """A run keeps one terminology, so loading another starts a new run."""
    terminology = setup_of(project).name
    names = (stem + (f"-{number}" if number > 1 else "") for number in count(1))
    return next(
        name
        for name in names
        if not (known := find_source(project, name))
        or (known.is_run and not known.settings.model and known.settings.terminology == terminology)
    )
