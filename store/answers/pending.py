"""What a run has still to answer: the cases that are missing, failed, stale or answered by older rules."""

import json
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing
from typing import Generic, TypeVar

from msgspec import Struct
from msgspec.structs import replace

from chartsift.engine.questions.question import Question
from chartsift.engine.records import Chart, Note
from chartsift.store.answers.gold import answers_of, fingerprint, is_stale, same_case, subjects_of
from chartsift.store.answers.sources import Source
from chartsift.store.corpus.notes import date_from, get_chart
from chartsift.store.project import Project

# Batches are small enough that storing one never keeps a label waiting, and that memory stays flat.
CHARTS_IN_BATCH = 50
NOTES_IN_BATCH = 2000
CHARACTERS_IN_BATCH = 2_500_000
PATIENTS_IN_PAGE = 1000

Subject = TypeVar("Subject", Chart, Note)


class Task(Struct, Generic[Subject], frozen=True, gc=False):
    subject: Subject
    questions: tuple[str, ...]
    fingerprint: str


def _unanswered(question: Question, run: Source, within: str, among: Sequence[str] = ()) -> str:
    """With patients, only their cases, and the query then takes their ids as JSON in `:among`."""
    return f"""
        {subjects_of(question)} subject left join {answers_of(run)} said on {same_case("said", "subject")}
        where (said.value is null or said.value = 'failed' or said.ruleset != {run.ruleset}
               or {is_stale("said", question, run)}) and {within}
        {"and subject.patient_id in (select value from json_each(:among))" if among else ""}
    """


def is_among(project: Project, patients: Sequence[str]) -> str:
    """A condition to give as `within`."""
    (listed,) = project.execute("select quote(?)", [json.dumps(patients)]).fetchone()
    return f"subject.patient_id in (select value from json_each({listed}))"


def count_pending(project: Project, run: Source, question: Question, within: str = "true") -> int:
    return project.count(f"select count(*) from {_unanswered(question, run, within)}", {"question": question.id})


def pending_patients(project: Project, run: Source, question: Question, within: str) -> list[str]:
    sql = f"select distinct subject.patient_id from {_unanswered(question, run, within)} order by 1"
    return [patient_id for (patient_id,) in project.execute(sql, {"question": question.id})]


def pending_charts(
    project: Project, run: Source, criteria: Sequence[Question], among: Sequence[str] = (), within: str = "true"
) -> Iterator[list[Task[Chart]]]:
    batch: list[Task[Chart]] = []
    size = 0
    for (patient_id, read), questions in _open_criteria(project, run, criteria, among, within):
        chart = get_chart(project, patient_id)
        batch.append(Task(replace(chart, index_date=run.settings.as_of or chart.index_date), questions, read))
        size += sum(len(note.text) for note in chart.notes)
        if size > CHARACTERS_IN_BATCH or len(batch) == CHARTS_IN_BATCH:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch


def _open_criteria(
    project: Project, run: Source, criteria: Sequence[Question], among: Sequence[str], within: str
) -> Iterator[tuple[tuple[str, str], tuple[str, ...]]]:
    """For each patient, with the chart's fingerprint, the criteria to answer."""
    after, chosen = "", json.dumps(among)
    page_end = "select max(patient_id) from (select patient_id from patients where patient_id > ? order by 1 limit ?)"
    while criteria and (last := project.execute(page_end, (after, PATIENTS_IN_PAGE)).fetchone()[0]):
        open_criteria: defaultdict[tuple[str, str], tuple[str, ...]] = defaultdict(tuple)
        for question in criteria:
            sql = f"""
                select subject.patient_id, {fingerprint(question, run)} from {_unanswered(question, run, within, among)}
                and subject.patient_id > :after and subject.patient_id <= :last
            """
            page = {"question": question.id, "after": after, "last": last, "among": chosen}
            for patient in project.execute(sql, page):
                open_criteria[patient] += (question.id,)
        yield from sorted(open_criteria.items())
        after = last


def pending_notes(
    project: Project,
    run: Source,
    question: Question,
    is_worth_reading: Callable[[bytes], bool] = bool,
    among: Sequence[str] = (),
    within: str = "true",
) -> Iterator[list[Task[Note]]]:
    """A note whose UTF-8 fails the test comes without text or date, since decoding takes longer than a quick test."""
    sql = f"""
        select notes.patient_id, notes.note_id, date, cast(text as blob), revision, {fingerprint(question, run)}
        from notes cross join {_unanswered(question, run, within, among)} and {same_case("notes", "subject")}
        and (notes.patient_id, notes.note_id) > (:patient, :note)
        order by notes.patient_id, notes.note_id limit {NOTES_IN_BATCH}
    """
    asked = (question.id,)
    patient_id = note_id = ""
    while True:
        batch, size = [], 0
        page = {"question": question.id, "patient": patient_id, "note": note_id, "among": json.dumps(among)}
        # No read stays open while the batch is answered: it would keep the write-ahead log from being reused.
        with closing(project.execute(sql, page)) as rows:
            for patient_id, note_id, date, text, revision, read in rows:
                if is_worth_reading(text):
                    batch.append(Task(Note(patient_id, note_id, date_from(date), text.decode(), revision), asked, read))
                    size += len(text)
                    if size > CHARACTERS_IN_BATCH:
                        break
                else:
                    batch.append(Task(Note(patient_id, note_id, None, "", revision), asked, read))
        if not batch:
            return
        yield batch
