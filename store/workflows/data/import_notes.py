"""Importing notes."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path

from msgspec import Struct

from chartsift.engine.errors import ChartsiftError
from chartsift.store.corpus.admission import Admission
from chartsift.store.corpus.imported_files import remember_imported
from chartsift.store.corpus.intake import Outcome, digest_of, split_of
from chartsift.store.corpus.patients import iter_patients, mark_fhir_id, report_death, set_patient_facts
from chartsift.store.dry_run import stand_in
from chartsift.store.project import Project
from chartsift.store.readers.clarity import EARLIER_VERSION
from chartsift.store.readers.folders import files_under
from chartsift.store.readers.notes import Found, ReadOptions, read_notes
from chartsift.store.readers.rows import FoundNote, FoundPatient, FoundRow, Label, Rejection, Retraction, Skipped
from chartsift.store.workflows.data.account import ImportReport, RejectionLog, rejection_log
from chartsift.store.workflows.data.import_labels import store_labels
from chartsift.store.workflows.data.row_intake import RowIntake
from chartsift.store.workflows.data.shelving import Shelf
from chartsift.store.workflows.data.stray_dates import StrayDates
from chartsift.store.workflows.progress import Listener, Progress, unheard
from chartsift.store.writers.whole_file import is_project_file

ROWS_IN_BATCH = 2000
CHARACTERS_IN_BATCH = 8_000_000

_SKIPPED = {
    Outcome.EARLIER_VERSION: EARLIER_VERSION,
    Outcome.OTHER_RESOURCE: "Notes that also came as another resource",
    Outcome.RETRACTED: "Deleted, entered in error or replaced, dropped",
}


class ImportOptions(Struct, frozen=True):
    reading: ReadOptions = ReadOptions()
    split: str | None = None
    dry_run: bool = False
    rejected: Path | None = None
    """Where to list every rejected row."""
    distinct_ids: bool = False
    """Ids that differ only by leading zeros are different patients'."""


def import_into(
    path: Path,
    paths: Sequence[Path],
    options: ImportOptions,
    progress: Listener,
    workflow: Callable[..., list[ImportReport]] | None = None,
) -> list[ImportReport]:
    """Makes the project if it is new, and leaves none behind if nothing came of it."""
    is_new, workflow = not path.exists(), workflow or import_notes
    if is_new and options.dry_run:
        with stand_in(None) as nothing:
            return workflow(nothing, paths, options, progress=progress)
    with Project(path, create=True) as project:
        try:
            return workflow(project, paths, options, progress=progress)
        finally:
            if is_new and not any(iter_patients(project)):
                project.close()
                path.unlink()


@contextmanager
def importing(
    project: Project, paths: Sequence[Path], options: ImportOptions
) -> Iterator[tuple[list[tuple[Path, Path]], Project, RejectionLog | None]]:
    """The files to read, the project to write to (in a dry run, a stand-in), and the log of rejections."""
    files = [file for file in files_under(paths) if not is_project_file(project, file[0]) or file[0] in paths]
    inputs = [file for file, _ in files]
    with ExitStack() as stack:
        log = stack.enter_context(rejection_log(project, options.rejected, inputs))
        target = stack.enter_context(stand_in(project)) if options.dry_run else project
        remember_imported(target, inputs)
        yield files, target, log


