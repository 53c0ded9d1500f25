"""Taking notes in and out. Stored text never changes: what is superseded or retracted is kept for its evidence."""

import datetime
import hashlib
from enum import Enum, auto
from typing import NamedTuple

from msgspec.structs import replace

from chartsift.engine.records import Note
from chartsift.store.corpus.notes import date_from
from chartsift.store.project import Project

_THIS_NOTE = "patient_id = ? and note_id = ?"

Key = tuple[str, str]
"""A patient's id and a note's."""


class Outcome(Enum):
    ADDED = auto()
    SUPERSEDES = auto()
    ALREADY_THERE = auto()
    EARLIER_VERSION = auto()
    OTHER_RESOURCE = auto()
    RETRACTED = auto()
    CLASH = auto()


class Version(NamedTuple):
    number: str
    date: datetime.date | None
    """Of this version's contact, which may be long after the note's own."""

    def follows(self, other: "Version") -> bool:
        """By date, then by number: 10 follows 9."""
        if self.number == other.number:
            return False
        if self.date and other.date and self.date != other.date:
            return self.date > other.date
        width = max(len(self.number), len(other.number))
        return self.number.zfill(width) > other.number.zfill(width)


def digest_of(note: Note) -> int:
    return text_digest(f"{note.note_id}\0{note.date}\0{note.text}")


def text_digest(text: str) -> int:
    return int.from_bytes(hashlib.sha256(text.encode()).digest()[:7])


def add_note(project: Project, note: Note, digest: int) -> Outcome:
    sql = """
        insert into notes (patient_id, note_id, date, digest, text, revision) values (?1, ?2, ?3, ?4, ?5, (
            select coalesce(max(revision) + 1, 0) from superseded_notes where patient_id = ?1 and note_id = ?2
        )) on conflict do nothing
    """
    key = note.patient_id, note.note_id
    if project.execute(sql, (*key, note.date and note.date.isoformat(), digest, note.text)).rowcount:
        return Outcome.ADDED
    stored = project.count(f"select digest from notes where {_THIS_NOTE}", key)
    return Outcome.ALREADY_THERE if stored == digest else Outcome.CLASH


def supersede(project: Project, note: Note, digest: int) -> Outcome:
    set_aside(project, (note.patient_id, note.note_id))
    add_note(project, note, digest)
    return Outcome.SUPERSEDES


def set_aside(project: Project, key: Key) -> bool:
    """Take a note out of its chart. False if it was not there."""
    columns = "patient_id, note_id, revision, date, text"
    project.execute(f"insert into superseded_notes ({columns}) select {columns} from notes where {_THIS_NOTE}", key)
    return bool(project.execute(f"delete from notes where {_THIS_NOTE}", key).rowcount)


def retract(project: Project, key: Key, resource: str) -> bool:
    """It is remembered, so that an older export does not bring the note back. True if a note left its chart."""
    project.execute("insert or ignore into retracted_notes values (?, ?, ?)", (*key, resource))
    return take_out(project, key, resource)


def take_out(project: Project, key: Key, resource: str) -> bool:
    key = key[0], _stored_id(project, key, resource)
    project.execute(f"delete from fhir_notes where {_THIS_NOTE}", key)
    return set_aside(project, key)


def is_retracted(project: Project, key: Key, resource: str) -> bool:
    sql = f"select count(*) from retracted_notes where {_THIS_NOTE} and resource = ?"
    return bool(project.count(sql, (*key, resource)))


def version_of(project: Project, key: Key) -> Version | None:
    row = project.execute(f"select version, contact_date from note_versions where {_THIS_NOTE}", key).fetchone()
    return Version(row[0], date_from(row[1])) if row else None


def put_version(project: Project, key: Key, version: Version) -> None:
    sql = "insert or replace into note_versions values (?, ?, ?, ?)"
    project.execute(sql, (*key, version.number, version.date and version.date.isoformat()))


def restore(project: Project, key: Key) -> None:
    project.execute(f"delete from retracted_notes where {_THIS_NOTE} and resource = ''", key)


def as_resource(project: Project, note: Note, resource: str) -> Note | None:
    """In FHIR, each kind of resource has ids of its own. None if the same text came as another kind."""
    sql = "select count(*) from fhir_notes where patient_id = ? and text_digest = ? and resource != ?"
    note = replace(note, note_id=_stored_id(project, (note.patient_id, note.note_id), resource))
    is_stored = resource_of(project, note.patient_id, note.note_id)
    return None if not is_stored and project.count(sql, (note.patient_id, text_digest(note.text), resource)) else note


def put_resource(project: Project, note: Note, resource: str) -> None:
    row = note.patient_id, note.note_id, resource, text_digest(note.text)
    project.execute("insert or replace into fhir_notes values (?, ?, ?, ?)", row)


def _stored_id(project: Project, key: Key, resource: str) -> str:
    prefixed = f"{resource}/{key[1]}"
    is_taken = resource and resource_of(project, *key) not in (None, resource)
    return prefixed if is_taken or resource_of(project, key[0], prefixed) else key[1]


def resource_of(project: Project, patient_id: str, note_id: str) -> str | None:
    row = project.execute(f"select resource from fhir_notes where {_THIS_NOTE}", (patient_id, note_id)).fetchone()
    return str(row[0]) if row else None


def note_dates(project: Project, patient_id: str) -> list[datetime.date]:
    rows = project.execute("select date from notes where patient_id = ? and date is not null order by 1", [patient_id])
    return [datetime.date.fromisoformat(date) for (date,) in rows]


def split_of(project: Project, patient_id: str) -> str | None:
    row = project.execute("select split from patients where patient_id = ?", [patient_id]).fetchone()
    return row[0] if row else None
