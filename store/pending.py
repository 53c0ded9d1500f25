"""What a run has still to answer: the cases that are missing, failed or stale."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Generic, TypeVar

from msgspec import Struct
from msgspec.structs import replace

from chartsift.engine.records import Chart, Note
from chartsift.store.notes import NOTE_COLUMNS, get_chart, note_from
from chartsift.store.project import Project
from chartsift.store.questions import Question
from chartsift.store.relations import answers_of, fingerprint, is_stale, same_case, subjects_of
from chartsift.store.sources import Source

# Batches are small enough that storing one never keeps a label waiting, and that memory stays flat.
CHARTS_IN_BATCH = 50
NOTES_IN_BATCH = 1000
CHARACTERS_IN_BATCH = 4_000_000

Subject = TypeVar("Subject", Chart, Note)


class Task(Struct, Generic[Subject], frozen=True, gc=False):
    subject: Subject
    questions: tuple[str, ...]
    fingerprint: str


def _unanswered(question: Question, run: Source) -> str:
    return f"""
        {subjects_of(question)} subject left join {answers_of(run)} said on {same_case("said", "subject")}
        where (said.value is null or said.value = 'failed' or {is_stale("said", question, run)})
    """


def count_pending(project: Project, run: Source, question: Question) -> int:
    return project.count(f"select count(*) from {_unanswered(question, run)}", {"question": question.id})


def pending_charts(project: Project, run: Source, criteria: Sequence[Question]) -> Iterator[list[Task[Chart]]]:
    after = ""
    sql = "select patient_id from patients where patient_id > ? order by patient_id limit ?"
    while criteria and (page := project.execute(sql, (after, CHARTS_IN_BATCH)).fetchall()):
        last = page[-1][0]
        batch: list[Task[Chart]] = []
        size = 0
        for (patient_id, read), questions in _open_criteria(project, run, criteria, after, last).items():
            chart = get_chart(project, patient_id)
            batch.append(Task(replace(chart, index_date=run.settings.as_of or chart.index_date), questions, read))
            size += sum(len(note.text) for note in chart.notes)
            if size > CHARACTERS_IN_BATCH:
                yield batch
                batch, size = [], 0
        if batch:
            yield batch
        after = last


def _open_criteria(
    project: Project, run: Source, criteria: Sequence[Question], after: str, last: str
) -> dict[tuple[str, str], tuple[str, ...]]:
    """For each patient in a range of ids, with the chart's fingerprint, the criteria to answer."""
    open_criteria: defaultdict[tuple[str, str], tuple[str, ...]] = defaultdict(tuple)
    for question in criteria:
        sql = f"""
            select subject.patient_id, {fingerprint(question, run)} from {_unanswered(question, run)}
            and subject.patient_id > :after and subject.patient_id <= :last
        """
        for patient in project.execute(sql, {"question": question.id, "after": after, "last": last}):
            open_criteria[patient] += (question.id,)
    return open_criteria


def pending_notes(project: Project, run: Source, question: Question) -> Iterator[list[Task[Note]]]:
    sql = f"""
        select {NOTE_COLUMNS}, todo.fingerprint from (
            select subject.patient_id, subject.note_id, {fingerprint(question, run)} as fingerprint
            from {_unanswered(question, run)} and (subject.patient_id, subject.note_id) > (:patient, :note)
            order by subject.patient_id, subject.note_id limit {NOTES_IN_BATCH}
        ) todo cross join notes on {same_case("notes", "todo")}
    """
    asked, after = (question.id,), {"patient": "", "note": ""}
    while rows := project.execute(sql, {"question": question.id, **after}).fetchall():
        yield [Task(note_from(row), asked, row[-1]) for row in rows]
        after = {"patient": rows[-1][0], "note": rows[-1][1]}
