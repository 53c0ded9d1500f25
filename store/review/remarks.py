"""What reviewers note on a case besides its label: a comment, marked sentences, a flag, a skip."""

import msgspec

from chartsift.engine.questions.question import Question
from chartsift.engine.records import Case, Evidence
from chartsift.store.answers.sources import Source
from chartsift.store.project import Project

_CASE = "question = ? and patient_id = ? and note_id = coalesce(?, '')"


class Remarks(msgspec.Struct, frozen=True):
    comment: str = ""
    marks: tuple[Evidence, ...] = ()
    flagged: bool = False
    skipped: bool = False


def _remarks_from(comment: str, marks: str, flagged: int, skipped: int) -> Remarks:
    return Remarks(comment, msgspec.json.decode(marks, type=tuple[Evidence, ...]), bool(flagged), bool(skipped))


def get_remarks(project: Project, question: Question, case: Case, only: Source | None = None) -> dict[str, Remarks]:
    """By reviewer: everyone's, or only one's."""
    sql = f"""
        select name, comment, marks, flagged, skipped from remarks join sources on id = source
        where {_CASE} and source = coalesce(?, source) order by source
    """
    return {name: _remarks_from(*rest) for name, *rest in project.execute(sql, (question.id, *case, only and only.id))}


def list_remarks(project: Project, reviewer: Source, question: Question) -> list[tuple[Case, Remarks]]:
    sql = """
        select patient_id, nullif(note_id, ''), comment, marks, flagged, skipped from remarks
        where question = ? and source = ?
    """
    return [(Case(*row[:2]), _remarks_from(*row[2:])) for row in project.execute(sql, (question.id, reviewer.id))]


def put_remarks(project: Project, reviewer: Source, question: Question, case: Case, remarks: Remarks) -> None:
    said = remarks.comment, msgspec.json.encode(remarks.marks).decode(), remarks.flagged, remarks.skipped
    sql = """
        insert or replace into remarks select ?1, ?2, patient_id, coalesce(?4, ''), ?5, ?6, ?7, ?8
        from patients where patient_id = ?3
    """
    with project.transaction():
        project.execute(sql, (reviewer.id, question.id, *case, *said))
