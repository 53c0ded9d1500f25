"""One case, as its reviewer may see it."""

import datetime
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from chartsift.engine.eligibility.describe import describe
from chartsift.engine.questions.question import Question
from chartsift.engine.questions.types import AnswerType
from chartsift.engine.records import Basis, Case, Chart, Evidence, Note
from chartsift.store.answers.log import fingerprint_of
from chartsift.store.answers.sources import SourceKind
from chartsift.store.answers.terminology import Setup, setup_of
from chartsift.store.corpus.notes import get_chart, get_note
from chartsift.store.review.history import PastLabel, label_history
from chartsift.store.review.queue import CaseAnswers, Queue
from chartsift.store.review.remarks import Remarks, get_remarks


class OpenCase(NamedTuple):
    case: Case
    fingerprint: str
    chart: Chart
    texts: dict[tuple[str, int], Note]
    """By id and revision: the superseded texts that some evidence points into, then the chart's rows and notes."""
    now: datetime.date | None
    sealed: bool
    answers: CaseAnswers
    remarks: Remarks
    others_remarks: dict[str, Remarks]
    labels: list[PastLabel]
    """The reviewers' labels, for an adjudicator."""
    parts: Sequence[tuple[str, str]] = ()
    """The mark that the rules gave each line of a criterion's reading, and the line."""

    @property
    def notes(self) -> tuple[Note, ...]:
        return tuple(self.texts.values())

    @property
    def evidence(self) -> tuple[Evidence, ...]:
        return self.answers.prediction.answer.evidence if self.answers.prediction else ()

    def values_found(self, type_: AnswerType) -> dict[str, Evidence]:
        """Each value that the run saw, with its latest sentence. The latest come first."""
        found = (each for each in self.evidence if type_.is_finding(each.value))
        return dict(reversed({each.value: each for each in found}.items()))

    @property
    def marks(self) -> tuple[Evidence, ...]:
        """The sentences that the reviewer marked, and for an adjudicator those that the reviewers did."""
        return tuple(dict.fromkeys([*(mark for label in self.labels for mark in label.marks), *self.remarks.marks]))

    def quote(self, evidence: Evidence) -> str:
        return evidence.quote(self.texts[evidence.note_id, evidence.revision])


@lru_cache(maxsize=1)
def _reading(setup: Setup, question: Question) -> list[str]:
    # Slow to import, and only a criterion with parts needs it.
    from chartsift.engine.eligibility.wording.parser import read_wording

    return describe(read_wording(question.criterion(), setup.terminology()))


def open_case(queue: Queue, index: int, before: OpenCase | None = None) -> OpenCase | None:
    """A chart that is the same as `before` is not read again."""
    project, view = queue.project, queue.view
    case = queue.case(index)
    fingerprint = case and fingerprint_of(project, view.reviewer, view.question, *case)
    if not case or not fingerprint:
        return None
    if before and (before.case, before.fingerprint) == (case, fingerprint):
        chart = before.chart
    elif case.note_id:
        chart = Chart(case.patient_id, (get_note(project, case.patient_id, case.note_id),))
    else:
        chart = get_chart(project, case.patient_id)
    sealed = queue.values(case).sealed
    as_of = view.source.settings.as_of if view.source and not sealed else None
    remarks = get_remarks(project, view.question, case, view.reviewer if sealed else None)
    history = label_history(project, view.question, case) if view.adjudicating and not sealed else []
    own = remarks.pop(view.reviewer.name, Remarks())
    labels = [label for label in history if label.stands and label.kind is SourceKind.REVIEWER]
    labels.sort(key=lambda label: label.source)
    now = None if case.note_id else as_of or chart.now
    opened = OpenCase(
        case, fingerprint, chart, {}, now, sealed, queue.answers(case, sealed=sealed), own, remarks, labels
    )
    if (
        (said := opened.answers.prediction)
        and said.answer.trace.parts
        and not (said.stale or said.answer.basis is Basis.MODEL)
    ):
        lines = _reading(setup_of(project), view.question)
        if len(lines) == len(said.answer.trace.parts):
            opened = opened._replace(parts=list(zip(said.answer.trace.parts, lines, strict=True)))
    current = {(note.note_id, note.revision): note for note in chart.texts}
    earlier = {(span.note_id, span.revision) for span in (*opened.evidence, *opened.marks)} - current.keys()
    return opened._replace(texts={key: get_note(project, case.patient_id, *key) for key in sorted(earlier)} | current)
