"""Importing labels, as the reference or as a reviewer's."""

from collections.abc import Iterable
from itertools import islice
from pathlib import Path

from chartsift.engine.errors import ChartsiftError
from chartsift.engine.records import Answer, Basis
from chartsift.store.answers import add_label, get_answer
from chartsift.store.project import Project
from chartsift.store.questions import Question, get_question
from chartsift.store.readers.labels import read_labels
from chartsift.store.readers.rows import Label, Place, Rejection
from chartsift.store.sources import REFERENCE, SourceKind, claim_source, get_source
from chartsift.store.workflows.import_report import ImportReport
from chartsift.store.workflows.progress import Listener, Progress, unheard

LABELS_IN_BATCH = 500


def import_labels(
    project: Project, path: Path, reviewer: str | None = None, *, progress: Listener = unheard
) -> list[ImportReport]:
    return [store_labels(project, read_labels(path), reviewer, progress=progress)]


def store_labels(
    project: Project,
    labels: Iterable[tuple[Place, Label] | Rejection],
    reviewer: str | None = None,
    *,
    progress: Listener = unheard,
) -> ImportReport:
    source = claim_source(project, reviewer, SourceKind.REVIEWER) if reviewer else get_source(project, REFERENCE)
    report = ImportReport("Labels")
    seen: dict[tuple[str, str, str | None], tuple[Place, str]] = {}

    def store(place: Place, label: Label) -> None:
        question = get_question(project, label.question)
        answer = _answer_from(label, question)
        first_place, first_value = seen.setdefault(
            (question.id, answer.patient_id, answer.note_id), (place, answer.value)
        )
        if first_value != answer.value:
            raise ChartsiftError(f"line {first_place.line} labels the same case {first_value}")
        known = get_answer(project, source, question, answer.patient_id, answer.note_id)
        if known and known.answer.value == answer.value and not known.stale:
            report.already_there += 1
        else:
            add_label(project, source, question, answer, reviewer=reviewer)
            report.added += 1

    rows = iter(labels)
    while batch := list(islice(rows, LABELS_IN_BATCH)):
        with project.transaction():
            for row in batch:
                if isinstance(row, Rejection):
                    report.reject(row)
                    continue
                try:
                    store(*row)
                except ChartsiftError as error:
                    report.reject(Rejection(row[0], str(error)))
        progress(Progress(report.read, None, "labels"))
    return report


def _answer_from(label: Label, question: Question) -> Answer:
    value = label.value.lower()
    if value not in question.label_values:
        raise ChartsiftError(f"{label.value[:30]!r} is not one of {', '.join(question.label_values)}")
    if question.per_note != bool(label.note_id):
        raise ChartsiftError(f"a label for {question.id} {'needs a' if question.per_note else 'takes no'} note_id")
    return Answer(question.id, label.patient_id, label.note_id or None, value, Basis.REVIEWER)
