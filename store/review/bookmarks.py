"""Where each reviewer stopped in a sample, and how far each has come."""

from chartsift.engine.questions.question import Question
from chartsift.engine.records import Case
from chartsift.store.answers.gold import is_stale, same_case, subjects_of
from chartsift.store.answers.sources import REFERENCE, Source, get_source
from chartsift.store.project import Project
from chartsift.store.review.samples import Sample


def get_bookmarks(project: Project, sample: Sample, reviewer: Source) -> dict[str, Case]:
    """By question, the latest first."""
    sql = """
        select question, patient_id, nullif(note_id, '') from bookmarks
        where sample = ? and source = ? order by id desc
    """
    return {question: Case(*case) for question, *case in project.execute(sql, (sample.id, reviewer.id))}


def put_bookmark(project: Project, sample: Sample, reviewer: Source, question: Question, case: Case) -> None:
    sql = """
        insert or replace into bookmarks (sample, source, question, patient_id, note_id)
        select sample, ?, ?, patient_id, coalesce(?, '') from sample_members where sample = ? and patient_id = ? limit 1
    """
    with project.transaction():
        project.execute(sql, (reviewer.id, question.id, case.note_id, sample.id, case.patient_id))


def labels_given(project: Project, sample: Sample, question: Question) -> dict[str, int]:
    """How many members each reviewer has a current label on."""
    sql = f"""
        select name, count(*) from sample_members member
        cross join {subjects_of(question)} subject on {same_case("subject", "member")}
        cross join standing given on given.rank is not null and given.question = :question
                                 and {same_case("given", "member")}
        cross join sources on sources.id = given.source
        where sample = {sample.id} and kind = 'reviewer'
          and not {is_stale("given", question, get_source(project, REFERENCE))}
        group by name
    """
    return dict(project.execute(sql, {"question": question.id}).fetchall())
