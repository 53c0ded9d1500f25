"""Importing notes."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from chartsift.engine.errors import ChartsiftError
from chartsift.store.corpus.imported_files import remember_imported
from chartsift.store.corpus.intake import (
    Outcome,
    add_note,
    add_resource,
    add_version,
    digest_of,
    split_of,
    what_differs,
)
from chartsift.store.corpus.patients import iter_patients, set_patient_facts
from chartsift.store.dry_run import stand_in
from chartsift.store.project import Project
from chartsift.store.readers.clarity import EARLIER_VERSION
from chartsift.store.readers.folders import files_under
from chartsift.store.readers.notes import Found, ReadOptions, read_notes
from chartsift.store.readers.rows import FoundNote, FoundPatient, Label, Rejection, Skipped
from chartsift.store.workflows.data.account import ImportReport, RejectionLog, rejection_log
from chartsift.store.workflows.data.import_labels import store_labels
from chartsift.store.workflows.progress import Listener, Progress, unheard
from chartsift.store.writers.whole_file import is_project_file

ROWS_IN_BATCH = 2000
CHARACTERS_IN_BATCH = 8_000_000


class ImportOptions(Struct, frozen=True):
    reading: ReadOptions = ReadOptions()
    split: str | None = None
    dry_run: bool = False
    rejected: Path | None = None
    """Where to list every rejected row."""


def import_into(path: Path, paths: Sequence[Path], options: ImportOptions, progress: Listener) -> list[ImportReport]:
    """Makes the project if it is new, and leaves none behind if nothing came of it."""
    is_new = not path.exists()
    if is_new and options.dry_run:
        with stand_in(None) as nothing:
            return import_notes(nothing, paths, options, progress=progress)
    with Project(path, create=True) as project:
        try:
            return import_notes(project, paths, options, progress=progress)
        finally:
            if is_new and not any(iter_patients(project)):
                project.close()
                path.unlink()


def import_notes(
    project: Project, paths: Sequence[Path], options: ImportOptions | None = None, *, progress: Listener = unheard
) -> list[ImportReport]:
    """A report on the notes, and one on the labels if the files held any."""
    options = options or ImportOptions()
    files = [file for file in files_under(paths) if not is_project_file(project, file[0]) or file[0] in paths]
    inputs = [file for file, _ in files]
    with ExitStack() as stack:
        log = stack.enter_context(rejection_log(project, options.rejected, inputs))
        target = stack.enter_context(stand_in(project)) if options.dry_run else project
        remember_imported(target, inputs)
        intake = _Intake(target, options, log)
        for batch in _batches(read_notes(files, options.reading)):
            intake.take(batch)
            progress(Progress(intake.report.read, None, "rows"))
        if not (intake.report.read or intake.labels):
            raise ChartsiftError(f"No notes were found in {', '.join(map(str, paths[:5]))}")
        if intake.undated:
            intake.report.remarks.append(
                f"Notes with no date, which never count as inside a window: {intake.undated:,}"
            )
        if not any(label.value for label in intake.labels):
            return [intake.report]
        # It loads the screening engine, which other imports do without.
        from chartsift.store.workflows.questions.add_questions import add_missing_n2c2

        add_missing_n2c2(target)
        labels = ImportReport("Labels", dry_run=options.dry_run)
        store_labels(target, intake.labels, None, labels, log, progress)
        return [intake.report, labels]


def _batches(rows: Iterable[Found]) -> Iterator[list[Found]]:
    batch: list[Found] = []
    characters = 0
    for row in rows:
        batch.append(row)
        characters += len(row.note.text) if isinstance(row, FoundNote) else 0
        if len(batch) == ROWS_IN_BATCH or characters > CHARACTERS_IN_BATCH:
            yield batch
            batch, characters = [], 0
    yield batch


class _Intake:
    def __init__(self, project: Project, options: ImportOptions, log: RejectionLog | None) -> None:
        self._project, self._options, self._log = project, options, log
        self._split = (options.split or "").strip()
        self.report = ImportReport("Notes", dry_run=options.dry_run)
        self.labels: list[Label] = []
        self.undated = 0

    def take(self, batch: list[Found]) -> None:
        """Only the writing is done under the lock."""
        digests = list(map(_digest, batch))
        with self._project.transaction():
            for row, digest in zip(batch, digests, strict=True):
                match row:
                    case FoundNote():
                        if cause := "text holds a broken character" if digest is None else self._add(row, digest):
                            self.report.reject(Rejection(row.place, cause), self._log)
                    case Rejection():
                        self.report.reject(row, self._log)
                    case Skipped():
                        self.report.skipped[row.what] += row.rows
                    case Label():
                        self.labels.append(row)
                    case FoundPatient():
                        set_patient_facts(self._project, row.patient_id, birth_date=row.birth_date, sex=row.sex)
                        self.report.skipped["Patient resources, read for birth date and sex"] += 1

    def _add(self, found: FoundNote, digest: int) -> str | None:
        """Returns why the note was rejected, if it was."""
        project, report, note = self._project, self.report, found.note
        split = self._split and split_of(project, note.patient_id)
        if split and split.casefold() != self._split.casefold():
            return f"patient {note.patient_id} is already in the split {split}"
        if found.resource:
            outcome = add_resource(project, note, digest, found.resource)
        else:
            note = replace(note, text="") if self._options.dry_run else note
            outcome = (
                add_version(project, note, digest, found.version) if found.version else add_note(project, note, digest)
            )
        match outcome:
            case Outcome.ADDED:
                report.added += 1
                self.undated += note.date is None
            case Outcome.SUPERSEDES:
                report.updated += 1
            case Outcome.ALREADY_THERE:
                report.already_there += 1
            case Outcome.EARLIER_VERSION:
                report.skipped[EARLIER_VERSION] += 1
            case Outcome.OTHER_RESOURCE:
                report.skipped["Notes that also came as another resource"] += 1
            case Outcome.CLASH:
                return f"patient {note.patient_id} already has a note {note.note_id} with {what_differs(project, note)}"
        if self._split and not split:
            set_patient_facts(project, note.patient_id, split=self._split)
        return None


def _digest(row: Found) -> int | None:
    """JSON can spell half of a character, which no encoding can store."""
    try:
        return digest_of(row.note) if isinstance(row, FoundNote) else None
    except UnicodeEncodeError:
        return None
