"""Taking notes in. Stored text never changes: a later version supersedes a note, and any other difference clashes."""

import datetime
import hashlib
from enum import Enum, auto
from typing import NamedTuple

from msgspec.structs import replace

from chartsift.engine.records import Note
from chartsift.store.corpus.notes import date_from, get_note
from chartsift.store.project import Project

_THIS_NOTE = "patient_id = ? and note_id = ?"


class Outcome(Enum):
    ADDED = auto()
    SUPERSEDES = auto()
    ALREADY_THERE = auto()
    EARLIER_VERSION = auto()
    OTHER_RESOURCE = auto()
    CLASH = auto()


class Version(NamedTuple):
    number: str
    date: datetime.date | None

    def follows(self, other: "Version") -> bool:
        """By date, then by number: 10 follows 9."""
        if self.date and other.date and self.date != other.date:
            return self.date > other.date
        width = max(len(self.number), len(other.number))
        return self.number.zfill(width) > other.number.zfill(width)


def digest_of(note: Note) -> int:
    return _digest(f"{note.note_id}\0{note.date}\0{note.text}")


def _digest(text: str) -> int:
    return int.from_bytes(hashlib.sha256(text.encode()).digest()[:7])


def add_note(project: Project, note: Note, digest: int) -> Outcome:
    sql = """
        insert into notes (patient_id, note_id, date, revision, digest, text) values (?, ?, ?, ?, ?, ?)
        on conflict do nothing
    """
    key = note.patient_id, note.note_id
    if project.execute(sql, (*key, note.date and note.date.isoformat(), note.revision, digest, note.text)).rowcount:
        return Outcome.ADDED
    stored = project.count(f"select digest from notes where {_THIS_NOTE}", key)
    return Outcome.ALREADY_THERE if stored == digest else Outcome.CLASH


def add_version(project: Project, note: Note, digest: int, number: str) -> Outcome:
    """A note from a warehouse that numbers its versions."""
    key = note.patient_id, note.note_id
    outcome = add_note(project, note, digest)
    sql = f"select version, date, revision from note_versions join notes using (patient_id, note_id) where {_THIS_NOTE}"
    if known := project.execute(sql, key).fetchone():
        if known[0] == number:
            return outcome
        if not Version(number, note.date).follows(Version(known[0], date_from(known[1]))):
            return Outcome.EARLIER_VERSION
        if outcome is Outcome.CLASH:
            _set_aside(project, key)
            add_note(project, replace(note, revision=known[2] + 1), digest)
            outcome = Outcome.SUPERSEDES
    if outcome is not Outcome.CLASH:
        project.execute("insert or replace into note_versions values (?, ?, ?)", (*key, number))
    return outcome


def _set_aside(project: Project, key: tuple[str, str]) -> None:
    columns = "patient_id, note_id, revision, date, text"
    project.execute(f"insert into superseded_notes ({columns}) select {columns} from notes where {_THIS_NOTE}", key)
    project.execute(f"delete from notes where {_THIS_NOTE}", key)


def add_resource(project: Project, note: Note, digest: int, resource: str) -> Outcome:
    """A note from FHIR, where one text may come as two kinds of resource, and each kind has ids of its own."""
    text_digest = _digest(note.text)
    sql = "select count(*) from fhir_notes where patient_id = ? and text_digest = ? and resource != ?"
    if project.count(sql, (note.patient_id, text_digest, resource)):
        return Outcome.OTHER_RESOURCE
    if resource_of(project, note.patient_id, note.note_id) not in (None, resource):
        note = replace(note, note_id=f"{resource}/{note.note_id}")
        digest = digest_of(note)
    outcome = add_note(project, note, digest)
    if outcome is not Outcome.CLASH:
        row = note.patient_id, note.note_id, resource, text_digest
        project.execute("insert or ignore into fhir_notes values (?, ?, ?, ?)", row)
    return outcome


def resource_of(project: Project, patient_id: str, note_id: str) -> str | None:
    row = project.execute(f"select resource from fhir_notes where {_THIS_NOTE}", (patient_id, note_id)).fetchone()
    return str(row[0]) if row else None


def what_differs(project: Project, note: Note) -> str:
    """Of a note that clashes."""
    stored = get_note(project, note.patient_id, note.note_id)
    return f"another date, {stored.date or 'none'}" if stored.date != note.date else "other text"


def split_of(project: Project, patient_id: str) -> str | None:
    row = project.execute("select split from patients where patient_id = ?", [patient_id]).fetchone()
    return row[0] if row else None
