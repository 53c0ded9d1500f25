"""What an export needs to know besides the answers themselves."""

from chartsift.engine.questions.question import Question
from chartsift.store.answers.gold import answers_of, same_case, subjects_of
from chartsift.store.answers.sources import Source, SourceKind
from chartsift.store.project import Project
from chartsift.store.review.scope import Scope, in_scope

Subject = tuple[str, str]
"""A patient's id, and a note's or the empty string."""


def subjects_in_scope(project: Project, scope: Scope, question: Question) -> set[Subject]:
    sql = f"select patient_id, note_id from {subjects_of(question)} subject where {in_scope(project, scope, question)}"
    return set(project.execute(sql))


def count_answers(project: Project, source: Source, scope: Scope, question: Question) -> int:
    sql = f"""
        select count(*) from {answers_of(source)} said
        cross join {subjects_of(question)} subject on {same_case("subject", "said")}
        where {in_scope(project, scope, question)}
    """
    return project.count(sql, {"question": question.id})


def has_fhir_id(project: Project, patient_id: str) -> bool:
    return bool(project.count("select count(*) from patients where patient_id = ? and is_fhir_id", [patient_id]))


def ever_answered(project: Project, source: Source) -> list[tuple[str, str, str]]:
    """Patient, question and note of all that a source has answered, even if since taken back, oldest first."""
    whose = "basis = 'reviewer'" if source.kind is SourceKind.GOLD else f"source = {source.id}"
    sql = f"select patient_id, question, note_id from answers where {whose} group by 1, 2, 3 order by 1, min(id)"
    return project.execute(sql).fetchall()
