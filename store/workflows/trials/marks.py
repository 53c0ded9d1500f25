"""One column of a trial's grid: what the run says of each patient, and where a label overrides it."""

import datetime
from collections.abc import Container, Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from msgspec.structs import replace

from chartsift.engine.eligibility.wording.parser import read_wording
from chartsift.engine.questions.criteria import Criterion
from chartsift.engine.questions.question import Question
from chartsift.engine.records import MET, NOT_MET, Answer, Basis
from chartsift.engine.text.dates import Period
from chartsift.engine.trials.outlook import Mark, is_outlived, mark_of, rests_on_silence
from chartsift.store.answers.log import get_answer
from chartsift.store.answers.sources import Source
from chartsift.store.answers.terminology import Setup, setup_of
from chartsift.store.corpus.notes import get_chart
from chartsift.store.project import Project
from chartsift.store.trials.columns import (
    Label,
    entries_between,
    entries_since,
    fresh_predictions,
    labels_of,
    last_entry_dates,
    predictions_of,
)
from chartsift.store.trials.history import Screening
from chartsift.store.workflows.runs.pipeline import screening_plan


class Override(NamedTuple):
    given: Mark
    """What the label says."""
    outdated: str = ""
    """Why it needs a second look, if it does."""
    confirmed: bool = False
    """Whether the run, which has seen all the evidence, says the same."""

    @property
    def mark(self) -> Mark:
        return Mark.OUTDATED if self.outdated and not self.confirmed else self.given

    def as_given(self) -> "Override":
        return Override(self.given)


def answers_now(
    project: Project, as_of: datetime.date | None, questions: Sequence[Question], patient_id: str
) -> list[Answer]:
    """By the rules. Nothing is stored."""
    chart = get_chart(project, patient_id)
    screener = screening_plan(project, [question.criterion() for question in questions]).screener()
    return screener.screen(replace(chart, index_date=as_of or chart.index_date))


def mark_now(project: Project, as_of: datetime.date | None, question: Question, patient_id: str) -> Mark:
    """For age, sex and death, which wait for no run and rest on no model."""
    (answer,) = answers_now(project, as_of, [question], patient_id)
    return mark_of(question.criterion().role, answer.value, silent=rests_on_silence(answer))


def predicted_marks(project: Project, run: Source | None, question: Question, among: Container[str]) -> dict[str, Mark]:
    """A stale prediction counts as none."""
    marks: dict[str, Mark] = {}
    for alike in fresh_predictions(project, run, question) if run else ():
        mark = mark_of(question.criterion().role, alike.value, silent=alike.basis is Basis.SILENCE)
        patients = [patient_id for patient_id in alike.patients if patient_id in among]
        marks |= dict.fromkeys(patients, Mark.ASK if alike.basis is Basis.ASK else mark)
        if run and patients and mark is Mark.AGAINST:
            marks.update(_too_weak_to_exclude(project, run, question, patients))
    return marks


def _too_weak_to_exclude(
    project: Project, run: Source, question: Question, patients: Sequence[str]
) -> Iterator[tuple[str, Mark]]:
    last_entries = last_entry_dates(project, patients, run.settings.as_of)
    setup = setup_of(project)
    for prediction in predictions_of(project, run, question, patients):
        cited, last = [each for each in prediction.evidence if each.cited], last_entries.get(prediction.patient_id)
        if rests_on_silence(prediction):
            yield prediction.patient_id, Mark.SILENT
        elif is_outlived(cited, last, _as_read(setup, question), setup.terminology()):
            yield prediction.patient_id, Mark.AGED


def overrides(
    project: Project, run: Source | None, question: Question, screenings: Sequence[Screening]
) -> Iterator[tuple[str, Override]]:
    role = question.criterion().role
    for label in labels_of(project, question):
        given = mark_of(role, label.value)
        if label.reworded:
            yield label.patient_id, Override(given, "the wording has changed")
        elif given is Mark.UNDECIDED:
            yield label.patient_id, Override(given)
        else:
            then = next((screening.as_of for screening in screenings if screening.last_answer < label.id), None)
            yield label.patient_id, Override(given, *_overtaken(project, run, question, label, then))


def _overtaken(
    project: Project, run: Source | None, question: Question, label: Label, then: datetime.date | None
) -> tuple[str, bool]:
    """Why a label needs a second look, and whether the run confirms it. `then` is the as-of date when it was given.

    A label outlasts new notes that say nothing on its criterion.
    """
    now = run.settings.as_of if run else None
    if label.chart_digest is None and not (then and now and then != now):
        return "", False
    stored = get_answer(project, run, question, label.patient_id, None)
    if not stored or stored.stale:
        return "" if label.chart_digest is None else "the chart has changed", False
    prediction = stored.answer
    unseen = set() if label.chart_digest is None else entries_since(project, label.patient_id, label.chart_digest)
    if then and now:
        unseen |= entries_between(project, label.patient_id, then, now)
    if any(evidence.note_id in unseen for evidence in prediction.evidence):
        return "there is newer evidence", prediction.value == label.value and not rests_on_silence(prediction)
    if then and now and then < now and prediction.value != label.value:
        windows = [Period.parse(leaf.within) for leaf in _as_read(setup_of(project), question).leaves() if leaf.within]
        dates = [evidence.date for evidence in prediction.evidence if evidence.date]
        # With no dated sentence, nothing shows when the thing that the reviewer saw took place.
        if any(not dates or any(w.before(then) <= date < w.before(now) for date in dates) for w in windows):
            return "its window has moved", False
    return "", False


@lru_cache(maxsize=1)
def _as_read(setup: Setup, question: Question) -> Criterion:
    return read_wording(question.criterion(), setup.terminology())


def death_overrides(project: Project, question: Question) -> Iterator[tuple[str, Override]]:
    """A label of death never lapses. A label of life lapses with any news, and doubt changes nothing."""
    for label in labels_of(project, question):
        if label.value == MET or (label.value == NOT_MET and label.chart_digest is None):
            yield label.patient_id, Override(mark_of("exclusion", label.value))
