"""What each reviewer has been shown of predictions and of other people's labels."""

from chartsift.engine.questions.question import Question
from chartsift.store.answers.gold import answers_of, reviewers_of, same_case
from chartsift.store.answers.sources import GOLD, Source, get_source
from chartsift.store.project import Project

CaseId = tuple[str, str | None]
_SAME = "source = ? and question = ? and patient_id = ? and note_id = coalesce(?, '')"


class Exposure:
    """Gathers what is drawn on a screen, and stores it in one write. What is stored already costs no write."""

    def __init__(self, project: Project, reviewer: Source, question: Question) -> None:
        self._project, self._who = project, (reviewer.id, question.id)
        self._new: dict[str, set[CaseId]] = {"predictions_seen": set(), "labels_seen": set()}

    def add(self, case: CaseId, *, prediction: bool = False, label: bool = False) -> None:
        for table, shown in zip(self._new, (prediction, label), strict=True):
            if shown and not self._has(table, case):
                self._new[table].add(case)

    def saw_prediction(self, case: CaseId) -> bool:
        return self._has("predictions_seen", case)

    @property
    def is_unsaved(self) -> bool:
        return not self._project.is_read_only and any(self._new.values())

    def save(self) -> None:
        if not self.is_unsaved:
            return
        with self._project.transaction():
            for table, cases in self._new.items():
                newest = ", (select max(id) from answers)" if table == "labels_seen" else ""
                # A patient may have been withdrawn since they were on screen.
                sql = f"""
                    insert or ignore into {table} select ?1, ?2, patient_id, coalesce(?4, '') {newest}
                    from patients where patient_id = ?3
                """
                self._project.connection.executemany(sql, ((*self._who, *case) for case in cases))
        for cases in self._new.values():
            cases.clear()

    def _has(self, table: str, case: CaseId) -> bool:
        sql = f"select count(*) from {table} where {_SAME}"
        return case in self._new[table] or bool(self._project.count(sql, (*self._who, *case)))


def last_answer_id(project: Project) -> int:
    return project.count("select coalesce(max(id), 0) from answers")


def reviewers_labels(project: Project, question: Question, case: CaseId) -> dict[int, int]:
    """The id of each reviewer's standing label on a case, by their source's id."""
    sql = f"select source, answer from (select :patient as patient_id, :note as note_id) one, {reviewers_of('one')}"
    return dict(project.execute(sql, {"question": question.id, "patient": case[0], "note": case[1] or ""}))


def mind_revision(project: Project, reviewer: Source, question: Question, case: CaseId, last_answer: int) -> None:
    """Call before a label is replaced. Since `last_answer`, any total or export may have shown whether two agreed."""
    labels = reviewers_labels(project, question, case)
    mine = labels.pop(reviewer.id, None)
    if mine and labels and mine <= last_answer:
        exposure = Exposure(project, reviewer, question)
        exposure.add(case, label=True)
        exposure.save()


def count_visible_gold(project: Project, question: Question) -> int:
    """Less that of a double review under way, where a total that rises tells a reviewer that the other agreed."""
    sql = f"""
        with under_way as materialized (
            select id from samples where is_double and :question in (select value from json_each(questions))
            and exists (
                select 1 from sample_members member
                where sample = samples.id and (select count(*) from {reviewers_of("member")}) < 2
            )
        )
        select count(*) from {answers_of(get_source(project, GOLD))} gold where gold.rank != 3 or not exists (
            select 1 from sample_members member where {same_case("member", "gold")} and sample in under_way
        )
    """
    return project.count(sql, {"question": question.id})
