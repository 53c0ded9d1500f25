"""Importing the clinic's appointments."""

import re
from pathlib import Path

from chartsift.engine.errors import ChartsiftError
from chartsift.store.corpus.admission import Admission
from chartsift.store.corpus.imported_files import remember_imported
from chartsift.store.project import Project
from chartsift.store.readers.cells import read_id
from chartsift.store.readers.dates import DateColumn, DateOrder, UnsettledOrder
from chartsift.store.readers.rows import Rejection
from chartsift.store.readers.tables import read_table
from chartsift.store.trials.appointments import add_appointment, cancel_appointment
from chartsift.store.workflows.data.account import ImportReport
from chartsift.store.workflows.progress import Listener, unheard

_SPELLINGS = {
    "date": (
        *("appointment date", "appt date", "appointment", "appt time", "appt dttm", "next appointment", "visit date"),
        *("contact date", "visit start date", "start"),
    ),
    "status": ("appointment status", "appt status", "appt status name"),
}
_IS_OFF = re.compile(r"(?i)cancel|resched|error")


def import_appointments(
    project: Project,
    path: Path,
    *,
    date_order: DateOrder | None = None,
    distinct_ids: bool = False,
    progress: Listener = unheard,
) -> list[ImportReport]:
    """A cancelled row takes its day away, unless the file has another visit for the patient on that day."""
    table, report = read_table(path, ["patient_id", "date"], _SPELLINGS), ImportReport("Appointments")
    dates, admission, kept = DateColumn(table, "date", date_order), Admission(project, distinct_ids=distinct_ids), set()
    with project.transaction():
        for row in table:
            if isinstance(row, Rejection):
                report.reject(row)
                continue
            place, cells = row
            try:
                patient_id, day = read_id(cells["patient_id"], "patient_id"), dates.read(cells["date"])
                if (cause := admission.refusal(patient_id)) or not day:
                    raise ChartsiftError(cause or "date is empty")
            except UnsettledOrder:
                raise
            except ChartsiftError as error:
                report.reject(Rejection(place, str(error)))
                continue
            if _IS_OFF.search(cells.get("status", "")):
                report.skipped["Cancelled"] += 1
                if (patient_id, day) not in kept:
                    cancel_appointment(project, patient_id, day)
                continue
            kept.add((patient_id, day))
            is_new = add_appointment(project, patient_id, day)
            report.added, report.already_there = report.added + is_new, report.already_there + (not is_new)
    remember_imported(project, [path])
    return [report]
