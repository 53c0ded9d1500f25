"""A packet: a project of its own that holds one sample's charts and no one's answers."""

import hashlib
import uuid

import msgspec

from chartsift.engine.questions.question import Question, Unit
from chartsift.engine.records import Evidence
from chartsift.store.project import Project
from chartsift.store.properties import get_property, set_property
from chartsift.store.review.samples import Sample

_COVER, _IDENTITY = "packet", "identity"


class Cover(msgspec.Struct, frozen=True):
    origin: str
    """The identity of the project that it came from."""
    sample: str
    reviewer: str


def cover_of(project: Project) -> Cover | None:
    """None unless the project is a packet."""
    cover = get_property(project, _COVER)
    return msgspec.json.decode(cover, type=Cover) if cover else None


def identity_of(project: Project) -> str:
    with project.transaction():
        identity = get_property(project, _IDENTITY) or uuid.uuid4().hex
        set_property(project, _IDENTITY, identity)
    return identity


def fill_packet(packet: Project, project: Project, sample: Sample, question_ids: list[str], cover: Cover) -> None:
    """Copies the sample's notes and rows, the questions, and of the patient table only what review shows."""
    members = f"(select patient_id, note_id from sample_members where sample = {sample.id})"
    patients = f"(select patient_id from {members})"
    same_note = "and notes.note_id = member.note_id" if sample.unit is Unit.NOTE else ""
    notes = f"""
        select notes.patient_id, notes.note_id, date, revision, digest, text
        from {members} member cross join notes on notes.patient_id = member.patient_id {same_note}
    """
    facts = f"""
        select index_date, birth_date, sex, patient_id from patients
        where patient_id in {patients} and '{sample.unit}' = 'patient'
    """
    questions = """
        select id, version, unit, type, wording, definition from questions
        where id in (select value from json_each(?)) order by rowid
    """
    copy = packet.connection.executemany
    with packet.transaction():
        copy(
            "insert into notes (patient_id, note_id, date, revision, digest, text) values (?, ?, ?, ?, ?, ?)",
            project.execute(notes),
        )
        if sample.unit is Unit.PATIENT:
            rows = project.execute(f"select * from fact_rows where not is_retracted and patient_id in {patients}")
            copy(f"insert into fact_rows values ({', '.join('?' * len(rows.description))})", rows)
        copy("update patients set index_date = ?, birth_date = ?, sex = ? where patient_id = ?", project.execute(facts))
        copy(
            "insert into questions (id, version, unit, type, wording, definition) values (?, ?, ?, ?, ?, ?)",
            project.execute(questions, [msgspec.json.encode(question_ids).decode()]),
        )
        set_property(packet, _COVER, msgspec.json.encode(cover).decode())


def pack_terms(packet: Project, question: Question, patient_id: str, terms: tuple[Evidence, ...]) -> None:
    sql = "insert into packed_terms select ?, ?, patient_id, digest, ? from patients where patient_id = ?"
    packet.execute(sql, (question.id, question.version, msgspec.json.encode(terms).decode(), patient_id))


def packed_terms(project: Project, question: Question, patient_id: str) -> tuple[Evidence, ...] | None:
    """None unless they were packed for this version of the question and this chart."""
    sql = """
        select terms from packed_terms join patients using (patient_id, digest)
        where question = ? and version = ? and patient_id = ?
    """
    row = project.execute(sql, (question.id, question.version, patient_id)).fetchone()
    return msgspec.json.decode(row[0], type=tuple[Evidence, ...]) if row else None


def wordings(project: Project, question_id: str) -> dict[int, str]:
    return dict(project.execute("select version, wording from questions where id = ?", [question_id]).fetchall())


def token_for(*facts: object) -> str:
    """Names something by what it says, so that it is known again in a later copy of its packet."""
    return hashlib.sha256(msgspec.json.encode(facts)).hexdigest()


def find_merged(project: Project, token: str) -> tuple[int | None] | None:
    """None if it never came in. Otherwise it holds the id of the label that it became, if it became one."""
    row: tuple[int | None] | None = project.execute("select answer from merged where token = ?", [token]).fetchone()
    return row


def put_merged(project: Project, token: str, patient_id: str, label_id: int | None = None) -> None:
    project.execute("insert or replace into merged values (?, ?, ?)", (token, patient_id, label_id))
