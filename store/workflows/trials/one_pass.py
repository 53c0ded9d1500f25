"""Reading the charts once for any number of trials, and storing each trial's marks."""

import datetime
import json
from collections.abc import Iterator, Sequence
from functools import lru_cache, partial
from typing import NamedTuple

from msgspec.structs import replace

from chartsift.engine.eligibility.wording.parser import read_wording
from chartsift.engine.errors import ChartsiftError
from chartsift.engine.facts.knowledge import knowledge_of
from chartsift.engine.records import Chart
from chartsift.engine.trials.disease import find_disease
from chartsift.engine.trials.outlook import Weight
from chartsift.engine.trials.prescreener import Prescreener, Screened, TrialCriteria
from chartsift.store.answers.pending import CHARACTERS_IN_BATCH
from chartsift.store.answers.sources import Source, get_source
from chartsift.store.answers.terminology import Setup, setup_of
from chartsift.store.corpus.notes import get_chart
from chartsift.store.project import Project
from chartsift.store.review.blinding import last_answer_id
from chartsift.store.trials.history import (
    Method,
    Screening,
    add_screening,
    corpus_of,
    forget_old_marks,
    list_screenings,
    put_marks,
)
from chartsift.store.trials.passes import (
    add_pass,
    carry_marks,
    chart_fingerprints,
    forget_old_passes,
    keep_criteria,
    put_later_marks,
    read_criteria,
    unchanged_charts,
)
from chartsift.store.trials.protocols import Trial
from chartsift.store.workflows.progress import Listener, Progress
from chartsift.store.workflows.runs.pipeline import annotator_of
from chartsift.store.workflows.runs.pool import open_pool
from chartsift.store.workflows.trials.columns import Column

CHARTS_IN_BATCH = 100


class PassAccount(NamedTuple):
    patients: int
    read: int
    failed: int


class _Planned(NamedTuple):
    trial: Trial
    columns: Sequence[Column]
    method: Method
    earlier: Screening | None
    """The latest screening, if it was made in the same way."""


def disease_of(project: Project, trial: Trial, columns: Sequence[Column]) -> tuple[str, ...]:
    if trial.disease is not None:
        return trial.disease
    criteria = [column.question.criterion() for column in columns if column.is_item]
    return find_disease(trial.title, criteria, knowledge_of(setup_of(project).terminology()))


def screen_charts(
    project: Project,
    trials: Sequence[tuple[Trial, Sequence[Column]]],
    run: Source,
    as_of: datetime.date,
    workers: int | None,
    progress: Listener,
) -> PassAccount:
    """Trials that were last screened together carry on together. New and edited ones get a pass of their own."""
    groups: dict[int | None, list[_Planned]] = {}
    for trial, columns in trials:
        planned = _plan(project, trial, columns, run, as_of)
        groups.setdefault(planned.earlier and planned.earlier.pass_, []).append(planned)
    # Beyond the largest group, one pass for all the rest costs less than one for each.
    carried = max(groups, key=lambda pass_: len(groups[pass_]) if pass_ else 0)
    rest = [each._replace(earlier=None) for pass_, group in groups.items() if pass_ != carried for each in group]
    accounts = [_pass(project, group, run, as_of, workers, progress) for group in (groups[carried], rest) if group]
    return PassAccount(*map(max, zip(*accounts, strict=True)))


def marks_now(
    project: Project, columns: Sequence[Column], as_of: datetime.date, patients: Sequence[str]
) -> dict[str, str]:
    """For those whom a screening listed apart, and a reviewer has brought back."""
    terminology = setup_of(project).terminology()
    asked = (
        TrialCriteria(tuple(read_wording(column.question.criterion(), terminology) for column in columns), (), ()),
    )
    batches = (_screen(asked, setup_of(project), as_of, charts) for charts in _batches(project, patients, as_of))
    return {id_: each.marks[0][as_of].marks for batch in batches for id_, each in batch.items() if each}


def _plan(project: Project, trial: Trial, columns: Sequence[Column], run: Source, as_of: datetime.date) -> _Planned:
    versions = tuple(column.question.version for column in columns)
    check_only = tuple(column.question.id for column in columns if column.weight is Weight.CHECK_ONLY)
    method = Method(run.ruleset, versions, check_only, trial.disease)
    for last in list_screenings(project, trial)[:1]:
        if last.columns == [column.key for column in columns] and replace(last.method, disease=()) == method:
            return _Planned(
                trial, columns, last.method, last if last.as_of <= as_of and _is_by_rules(project, last) else None
            )
    return _Planned(trial, columns, replace(method, disease=disease_of(project, trial, columns)), None)


