"""Answers, which are only ever added."""

from collections import Counter
from collections.abc import Iterator
from typing import Any

import msgspec

from chartsift.engine.errors import ChartsiftError
from chartsift.engine.questions.question import Question
from chartsift.engine.records import Answer, Basis, Evidence, Trace
from chartsift.store.answers.gold import answers_of, fingerprint, is_stale, same_case, subjects_of
from chartsift.store.answers.sources import Source
from chartsift.store.project import Project

_encode = msgspec.json.Encoder().encode
_decode_evidence = msgspec.json.Decoder(tuple[Evidence, ...]).decode
_decode_trace = msgspec.json.Decoder(Trace).decode


class StoredAnswer(msgspec.Struct, frozen=True):
    answer: Answer
    id: int
    version: int
    stale: bool
    reviewer: str | None
    saw_prediction: bool | None
    comment: str
    made_at: str


def add_label(
    project: Project,
    source: Source,
    question: Question,
    label: Answer,
    *,
    reviewer: str | None = None,
    saw_prediction: bool | None = None,
    comment: str = "",
    read: str | None = None,
    made_at: str | None = None,
) -> int:
    """Store a label and return its id. It is on disk when this returns.

    `read` is the fingerprint of the chart that the reviewer saw, if that may not be the chart as it stands.
    """
    sql = f"""
        insert into answers (source, question, version, patient_id, note_id, fingerprint, value, basis, evidence,
                             reviewer, saw_prediction, comment, made_at)
        select ?, ?, ?, patient_id, note_id, coalesce(?, {fingerprint(question, source)}), ?, 'reviewer', ?, ?, ?, ?,
               coalesce(?, current_timestamp)
        from {subjects_of(question)} subject where patient_id = ? and note_id = ?
    """
    said = read, label.value, _encode(label.evidence).decode(), reviewer, saw_prediction, comment, made_at
    with project.transaction():
        added = project.execute(
            sql, (source.id, question.id, question.version, *said, label.patient_id, label.note_id or "")
        )
    if not added.rowcount or not added.lastrowid:
        missing = f"note {label.note_id} of patient" if label.note_id else "notes for patient"
        raise ChartsiftError(f"the project has no {missing} {label.patient_id}")
    return added.lastrowid


def fingerprint_of(
    project: Project, source: Source, question: Question, patient_id: str, note_id: str | None
) -> str | None:
    """What an answer given now would rest on, or None if the project has no such case."""
    sql = f"select {fingerprint(question, source)} from {subjects_of(question)} subject"
    row = project.execute(f"{sql} where patient_id = ? and note_id = ?", (patient_id, note_id or "")).fetchone()
    return str(row[0]) if row else None


def retract_label(project: Project, label_id: int) -> None:
    """Take a label back. The one that it replaced, if any, stands again."""
    case = "source, question, patient_id, note_id"
    this_case = f"({case}) = (select {case} from answers where id = :id)"
    retract = f"""
        insert into answers ({case}, version, fingerprint, basis, reviewer, retracts)
        select {case}, version, fingerprint, basis, reviewer, id from answers where id = :id
    """
    restore = f"""
        insert into standing
        select {case}, id, version, fingerprint, value, basis, (select rank from sources where id = source), ruleset
        from answers label
        where {this_case} and basis = 'reviewer' and value is not null
          and not exists (select 1 from answers where retracts = label.id)
        order by id desc limit 1
    """
    with project.transaction():
        for sql in (retract, f"delete from standing where {this_case}", restore):
            project.execute(sql, {"id": label_id})


def _select(question: Question, source: Source | None) -> str:
    return f"""
        select a.question, a.patient_id, a.note_id, a.value, a.basis, a.reason, a.evidence, a.trace, a.id, a.version,
               {is_stale("said", question, source)}, a.reviewer, a.saw_prediction, a.comment, a.made_at
        from {answers_of(source)} said
        cross join {subjects_of(question)} subject on {same_case("subject", "said")}
        cross join answers a on a.id = said.answer
    """


def _stored_from(row: tuple[Any, ...]) -> StoredAnswer:
    question, patient_id, note_id, value, basis, reason, evidence, trace = row[:8]
    id_, version, stale, reviewer, saw, comment, made_at = row[8:]
    answer = Answer(
        question,
        patient_id,
        note_id or None,
        value,
        Basis(basis),
        reason,
        _decode_evidence(evidence),
        _decode_trace(trace),
    )
    return StoredAnswer(
        answer, id_, version, bool(stale), reviewer, None if saw is None else bool(saw), comment, made_at
    )


def get_answer(
    project: Project, source: Source | None, question: Question, patient_id: str, note_id: str | None
) -> StoredAnswer | None:
    sql = f"{_select(question, source)} where said.patient_id = :patient and said.note_id = :note"
    row = project.execute(sql, {"question": question.id, "patient": patient_id, "note": note_id or ""}).fetchone()
    return _stored_from(row) if row else None


def iter_answers(project: Project, source: Source, question: Question) -> Iterator[StoredAnswer]:
    sql = f"{_select(question, source)} order by said.patient_id, said.note_id"
    return map(_stored_from, project.execute(sql, {"question": question.id}))


def value_counts(project: Project, source: Source | None, question: Question) -> Counter[str]:
    sql = f"select value, count(*) from {answers_of(source)} group by value"
    return Counter(dict(project.execute(sql, {"question": question.id}).fetchall()))
