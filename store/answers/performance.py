"""What is known of each note's performance status: its gold label and one run's answer, where they are not stale."""

import datetime
from collections.abc import Container, Iterator
from typing import NamedTuple

from chartsift.engine.questions.question import Question
from chartsift.engine.records import Note
from chartsift.store.answers.gold import answers_of, is_sealed, is_stale, is_value, same_case
from chartsift.store.answers.sources import GOLD, Source, get_source, list_runs
from chartsift.store.corpus.notes import NOTE_COLUMNS, date_from, note_from
from chartsift.store.project import Project

NOTES_IN_BATCH = 500


class NoteScore(NamedTuple):
    patient_id: str
    note_id: str
    date: datetime.date | None
    gold: str | None
    predicted: str | None
    is_silent: bool
    """The run found no keyword in it."""


def latest_run_on(project: Project, question: Question) -> Source | None:
    """The latest run that has answered this question, which a run of criteria alone has not."""
    for run in list_runs(project):
        if project.count(f"select exists (select 1 from {answers_of(run)})", {"question": question.id}):
            return run
    return None


def last_note_date(project: Project, late_enough: datetime.date = datetime.date.max) -> datetime.date | None:
    """The search stops early at any note that is late enough."""
    sql = "select coalesce((select date from notes where date >= ? limit 1), (select max(date) from notes))"
    return date_from(project.execute(sql, [late_enough.isoformat()]).fetchone()[0])


class Scores:
    def __init__(self, project: Project, question: Question, run: Source | None) -> None:
        self._project, self._question = project, question
        self._said = self._join("said", run)
        self._notes = f"notes subject {self._said} {self._join('truth', get_source(project, GOLD))}"

    def of_patient(self, patient_id: str) -> list[NoteScore]:
        sql = f"""
            select subject.note_id, subject.date, truth.value, said.value, said.basis = 'silence' from {self._notes}
            where subject.patient_id = :patient order by subject.date, length(subject.note_id), subject.note_id
        """
        rows = self._project.execute(sql, {"question": self._question.id, "patient": patient_id})
        return [
            NoteScore(patient_id, note_id, date_from(date), gold, predicted, bool(silent))
            for note_id, date, gold, predicted, silent in rows
        ]

    def patients_with_scores(self) -> set[str]:
        """Also those with a note that nobody has answered, which may hold one."""
        sql = f"""
            select distinct subject.patient_id from {self._notes}
            where coalesce(truth.value, said.value, '') != 'not reported'
        """
        return {id_ for (id_,) in self._project.execute(sql, {"question": self._question.id})}

    def is_sealed(self, patient_id: str, note_id: str, viewer: Source) -> bool:
        sql = f"select {is_sealed('subject', viewer)} from (select :patient as patient_id, :note as note_id) subject"
        return bool(self._project.count(sql, {"question": self._question.id, "patient": patient_id, "note": note_id}))

    def rows_with_keywords(self, patient_ids: Container[str]) -> list[int]:
        """These patients' notes, less those in which the run found no keyword."""
        sql = f"select subject.patient_id, subject.id from notes subject {self._said} where said.basis is not 'silence'"
        rows = self._project.execute(sql, {"question": self._question.id})
        return sorted(row for patient_id, row in rows if patient_id in patient_ids)

    def notes_at(self, rows: list[int]) -> Iterator[list[Note]]:
        for start in range(0, len(rows), NOTES_IN_BATCH):
            batch = rows[start : start + NOTES_IN_BATCH]
            sql = f"select {NOTE_COLUMNS} from notes where id in ({', '.join('?' * len(batch))}) order by id"
            yield [note_from(row) for row in self._project.execute(sql, batch)]

    def _join(self, name: str, source: Source | None) -> str:
        return f"""
            left join {answers_of(source)} {name} on {same_case(name, "subject")}
            and {is_value(f"{name}.value", self._question)} and not {is_stale(name, self._question, source)}
        """
