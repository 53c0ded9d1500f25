"""One column of a trial's grid: what the run says of each patient, and where a label overrides it."""

import datetime
from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache
from typing import NamedTuple

from chartsift.engine.eligibility.trial_outlook import Mark, mark_of, rests_on_silence
from chartsift.engine.eligibility.trials import Limits
from chartsift.engine.eligibility.wording import read_wording
from chartsift.engine.records import Basis
from chartsift.engine.text.dates import Period
from chartsift.store.answers import get_answer
from chartsift.store.project import Project
from chartsift.store.questions import Question
from chartsift.store.screenings import Screening
from chartsift.store.sources import Source
from chartsift.store.trial_answers import (
    Label,
    Person,
    fresh_predictions,
    labels_of,
    notes_between,
    notes_since,
    predictions_of,
)
from chartsift.store.workflows.terminology import Setup, setup_of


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


def limit_marks(limits: Limits, everyone: Sequence[Person], as_of: datetime.date | None) -> list[Mark]:
    marks = {True: Mark.FITS, False: Mark.AGAINST, None: Mark.SILENT}
    return [marks[limits.admit(person.sex, person.born, as_of or person.now)] for person in everyone]


def predicted_marks(project: Project, run: Source | None, question: Question, places: Mapping[str, int]) -> list[Mark]:
    """A mark for each patient in `places`. A stale prediction counts as none."""
    role, marks = question.criterion().role, [Mark.PENDING] * len(places)
    for alike in fresh_predictions(project, run, question) if run else ():
        mark = mark_of(role, alike.value, silent=alike.basis is Basis.SILENCE)
        patients = [patient_id for patient_id in alike.patients if patient_id in places]
        for patient_id in patients:
            marks[places[patient_id]] = mark
        if run and mark is Mark.AGAINST:
            for prediction in filter(rests_on_silence, predictions_of(project, run, question, patients)):
                marks[places[prediction.patient_id]] = Mark.SILENT
    return marks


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
        windows = _windows(setup_of(project), question)
        dates = [evidence.date for evidence in prediction.evidence if evidence.date]
        # With no dated sentence, nothing shows when the thing that the reviewer saw took place.
        if any(not dates or any(w.before(then) <= date < w.before(now) for date in dates) for w in windows):
            return "its window has moved", False
    return "", False


@lru_cache(maxsize=1)
def _windows(setup: Setup, question: Question) -> list[Period]:
    read = read_wording(question.criterion(), setup.terminology())
    return [Period.parse(leaf.within) for leaf in read.leaves() if leaf.within]
