"""Importing a patient table. A row adds to what is known of its patient, and changes it only when told to."""

from collections.abc import Mapping
from contextlib import nullcontext
from pathlib import Path

from msgspec.structs import replace

from chartsift.engine.errors import ChartsiftError
from chartsift.engine.study.cells import column_name, level_key
from chartsift.engine.study.vital_status import status_in
from chartsift.store.corpus.admission import Admission
from chartsift.store.corpus.imported_files import remember_imported
from chartsift.store.corpus.patients import (
    FACTS,
    Patient,
    add_columns,
    find_patient,
    patient_columns,
    put_patient,
)
from chartsift.store.project import Project
from chartsift.store.readers.dates import DateOrder
from chartsift.store.readers.patients import Registry
from chartsift.store.readers.rows import Place, Rejection, Skipped
from chartsift.store.workflows.data.account import ImportReport, rejection_log
from chartsift.store.workflows.progress import Listener, Progress, unheard

ROWS_IN_BATCH = 1000


def import_patients(
    project: Project,
    path: Path,
    *,
    update: bool = False,
    date_order: DateOrder | None = None,
    columns: Mapping[str, str] | None = None,
    dead_code: str = "",
    distinct_ids: bool = False,
    dry_run: bool = False,
    rejected: Path | None = None,
    progress: Listener = unheard,
) -> list[ImportReport]:
    registry = Registry(path, date_order, columns, dead_code)
    # All is read before any is stored, so that a question about the date order leaves the project as it was.
    rows = []
    for row in registry:
        rows.append(row)
        if not len(rows) % ROWS_IN_BATCH:
            progress(Progress(len(rows), None, "rows"))
    if not rows:
        raise ChartsiftError(f"No patients were found in {path}")
    admission = Admission(project, distinct_ids=distinct_ids)
    merger = _Merger(project, admission, ImportReport("Patients", dry_run=dry_run), list(registry.headings), update)
    with rejection_log(project, rejected, [path]) as log:
        for start in range(0, len(rows), ROWS_IN_BATCH):
            with nullcontext() if dry_run else project.transaction():
                for row in rows[start : start + ROWS_IN_BATCH]:
                    if isinstance(row, Skipped):
                        merger.report.skipped[row.what] += row.rows
                    elif rejection := row if isinstance(row, Rejection) else merger.merge(*row):
                        merger.report.reject(rejection, log)
                if not dry_run:
                    merger.store()
            progress(Progress(merger.report.read, len(rows), "patients"))
    if not dry_run:
        remember_imported(project, [path])
    merger.report.remarks += _remarks(registry.headings, merger.without_notes, patient_columns(project))
    return [merger.report]


class _Merger:
    def __init__(
        self, project: Project, admission: Admission, report: ImportReport, columns: list[str], update: bool
    ) -> None:
        self.report = report
        self.without_notes = 0
        self._project, self._admission, self._update = project, admission, update
        self._is_filled = dict.fromkeys(columns, False)
        self._seen: dict[str, tuple[Place, Patient]] = {}
        self._changed: list[Patient] = []

    def merge(self, place: Place, row: Patient) -> Rejection | None:
        id_, known = row.patient_id, find_patient(self._project, row.patient_id)
        if cause := self._admission.refusal(id_):
            return Rejection(place, cause)
        first, earlier = self._seen.get(id_, (place, Patient(id_)))
        if clash := _clash(earlier, row):
            return Rejection(place, f"{first.unit} {first.line} gives patient {id_} {clash}. Keep one row a patient")
        if id_ in self._seen:
            known = _merged(known or earlier, earlier)
        if known and not self._update and (clash := _clash(known, row)):
            return Rejection(place, f"patient {id_} already has {clash}. Import with --update to change it")
        self.without_notes += id_ not in self._seen and not (known and known.note_count)
        self._seen[id_] = first, _merged(earlier, row)
        self._is_filled |= dict.fromkeys(row.attributes, True)
        if known and not _differences(known, row):
            self.report.already_there += 1
            return None
        self._changed.append(_merged(known, row) if known else row)
        if known and _cells(known):
            self.report.updated += 1
        else:
            self.report.added += 1
        return None

    def store(self) -> None:
        for patient in self._changed:
            put_patient(self._project, patient)
        self._changed.clear()
        add_columns(self._project, (column for column, is_filled in self._is_filled.items() if is_filled))


def _cells(patient: Patient) -> dict[str, str]:
    return {column: cell for column in (*FACTS, *patient.attributes) if (cell := patient.stored(column))}


def _differences(known: Patient, row: Patient) -> list[str]:
    return [column for column, cell in _cells(row).items() if level_key(cell) != level_key(known.stored(column))]


def _clash(known: Patient, row: Patient) -> str:
    """That a patient has since died is news, and no clash."""
    changed = (column for column in _differences(known, row) if known.stored(column))
    column = next((column for column in changed if status_in(column, row.stored(column)) != "dead"), None)
    return f"{column} {known.stored(column)[:30]!r}, not {row.stored(column)[:30]!r}" if column else ""


def _merged(known: Patient, row: Patient) -> Patient:
    """An empty cell keeps what was there."""
    facts = {fact: getattr(row if row.stored(fact) else known, fact) for fact in FACTS}
    kept = {column: cell for column, cell in known.attributes.items() if not row.stored(column)}
    return replace(known, **facts, attributes=kept | row.attributes)


def _remarks(headings: Mapping[str, str], without_notes: int, columns: list[str]) -> list[str]:
    renamed = [f"{name} as {key}" for key, name in headings.items() if key != column_name(name)]
    lacks_diagnosis = "diagnosis_date" not in (*headings, *columns)
    remarks = {
        f"Read {', '.join(renamed)}": renamed,
        "No diagnosis date was found. If the file has one, name it: --diagnosis-column": lacks_diagnosis,
        f"Patients with no notes in the project: {without_notes:,}": without_notes,
    }
    return [remark for remark, applies in remarks.items() if applies]
