"""Where the answers and labels in scope came from: their basis, their authors, and the samples that held them.

`within` is an SQL condition on `subject`.
"""

from collections import Counter

from chartsift.engine.questions.question import Question
from chartsift.engine.records import Basis
from chartsift.engine.stats.sampling import Member
from chartsift.store.answers.gold import answers_of, is_stale, reviewers_of, same_case, subjects_of
from chartsift.store.answers.sources import Source, SourceKind
from chartsift.store.project import Project
from chartsift.store.review.samples import Sample


def basis_counts(project: Project, question: Question, source: Source, within: str) -> Counter[Basis]:
    sql = f"select basis, count(*) from {answers_of(source)} subject where {within} group by 1"
    return Counter({Basis(basis): count for basis, count in project.execute(sql, {"question": question.id})})


def gold_makers(project: Project, question: Question, against: Source, within: str) -> Counter[SourceKind]:
    """How many of the true values come from adjudication, from reference labels and from reviewers."""
    sql = f"""
        select sources.kind, count(*) from {answers_of(against)} truth
        cross join {subjects_of(question)} subject on {same_case("subject", "truth")}
        cross join sources on sources.id = truth.source
        where {within} and not {is_stale("truth", question, against)} group by 1
    """
    return Counter({SourceKind(kind): count for kind, count in project.execute(sql, {"question": question.id})})


def adjudicators(project: Project, question: Question, against: Source, within: str) -> Counter[tuple[str, bool]]:
    """The true values from adjudication, by who gave them and whether they are among the case's reviewers."""
    sql = f"""
        select coalesce(ruling.reviewer, ''),
               ruling.reviewer in (select name from sources where id in (select source from {reviewers_of("truth")}))
        from {answers_of(against)} truth
        cross join {subjects_of(question)} subject on {same_case("subject", "truth")}
        cross join answers ruling on ruling.id = truth.answer
        where truth.rank = 1 and {within} and not {is_stale("truth", question, against)}
    """
    return Counter((name, bool(own)) for name, own in project.execute(sql, {"question": question.id}))


def reviewers_within(project: Project, question: Question, within: str) -> list[str]:
    sql = f"""
        select name from sources where kind = 'reviewer' and exists (
            select 1 from standing subject where subject.source = sources.id and question = :question and {within}
        )
    """
    return [name for (name,) in project.execute(sql, {"question": question.id})]


def members_within(project: Project, sample: Sample, within: str) -> list[Member]:
    sql = f"""
        select patient_id, nullif(note_id, ''), stratum, weight, split from sample_members subject
        where subject.sample = ? and {within}
    """
    return [Member(*row) for row in project.execute(sql, [sample.id])]


def was_reviewed(project: Project, sample: Sample, question: Question) -> bool:
    """Whether any member has been labelled since the sample was drawn."""
    sql = f"""
        select exists (
            select 1 from sample_members member
            cross join answers label on label.question = :question and {same_case("label", "member")}
            where member.sample = :sample and label.basis = 'reviewer' and label.made_at >= :drawn
        )
    """
    return bool(project.count(sql, {"question": question.id, "sample": sample.id, "drawn": sample.made_at}))


def list_splits(project: Project, sample: Sample | None = None) -> list[str]:
    """A sample's, or else the patient table's."""
    rows = f"sample_members where sample = {sample.id} and" if sample else "patients where"
    return [split for (split,) in project.execute(f"select distinct split from {rows} split != '' order by 1")]
