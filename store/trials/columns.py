"""A criterion's answers for every patient at once, as a trial's grid needs them."""

import datetime
import json
from collections.abc import Iterator, Sequence
from itertools import accumulate
from typing import NamedTuple

import msgspec

from chartsift.engine.questions.question import Question
from chartsift.engine.records import UNKNOWN, Answer, Basis, Evidence, Trace
from chartsift.store.answers.gold import answers_of, is_sealed, is_stale, same_case, subjects_of
from chartsift.store.answers.members import in_cohort
from chartsift.store.answers.sources import GOLD, Source, find_source, get_source
from chartsift.store.corpus.notes import date_from
from chartsift.store.project import Project

_DIGEST_MODULUS = 1 << 56
_evidence = msgspec.json.Decoder(tuple[Evidence, ...]).decode
_trace = msgspec.json.Decoder(Trace).decode


class Alike(NamedTuple):
    """The patients with one prediction."""

    value: str
    basis: Basis
    patients: list[str]


class Label(NamedTuple):
    patient_id: str
    value: str
    """Unknown too where reviewers have not settled it."""
    id: int = 0
    reworded: bool = False
    chart_digest: int | None = None
    """The chart that was read, if it has changed since."""


def charted_patients(project: Project, cohort: str | None) -> list[str]:
    chosen = in_cohort(project, cohort) if cohort else "true"
    sql = f"select patient_id from patients subject where note_count + row_count and {chosen}"
    return [patient_id for (patient_id,) in project.execute(sql)]


def fresh_predictions(project: Project, run: Source, question: Question) -> Iterator[Alike]:
    sql = f"""
        select said.value, said.basis, json_group_array(said.patient_id)
        from {answers_of(run)} said cross join {subjects_of(question)} subject on {same_case("subject", "said")}
        where not {is_stale("said", question, run)} group by 1, 2
    """
    for value, basis, patients in project.execute(sql, {"question": question.id}).fetchall():
        yield Alike(value, Basis(basis), json.loads(patients))


def predictions_of(project: Project, run: Source, question: Question, patients: Sequence[str]) -> Iterator[Answer]:
    """With their evidence and trace, but not their reasons."""
    sql = f"""
        select a.patient_id, a.value, a.basis, a.evidence, a.trace from json_each(:patients) listed
        cross join {answers_of(run)} said on said.patient_id = listed.value cross join answers a on a.id = said.answer
    """
    rows = project.execute(sql, {"question": question.id, "patients": json.dumps(patients)})
    for patient_id, value, basis, evidence, trace in rows:
        yield Answer(question.id, patient_id, None, value, Basis(basis), "", _evidence(evidence), _trace(trace))


def last_entry_dates(
    project: Project, patients: Sequence[str], until: datetime.date | None
) -> dict[str, datetime.date]:
    """Of each patient's latest note or row."""
    latest = "coalesce((select max(date) from {} where patient_id = listed.value and date <= :until), '')".format
    sql = f"select listed.value, max({latest('notes')}, {latest('fact_rows')}) from json_each(:patients) listed"
    rows = project.execute(sql, {"patients": json.dumps(patients), "until": (until or datetime.date.max).isoformat()})
    return {patient_id: date for patient_id, written in rows if (date := date_from(written))}


def labelled_questions(project: Project) -> set[str]:
    return {id_ for (id_,) in project.execute("select distinct question from standing where rank is not null")}


def questions_in_double_review(project: Project) -> set[str]:
    return {id_ for (id_,) in project.execute("select value from samples, json_each(questions) where is_double")}


def labels_of(project: Project, question: Question) -> list[Label]:
    """One for each patient whom anyone has labelled: gold, where there is gold."""
    gold, asked = get_source(project, GOLD), {"question": question.id}
    anyone = "select distinct patient_id from standing where rank is not null and question = :question"
    labels = {patient_id: Label(patient_id, UNKNOWN) for (patient_id,) in project.execute(anyone, asked)}
    sql = f"""
        select said.patient_id, said.value, said.answer,
               (select wording from questions where id = :question and version = said.version),
               case when {is_stale("said", question, gold)} then cast(said.fingerprint as integer) end
        from {answers_of(gold)} said cross join {subjects_of(question)} subject on {same_case("subject", "said")}
    """
    for patient_id, value, id_, wording, digest in project.execute(sql, asked):
        labels[patient_id] = Label(patient_id, value, id_, wording != question.wording, digest)
    return list(labels.values())


def entries_since(project: Project, patient_id: str, chart_digest: int) -> set[str]:
    """The notes and rows that joined a chart after it had that digest. If it never had, all count."""
    notes = project.execute(
        "select note_id, digest from notes where patient_id = ? order by id", [patient_id]
    ).fetchall()
    sql = "select 'row ' || id, digest from fact_rows where patient_id = ? and not is_retracted order by id"
    rows = project.execute(sql, [patient_id]).fetchall()
    row_sums = accumulate((digest for _, digest in rows), initial=0)
    rows_in = {(chart_digest - total) % _DIGEST_MODULUS: count for count, total in enumerate(row_sums)}
    for count, total in enumerate(accumulate((digest for _, digest in notes), initial=0)):
        if (seen := rows_in.get(total % _DIGEST_MODULUS)) is not None:
            return {id_ for id_, _ in notes[count:] + rows[seen:]}
    return {id_ for id_, _ in notes + rows}


def entries_between(project: Project, patient_id: str, after: datetime.date, until: datetime.date) -> set[str]:
    between = "where patient_id = ?1 and date > ?2 and date <= ?3"
    sql = f"select note_id from notes {between} union select 'row ' || id from fact_rows {between}"
    return {id_ for (id_,) in project.execute(sql, (patient_id, after.isoformat(), until.isoformat()))}


def has_answered(project: Project, run: Source, question: Question) -> bool:
    return bool(project.count(f"select exists (select 1 from {answers_of(run)})", {"question": question.id}))


def sealed_patients(project: Project, question: Question, viewer: str) -> set[str]:
    """Those whose answers a double review still hides from this reviewer."""
    sql = f"""
        select patient_id from (select distinct patient_id, note_id from sample_members where note_id = '') subject
        where {is_sealed("subject", find_source(project, viewer))}
    """
    return {patient_id for (patient_id,) in project.execute(sql, {"question": question.id})}
