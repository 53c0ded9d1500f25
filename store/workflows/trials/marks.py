"""One column of a trial's grid: what the run says of each patient, and where a label overrides it."""

import datetime
from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache
from typing import NamedTuple

from msgspec.structs import replace

from chartsift.engine.eligibility.wording.parser import read_wording
from chartsift.engine.questions.criteria import Condition
from chartsift.engine.questions.question import Question
from chartsift.engine.records import MET, NOT_MET, Answer, Basis
from chartsift.engine.text.dates import Period
from chartsift.engine.trials.outlook import Mark, mark_of, rests_on_old_evidence, rests_on_silence
from chartsift.store.answers.log import get_answer
from chartsift.store.answers.sources import Source
from chartsift.store.answers.terminology import Setup, setup_of
from chartsift.store.corpus.notes import get_chart
from chartsift.store.project import Project
from chartsift.store.trials.columns import (
    Label,
    fresh_predictions,
    labels_of,
    last_note_dates,
    notes_between,
    notes_since,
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


def answer_now(project: Project, run: Source | None, question: Question, patients: Sequence[str]) -> Iterator[Answer]:
    """By the rules, as of the run's day. Nothing is stored."""
    plan = screening_plan(project, [question.criterion()])
    for patient_id in patients:
        chart = get_chart(project, patient_id)
        chart = replace(chart, index_date=(run and run.settings.as_of) or chart.index_date)
        yield from plan.screener().screen(chart)


def marks_by_rules(project: Project, run: Source | None, question: Question, places: Mapping[str, int]) -> list[Mark]:
    """For age, sex and death, which wait for no run and rest on no model."""
    marks = predicted_marks(project, None if run and run.settings.model else run, question, places)
    unanswered = [patient_id for patient_id, place in places.items() if marks[place] is Mark.PENDING]
    role = question.criterion().role
    for answer in answer_now(project, run, question, unanswered):
        marks[places[answer.patient_id]] = mark_of(role, answer.value, silent=rests_on_silence(answer))
    return marks


def predicted_marks(project: Project, run: Source | None, question: Question, places: Mapping[str, int]) -> list[Mark]:
    """A mark for each patient in `places`. A stale prediction counts as none."""
    role, marks = question.criterion().role, [Mark.PENDING] * len(places)
    for alike in fresh_predictions(project, run, question) if run else ():
        mark = mark_of(role, alike.value, silent=alike.basis is Basis.SILENCE)
        patients = [patient_id for patient_id in alike.patients if patient_id in places]
        for patient_id in patients:
            marks[places[patient_id]] = mark
        if run and mark is Mark.AGAINST:
            for patient_id, milder in _too_weak_to_exclude(project, run, question, patients):
                marks[places[patient_id]] = milder
    return marks


def _too_weak_to_exclude(
    project: Project, run: Source, question: Question, patients: Sequence[str]
) -> Iterator[tuple[str, Mark]]:
    last_notes, leaves = last_note_dates(project, patients, run.settings.as_of), list[Condition]()
    for prediction in predictions_of(project, run, question, patients):
        if rests_on_silence(prediction):
            yield prediction.patient_id, Mark.SILENT
        elif rests_on_old_evidence(prediction, last_notes.get(prediction.patient_id)):
            leaves = leaves or _leaves(setup_of(project), question)
            # A criterion that asks for any value, ever or in a window of its own, has said how old one may be.
            if not any(leaf.within or (leaf.bounds and leaf.when == "ever") for leaf in leaves):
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
    unseen = set() if label.chart_digest is None else notes_since(project, label.patient_id, label.chart_digest)
    if then and now:
        unseen |= notes_between(project, label.patient_id, then, now)
    if any(evidence.note_id in unseen for evidence in prediction.evidence):
        return "there is newer evidence", prediction.value == label.value and not rests_on_silence(prediction)
    if then and now and then < now and prediction.value != label.value:
        windows = [Period.parse(leaf.within) for leaf in _leaves(setup_of(project), question) if leaf.within]
        dates = [evidence.date for evidence in prediction.evidence if evidence.date]
        # With no dated sentence, nothing shows when the thing that the reviewer saw took place.
        if any(not dates or any(w.before(then) <= date < w.before(now) for date in dates) for w in windows):
            return "its window has moved", False
    return "", False


@lru_cache(maxsize=1)
def _leaves(setup: Setup, question: Question) -> list[Condition]:
    return list(read_wording(question.criterion(), setup.terminology()).leaves())


def death_overrides(project: Project, question: Question) -> Iterator[tuple[str, Override]]:
    """A label of death never lapses. A label of life lapses with any news, and doubt changes nothing."""
    for label in labels_of(project, question):
        if label.value == MET or (label.value == NOT_MET and label.chart_digest is None):
            yield label.patient_id, Override(mark_of("exclusion", label.value))
