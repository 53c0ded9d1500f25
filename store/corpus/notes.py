"""Notes, and the charts that they make."""

import datetime
from collections.abc import Sequence
from typing import Any

from chartsift.engine.errors import ChartsiftError
from chartsift.engine.records import ROW, Chart, Note, Row
from chartsift.store.project import Project

NOTE_COLUMNS = "notes.patient_id, notes.note_id, notes.date, notes.text, notes.revision"


def date_from(text: str | None) -> datetime.date | None:
    return datetime.date.fromisoformat(text) if text else None


def note_from(row: Sequence[Any]) -> Note:
    """From a row that starts with NOTE_COLUMNS."""
    return Note(row[0], row[1], date_from(row[2]), row[3], row[4])


def get_note(project: Project, patient_id: str, note_id: str, revision: int | None = None) -> Note:
    """A note as it stands, or at the revision that some evidence points into."""
    if revision == ROW and (rows := _rows(project, "patient_id = ? and id = ?", patient_id, note_id.split()[-1])):
        return rows[0].as_note()
    for table in ("notes", "superseded_notes notes"):
        sql = (
            f"select {NOTE_COLUMNS} from {table} where (patient_id, note_id, revision) = (?, ?, coalesce(?, revision))"
        )
        if row := project.execute(sql, (patient_id, note_id, revision)).fetchone():
            return note_from(row)
    raise ChartsiftError(f"Patient {patient_id} has no note {note_id}")


def get_chart(project: Project, patient_id: str) -> Chart:
    sql = "select index_date, birth_date, sex, row_count, death_date, vital_status from patients where patient_id = ?"
    if not (facts := project.execute(sql, [patient_id]).fetchone()):
        raise ChartsiftError(f"The project has no patient {patient_id}")
    index_date, birth_date, sex, row_count, died, vital_status = facts
    rows = project.execute(f"select {NOTE_COLUMNS} from notes where patient_id = ?", [patient_id])
    notes = sorted(map(note_from, rows), key=_reading_order)
    structured = _rows(project, "patient_id = ? and not is_retracted", patient_id) if row_count else ()
    death = date_from(died), bool(died or vital_status == "dead")
    return Chart(patient_id, tuple(notes), date_from(index_date), date_from(birth_date), sex, structured, *death)


def _rows(project: Project, condition: str, *given: object) -> tuple[Row, ...]:
    columns = "patient_id, id, date, end_date, kind, name, code, value, unit, normal_range"
    found = project.execute(f"select {columns} from fact_rows where {condition} order by date, id", given)
    return tuple(Row(row[0], row[1], date_from(row[2]), date_from(row[3]), *row[4:]) for row in found)


def _reading_order(note: Note) -> tuple[datetime.date, int, str]:
    """Undated notes come first. Within a day, note 9 comes before note 10."""
    return note.date or datetime.date.min, len(note.note_id), note.note_id


def corpus_size(project: Project) -> tuple[int, int]:
    """How many patients have a chart, and how many notes there are."""
    sql = "select count(*), coalesce(sum(note_count), 0) from patients where note_count + row_count"
    patients, notes = project.execute(sql).fetchone()
    return patients, notes
