"""Notes, and the charts that they make."""

import datetime
import hashlib
from collections.abc import Sequence
from enum import Enum, auto
from typing import Any

from chartsift.engine.records import Chart, Note
from chartsift.store.project import Project

NOTE_COLUMNS = "notes.patient_id, notes.note_id, notes.date, notes.text, notes.revision"


class Outcome(Enum):
    ADDED = auto()
    ALREADY_THERE = auto()
    CLASH = auto()


def date_from(text: str | None) -> datetime.date | None:
    return datetime.date.fromisoformat(text) if text else None


def note_from(row: Sequence[Any]) -> Note:
    """From a row that starts with NOTE_COLUMNS."""
    return Note(row[0], row[1], date_from(row[2]), row[3], row[4])


def add_note(project: Project, note: Note) -> Outcome:
    """Stored text never changes: a known id with another text or date is a clash."""
    date = note.date and note.date.isoformat()
    digest = int.from_bytes(hashlib.sha256(f"{note.note_id}\0{date}\0{note.text}".encode()).digest()[:7])
    key = note.patient_id, note.note_id
    sql = "insert into notes (patient_id, note_id, date, digest, text) values (?, ?, ?, ?, ?) on conflict do nothing"
    if project.execute(sql, (*key, date, digest, note.text)).rowcount:
        return Outcome.ADDED
    stored = project.count("select digest from notes where patient_id = ? and note_id = ?", key)
    return Outcome.ALREADY_THERE if stored == digest else Outcome.CLASH


def get_note(project: Project, patient_id: str, note_id: str, revision: int | None = None) -> Note:
    """A note as it stands, or at the revision that some evidence points into."""
    sql = f"select {NOTE_COLUMNS} from notes where patient_id = ? and note_id = ? and revision = coalesce(?, revision)"
    return note_from(project.execute(sql, (patient_id, note_id, revision)).fetchone())


def get_chart(project: Project, patient_id: str) -> Chart:
    sql = "select index_date, birth_date, sex from patients where patient_id = ?"
    index_date, birth_date, sex = project.execute(sql, [patient_id]).fetchone()
    rows = project.execute(f"select {NOTE_COLUMNS} from notes where patient_id = ?", [patient_id])
    notes = sorted(map(note_from, rows), key=_reading_order)
    return Chart(patient_id, tuple(notes), date_from(index_date), date_from(birth_date), sex)


def _reading_order(note: Note) -> tuple[datetime.date, int, str]:
    """Undated notes come first. Within a day, note 9 comes before note 10."""
    return note.date or datetime.date.min, len(note.note_id), note.note_id


def corpus_size(project: Project) -> tuple[int, int]:
    """How many patients have notes, and how many notes there are."""
    sql = "select count(*), coalesce(sum(note_count), 0) from patients where note_count"
    patients, notes = project.execute(sql).fetchone()
    return patients, notes
