"""Importing labels, as the reference or as a reviewer's."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from functools import cache, lru_cache, partial
from pathlib import Path

from msgspec.structs import replace

from chartsift.engine.errors import ChartsiftError
from chartsift.engine.questions.question import Question, Unit
from chartsift.engine.records import Evidence
from chartsift.store.answers.imported_labels import (
    LabelShelf,
    NewLabel,
    Standing,
    has_notes,
    ids_by_loose_form,
)
from chartsift.store.answers.questions import current_questions, get_question
from chartsift.store.answers.sources import REFERENCE, Source, SourceKind, claim_source, find_source, get_source
from chartsift.store.corpus.admission import WITHDRAWN, is_suppressed, loosely
from chartsift.store.corpus.imported_files import remember_imported
from chartsift.store.corpus.notes import get_note
from chartsift.store.project import Project
from chartsift.store.readers.columns import squashed
from chartsift.store.readers.folders import files_under
from chartsift.store.readers.label_values import is_no_label, label_value
from chartsift.store.readers.labels import read_labels
from chartsift.store.readers.rows import Label, Place, Rejection, Skipped
from chartsift.store.review.blinding import last_answer_id, mind_revision
from chartsift.store.workflows.data.account import ImportReport, RejectionLog, rejection_log
from chartsift.store.workflows.progress import Listener, Progress, unheard

LABELS_IN_BATCH = 2000


def import_labels(
    project: Project,
    path: Path,
    reviewer: str | None = None,
    *,
    annotator: str | None = None,
    dry_run: bool = False,
    rejected: Path | None = None,
    progress: Listener = unheard,
) -> list[ImportReport]:
    """`annotator` picks one person's labels from a file that holds several people's."""
    files = [file for file, _ in files_under([path])]
    report, questions = ImportReport("Labels", dry_run=dry_run), current_questions(project)
    labels: Iterable[Label | Rejection | Skipped]
    labels = (label for file in files for label in read_labels(file, questions, report.remarks.append))
    with rejection_log(project, rejected, files) as log:
        store_labels(project, _only_by(annotator, labels) if annotator else labels, reviewer, report, log, progress)
    if report.read == report.skipped.total():
        raise ChartsiftError(f"No labels were found in {path}")
    if not dry_run:
        remember_imported(project, files)
    return [report]


def _only_by(annotator: str, labels: Iterable[Label | Rejection | Skipped]) -> Iterator[Label | Rejection | Skipped]:
    annotators: set[str] = set()
    for label in labels:
        if isinstance(label, Label):
            annotators.add(label.annotator.casefold())
        is_anothers = isinstance(label, Label) and label.annotator.casefold() != annotator.casefold()
        yield Skipped("Labels by other annotators") if is_anothers else label
    if annotator.casefold() not in annotators:
        named = ", ".join(sorted(filter(None, annotators))[:20]) or "nobody"
        raise ChartsiftError(f"The file has no labels by {annotator}. It names {named}")


def store_labels(
    project: Project,
    labels: Iterable[Label | Rejection | Skipped],
    reviewer: str | None,
    report: ImportReport,
    log: RejectionLog | None,
    progress: Listener,
) -> None:
    """All are read before any is stored, so that a case which the file labels both ways gets neither label."""
    checker = _Checker(project, _source(project, reviewer, claim=False))
    cases: dict[tuple[Question, str, str], list[tuple[Place, NewLabel, Standing]]] = defaultdict(list)
    for done, label in enumerate(labels):
        if not done % LABELS_IN_BATCH:
            progress(Progress(done, None, "labels read"))
        if isinstance(label, Rejection):
            report.reject(label, log)
        elif isinstance(label, Skipped):
            report.skipped[label.what] += label.rows
        elif is_no_label(label.value):
            report.skipped["Rows or cells with no label"] += 1
        else:
            try:
                question, new, standing = checker.check(label)
                cases[question, new.patient_id, new.note_id].append((label.place, new, standing))
            except ChartsiftError as error:
                report.reject(Rejection(label.place, str(error)), log)

    to_add: dict[Question, list[NewLabel]] = defaultdict(list)
    for (question, *_), said in cases.items():
        _, new, standing = said[0]
        if other := next((one for one in said if one[1].value != new.value), None):
            for place, label_, _ in said:
                there, differing, _ = other if label_.value == new.value else said[0]
                cause = f"{question.id} of patient {new.patient_id} is {label_.value} here, but {differing.value}"
                where = f"at {there}" if there != place else "as well. --annotator picks one person's labels"
                report.reject(Rejection(place, f"{cause} {where}"), log)
        elif standing == (new.value, False):
            report.already_there += len(said)
        else:
            to_add[question].append(new)
            report.added += standing.value is None
            report.updated += standing.value is not None
            report.already_there += len(said) - 1
    report.remarks += [f"{what}: {count:,}" for what, count in checker.left_out.items()]
    if to_add and not report.dry_run:
        _write(project, _source(project, reviewer, claim=True), to_add, progress)


def _source(project: Project, reviewer: str | None, *, claim: bool) -> Source:
    """A new reviewer is not made until there is a label of theirs to store."""
    reference = get_source(project, REFERENCE)
    if reviewer is None:
        return reference
    if claim or not reviewer.strip() or find_source(project, reviewer):
        return claim_source(project, reviewer, SourceKind.REVIEWER)
    return replace(reference, id=0)


def _write(project: Project, source: Source, labels: dict[Question, list[NewLabel]], progress: Listener) -> None:
    done, total, last_answer = 0, sum(map(len, labels.values())), last_answer_id(project)
    for question, new in labels.items():
        shelf = LabelShelf(project, source, question)
        for start in range(0, len(new), LABELS_IN_BATCH):
            progress(Progress(done + start, total, "labels stored"))
            batch = new[start : start + LABELS_IN_BATCH]
            with project.transaction():
                for label in batch if source.kind is SourceKind.REVIEWER else ():
                    mind_revision(project, source, question, (label.patient_id, label.note_id), last_answer)
                shelf.add(batch)
        done += len(new)


class _Checker:
    """Finds the case that a label is about, or says why there is none."""

    def __init__(self, project: Project, source: Source) -> None:
        self._project = project
        self._questions = current_questions(project)
        self._shelf = lru_cache(maxsize=4096)(partial(self._find_shelf, source))
        self._loose_ids = cache(partial(ids_by_loose_form, project))
        self.left_out: Counter[str] = Counter()

    def check(self, label: Label) -> tuple[Question, NewLabel, Standing]:
        if isinstance(shelf := self._shelf(label.question), str):
            raise ChartsiftError(shelf)
        question = shelf.question
        value = label_value(label.value, question.type)
        note_id = "" if label.shares_row and question.unit is Unit.PATIENT else label.note_id
        if question.unit is not Unit.of(note_id):
            raise ChartsiftError(f"a label for {question.id} {'takes no' if note_id else 'needs a'} note_id")
        if not (standing := shelf.standing(label.patient_id, note_id)):
            raise ChartsiftError(self._why_unknown(label))
        evidence = tuple(self._evidence(label))
        return question, NewLabel(label.patient_id, note_id, value, label.comment, evidence), standing

    def _find_shelf(self, source: Source, name: str) -> LabelShelf | str:
        alike: Sequence[Question] = [
            question for question in self._questions if squashed(question.id) == squashed(name)
        ]
        try:
            question = alike[0] if len(alike) == 1 else get_question(self._project, name[:100])
        except ChartsiftError as error:
            return str(error)
        return LabelShelf(self._project, source, question)

    def _why_unknown(self, label: Label) -> str:
        if has_notes(self._project, label.patient_id):
            return f"patient {label.patient_id} has no note {label.note_id}"
        if is_suppressed(self._project, label.patient_id):
            return WITHDRAWN
        cause = f"the project has no notes for patient {label.patient_id}"
        if near := self._loose_ids().get(loosely(label.patient_id)):
            why = "Did Excel drop the leading zeros?" if len(near) != len(label.patient_id) else "Case matters in ids"
            return f"{cause}, but has some for {near}. {why}"
        return cause

    def _evidence(self, label: Label) -> Iterator[Evidence]:
        for mark in label.marks:
            with suppress(ChartsiftError):
                note = get_note(self._project, label.patient_id, mark.note_id)
                if 0 <= mark.start < mark.end <= len(note.text) and mark.quote in (
                    "",
                    note.text[mark.start : mark.end],
                ):
                    yield Evidence(mark.note_id, mark.start, mark.end, mark.cited, revision=note.revision)
                    continue
            self.left_out["Marked spans that do not match the note's text, left out"] += 1
