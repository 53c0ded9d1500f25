"""Labels by the thousand: finding the cases that they are about, and storing them."""

from collections.abc import Iterable
from typing import NamedTuple

import msgspec

from chartsift.engine.questions.question import Question
from chartsift.engine.records import Evidence
from chartsift.store.answers.gold import answers_of, fingerprint, is_stale, same_case, subjects_of
from chartsift.store.answers.sources import Source, SourceKind
from chartsift.store.corpus.admission import loosely
from chartsift.store.project import Project


class Standing(NamedTuple):
    value: str | None
    stale: bool


class NewLabel(NamedTuple):
    patient_id: str
    note_id: str
    value: str
    comment: str
    evidence: tuple[Evidence, ...]


class LabelShelf:
    """One source's labels for one question."""

    def __init__(self, project: Project, source: Source, question: Question) -> None:
        self._project, self._source, self.question = project, source, question
        subjects = f"{subjects_of(question)} subject"
        self._find = f"""
            select said.value, {is_stale("said", question, source)}
            from {subjects} left join {answers_of(source)} said on {same_case("said", "subject")}
            where subject.patient_id = :patient and subject.note_id = :note
        """
        self._add = f"""
            insert into answers (source, question, version, reviewer, basis, patient_id, note_id, fingerprint, value,
                                 comment, evidence)
            select ?1, ?2, ?3, ?4, 'reviewer', patient_id, note_id, {fingerprint(question, source)}, ?7, ?8, ?9
            from {subjects} where patient_id = ?5 and note_id = ?6
        """

    def standing(self, patient_id: str, note_id: str) -> Standing | None:
        """None if the project has no such case."""
        case = {"question": self.question.id, "patient": patient_id, "note": note_id}
        row = self._project.execute(self._find, case).fetchone()
        return Standing(row[0], bool(row[1])) if row else None

    def add(self, labels: Iterable[NewLabel]) -> None:
        source, question = self._source, self.question
        shared = source.id, question.id, question.version, source.name if source.kind is SourceKind.REVIEWER else None
        rows = [(*shared, *label[:4], msgspec.json.encode(label.evidence).decode()) for label in labels]
        with self._project.transaction():
            self._project.connection.executemany(self._add, rows)


def has_notes(project: Project, patient_id: str) -> bool:
    return bool(
        project.count("select count(*) from patients where patient_id = ? and note_count + row_count", [patient_id])
    )


def ids_by_loose_form(project: Project) -> dict[str, str]:
    return {
        loosely(id_): id_ for (id_,) in project.execute("select patient_id from patients where note_count + row_count")
    }
