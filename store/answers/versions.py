"""What is needed to tell what a new version of a criterion changed."""

from chartsift.engine.questions.question import Question
from chartsift.engine.stats.sampling import TEST
from chartsift.store.answers.gold import answers_of, is_stale, same_case, subjects_of
from chartsift.store.answers.sources import Source
from chartsift.store.project import Project


def values_by_patient(project: Project, source: Source, question: Question, *, fresh: bool = False) -> dict[str, str]:
    sql = f"""
        select said.patient_id, said.value
        from {answers_of(source)} said cross join {subjects_of(question)} subject on {same_case("subject", "said")}
        where not {is_stale("said", question, source) if fresh else "false"}
    """
    return dict(project.execute(sql, {"question": question.id}))


def held_out_patients(project: Project) -> set[str]:
    """Those in a test split, of a sample or of the patient table."""
    sql = """
        select patient_id from sample_members where split = :test
        union select patient_id from patients where lower(split) = :test
    """
    return {patient_id for (patient_id,) in project.execute(sql, {"test": TEST})}