def import_notes(
    project: Project, paths: Sequence[Path], options: ImportOptions | None = None, *, progress: Listener = unheard
) -> list[ImportReport]:
    """A report on the notes, and on the rows and the labels if the files held any."""
    options = options or ImportOptions()
    with importing(project, paths, options) as (files, target, log):
        intake = _Intake(project, target, options, log)
        for batch in _batches(read_notes(files, options.reading)):
            intake.take(batch)
            progress(Progress(intake.report.read, None, "rows"))
        if not (intake.report.read or intake.labels or intake.rows.report.read):
            raise ChartsiftError(f"No notes were found in {', '.join(map(str, paths[:5]))}")
        intake.finish()
        reports = [intake.report, intake.rows.finish(project)] if intake.rows.report.read else [intake.report]
        if not any(label.value for label in intake.labels):
            return reports
        # It loads the screening engine, which other imports do without.
        from chartsift.store.workflows.questions.add_questions import add_missing_n2c2

        add_missing_n2c2(target)
        labels = ImportReport("Labels", dry_run=options.dry_run)
        store_labels(target, intake.labels, None, labels, log, progress)
        return [*reports, labels]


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
    def __init__(self, project: Project, target: Project, options: ImportOptions, log: RejectionLog | None) -> None:
        self._target, self._log = target, log
        self._shelf, self._strays = Shelf(project, target), StrayDates()
        self._admission = Admission(target, distinct_ids=options.distinct_ids)
        self._split = (options.split or "").strip()
        self._undated = self._taken_out = 0
        self.report = ImportReport("Notes", dry_run=options.dry_run)
        self.rows = RowIntake(target, self._admission, log, dry_run=options.dry_run)
        self.labels: list[Label] = []

    def take(self, batch: list[Found]) -> None:
        """Only the writing is done under the lock."""
        digests = list(map(_digest, batch))
        with self._target.transaction():
            for row, digest in zip(batch, digests, strict=True):
                match row:
                    case Rejection():
                        self.report.reject(row, self._log)
                    case Skipped():
                        self.report.skipped[row.what] += row.rows
                    case FoundRow():
                        self.rows.take(row)
                    case Label():
                        self.labels.append(row)
                    case _:
                        if cause := self._store(row, digest):
                            self.report.reject(Rejection(row.place, cause), self._log)

    def finish(self) -> None:
        for outcome, rejection in self._strays.take_out(self._target):
            self._count(outcome, -1)
            self.report.reject(rejection, self._log)
        remarks = {
            "Notes with no date, which never count as inside a window": self._undated,
            "Stored notes that were retracted or replaced, and have left their charts": self._taken_out,
        }
        self.report.remarks += [f"{remark}: {count:,}" for remark, count in remarks.items() if count]

    def _store(self, row: FoundNote | FoundPatient | Retraction, digest: int | None) -> str | None:
        """Returns why the row was rejected, if it was."""
        if cause := self._admission.refusal(row.note.patient_id if isinstance(row, FoundNote) else row.patient_id):
            return None if isinstance(row, Retraction) and not row.rows else cause
        match row:
            case FoundNote():
                return "text holds a broken character" if digest is None else self._add(row, digest)
            case Retraction():
                self._taken_out += self._shelf.retract(row)
                self._count(Outcome.RETRACTED, row.rows)
            case FoundPatient():
                set_patient_facts(self._target, row.patient_id, birth_date=row.birth_date, sex=row.sex)
                report_death(self._target, row.patient_id, row.death)
                mark_fhir_id(self._target, row.patient_id)
                self.report.skipped["Patient resources, read for birth date, sex and death"] += 1
        return None

    def _add(self, found: FoundNote, digest: int) -> str | None:
        patient_id = found.note.patient_id
        split = self._split and split_of(self._target, patient_id)
        if split and split.casefold() != self._split.casefold():
            return f"patient {patient_id} is already in the split {split}"
        try:
            outcome, note = self._shelf.add(found, digest)
        except ChartsiftError as clash:
            return str(clash)
        self._count(outcome, 1)
        self._undated += outcome is Outcome.ADDED and note.date is None
        if outcome not in _SKIPPED:
            self._strays.watch(found.place, note, outcome)
        if self._split and not split:
            set_patient_facts(self._target, patient_id, split=self._split)
        return None

    def _count(self, outcome: Outcome, rows: int) -> None:
        match outcome:
            case Outcome.ADDED:
                self.report.added += rows
            case Outcome.SUPERSEDES:
                self.report.updated += rows
            case Outcome.ALREADY_THERE:
                self.report.already_there += rows
            case _:
                self.report.skipped[_SKIPPED[outcome]] += rows


def _digest(row: Found) -> int | None:
    """JSON can spell half of a character, which no encoding can store."""
    try:
        return digest_of(row.note) if isinstance(row, FoundNote) else None
    except UnicodeEncodeError:
        return None