def _is_by_rules(project: Project, screening: Screening) -> bool:
    return not get_source(project, screening.run).settings.model


def _pass(
    project: Project,
    group: Sequence[_Planned],
    run: Source,
    as_of: datetime.date,
    workers: int | None,
    progress: Listener,
) -> PassAccount:
    earlier_pass = group[0].earlier and group[0].earlier.pass_
    fingerprints, corpus = chart_fingerprints(project), corpus_of(project)
    carried = unchanged_charts(project, earlier_pass, as_of)
    to_read = [patient_id for patient_id in fingerprints if patient_id not in carried]
    asked = _asked(project, group, run.ruleset) if to_read else ()
    results: dict[str, Screened | None] = {}
    with open_pool(workers) as pool:
        progress(Progress(0, len(to_read), "charts"))
        for batch in pool.map(partial(_screen, asked, setup_of(project), as_of), _batches(project, to_read, as_of)):
            results |= batch
            progress(Progress(len(results), len(to_read), "charts"))
    # A chart that broke the rules is stored as unread, which leaves its patient listed and to be checked.
    done = {patient_id: result for patient_id, result in results.items() if result}
    with project.transaction():
        read = ((id_, fingerprints[id_], each.known_until, each.in_hospice) for id_, each in done.items())
        pass_, read_again = add_pass(project, earlier_pass, carried, read), json.dumps(to_read)
        for place, (trial, columns, method, earlier) in enumerate(group):
            keys = [column.key for column in columns]
            made = Screening(0, run.name, as_of, last_answer_id(project), corpus, keys, pass_, method)
            screening = add_screening(project, trial, made)
            if earlier:
                carry_marks(project, earlier.id, screening, as_of, read_again)
            marks = {id_: each.marks[place] for id_, each in done.items() if place in each.marks}
            put_marks(project, screening, {id_: by_day[as_of] for id_, by_day in marks.items()})
            later = ((id_, day, each) for id_ in marks for day, each in marks[id_].items() if day > as_of)
            put_later_marks(project, screening, later)
            forget_old_marks(project, trial)
        forget_old_passes(project)
    return PassAccount(len(fingerprints), len(results), len(results) - len(done))


def _asked(project: Project, group: Sequence[_Planned], ruleset: int) -> tuple[TrialCriteria, ...]:
    known, terminology = read_criteria(project, ruleset), setup_of(project).terminology()
    questions = {
        (column.question.id, column.question.version): column.question for each in group for column in each.columns
    }
    new = {key: read_wording(each.criterion(), terminology) for key, each in questions.items() if key not in known}
    keep_criteria(project, ruleset, new)
    known |= new
    return tuple(
        TrialCriteria(
            tuple(known[column.question.id, column.question.version] for column in columns),
            method.disease,
            method.check_only,
        )
        for _, columns, method, _ in group
    )


def _batches(project: Project, patients: Sequence[str], as_of: datetime.date) -> Iterator[list[Chart]]:
    batch: list[Chart] = []
    size = 0
    for patient_id in patients:
        try:
            batch.append(replace(get_chart(project, patient_id), index_date=as_of))
        except ChartsiftError:
            continue  # withdrawn meanwhile
        size += sum(len(note.text) for note in batch[-1].notes) + 100 * len(batch[-1].rows)
        if size > CHARACTERS_IN_BATCH or len(batch) == CHARTS_IN_BATCH:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch


def _screen(
    asked: tuple[TrialCriteria, ...], setup: Setup, as_of: datetime.date, charts: list[Chart]
) -> dict[str, Screened | None]:
    prescreener, results = _prescreener(asked, setup), dict[str, Screened | None]()
    for chart in charts:
        try:
            results[chart.patient_id] = prescreener.screen(chart, as_of)
        except Exception:
            results[chart.patient_id] = None
    return results


@lru_cache(maxsize=1)
def _prescreener(asked: tuple[TrialCriteria, ...], setup: Setup) -> Prescreener:
    return Prescreener(asked, setup.terminology(), annotator_of(setup))
