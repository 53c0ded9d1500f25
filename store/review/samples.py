"""Samples: named sets of patients or notes, each member with its stratum, weight and split."""

import json
from collections.abc import Collection, Iterator, Sequence
from typing import Any

import msgspec

from chartsift.engine.errors import ChartsiftError
from chartsift.engine.questions.question import Question, Unit
from chartsift.engine.records import Basis
from chartsift.engine.stats.sampling import DEVELOPMENT, TEST, Candidate, Member
from chartsift.store.answers.gold import answers_of, is_sealed, is_stale, same_case, subjects_of
from chartsift.store.answers.sources import Source
from chartsift.store.project import Project

UNANSWERED = "unanswered"
_SELECT = """
    select id, name, unit, is_double, questions, design, made_at,
           (select count(*) from sample_members where sample = samples.id)
    from samples
"""


class Design(msgspec.Struct, frozen=True, omit_defaults=True):
    """How a sample is drawn. The same design on the same data gives the same sample."""

    size: int
    seed: int = 1
    questions: tuple[str, ...] = ()
    """None means every criterion, or performance status in a project that has no criteria."""
    double: bool = False
    stratified: bool = False
    """By the run's value for the one question."""
    basis: Basis | None = None
    """Only the cases that the run answered on this basis."""
    run: str | None = None
    cohort: str | None = None
    any_note: bool = False
    """Draw from all notes, in place of one note with a keyword for each patient."""
    test_share: float = 0


class Sample(msgspec.Struct, frozen=True):
    id: int
    name: str
    unit: Unit
    is_double: bool
    questions: tuple[str, ...]
    design: Design
    made_at: str
    size: int

    def asks(self, question: Question) -> bool:
        return question.unit == self.unit and (not self.questions or question.id in self.questions)


def _sample_from(row: tuple[Any, ...]) -> Sample:
    design = msgspec.json.decode(row[5], type=Design)
    return Sample(row[0], row[1], Unit(row[2]), bool(row[3]), tuple(json.loads(row[4])), design, *row[6:])


def list_samples(project: Project) -> list[Sample]:
    return [_sample_from(row) for row in project.execute(f"{_SELECT} order by id")]


def find_sample(project: Project, name: str) -> Sample | None:
    row = project.execute(f"{_SELECT} where name = ?", [name.strip()]).fetchone()
    return _sample_from(row) if row else None


def get_sample(project: Project, name: str) -> Sample:
    if sample := find_sample(project, name):
        return sample
    known = ", ".join(sample.name for sample in list_samples(project)) or "none yet"
    raise ChartsiftError(f"There is no sample named {name!r}. The project has: {known}")


def check_name_is_free(project: Project, name: str) -> None:
    if not name.strip():
        raise ChartsiftError("A sample needs a name")
    if find_sample(project, name):
        raise ChartsiftError(f"There is already a sample named {name!r}")


def add_sample(project: Project, name: str, design: Design, members: Sequence[Member], *, unit: Unit) -> Sample:
    row = name.strip(), unit, design.double, json.dumps(design.questions), msgspec.json.encode(design).decode()
    with project.transaction():
        check_name_is_free(project, name)
        sql = "insert into samples (name, unit, is_double, questions, design) values (?, ?, ?, ?, ?)"
        sample = project.execute(sql, row).lastrowid
        project.connection.executemany(
            "insert into sample_members values (?, ?, coalesce(?, ''), ?, ?, ?, ?)",
            ((sample, *member[:2], position, *member[2:]) for position, member in enumerate(members)),
        )
    return get_sample(project, name)


def delete_sample(project: Project, sample: Sample) -> None:
    """Its labels stay."""
    with project.transaction():
        project.execute("delete from samples where id = ?", [sample.id])


def list_members(project: Project, sample: Sample) -> list[Member]:
    """In the order of review."""
    sql = """
        select patient_id, nullif(note_id, ''), stratum, weight, split from sample_members
        where sample = ? order by position
    """
    return [Member(*row) for row in project.execute(sql, [sample.id])]


def is_under_review(project: Project, sample: Sample) -> bool:
    """Whether a double review still seals any of its cases."""
    sql = f"select exists (select 1 from sample_members subject where sample = :sample and {is_sealed('subject')})"
    return any(project.count(sql, {"sample": sample.id, "question": question}) for question in sample.questions)


def known_splits(project: Project, patient_ids: Collection[str]) -> dict[str, str]:
    """The side that the patient table, or else an earlier sample, put each of these patients on."""
    sql = """
        select patient_id, coalesce(nullif(split, ''), (
            select split from sample_members member
            where member.patient_id = patients.patient_id and split is not null order by sample
        ))
        from patients where patient_id in (select value from json_each(?))
    """
    rows = project.execute(sql, [json.dumps(list(patient_ids))])
    return {patient: TEST if side.casefold() == TEST else DEVELOPMENT for patient, side in rows if side}


def candidates(
    project: Project, question: Question, run: Source | None, condition: str, basis: Basis | None
) -> Iterator[Candidate]:
    """The subjects that pass an SQL condition, patient by patient, with the run's current value as their stratum."""
    current = f"not {is_stale('said', question, run)}"
    sql = f"""
        select subject.patient_id, nullif(subject.note_id, ''), coalesce(said.value, '{UNANSWERED}')
        from {subjects_of(question)} subject
        left join {answers_of(run)} said on {same_case("said", "subject")} and {current}
        where {condition} and (:basis is null or said.basis = :basis)
        order by subject.patient_id
    """
    return map(Candidate._make, project.execute(sql, {"question": question.id, "basis": basis}))
