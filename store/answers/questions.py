"""Questions and their versions."""

from collections.abc import Iterable

from chartsift.engine.errors import ChartsiftError
from chartsift.engine.questions.question import Question, Unit
from chartsift.store.project import Project

MOST_IDS_LISTED = 20


def current_questions(project: Project, *, with_removed: bool = False) -> list[Question]:
    """The latest version of each question, in the order that they were first added."""
    sql = "select id, unit, type, wording, definition, version from questions where ? or not is_removed order by rowid"
    rows = project.execute(sql, [with_removed])
    return list({id_: Question(id_, Unit(unit), *rest) for id_, unit, *rest in rows}.values())


def get_question(project: Project, id_: str) -> Question:
    questions = current_questions(project)
    for question in questions:
        if question.id.casefold() == id_.casefold():
            return question
    known = ", ".join(question.id for question in questions[:MOST_IDS_LISTED]) or "none yet; add-questions adds them"
    if len(questions) > MOST_IDS_LISTED:
        known += f" and {len(questions) - MOST_IDS_LISTED:,} more"
    raise ChartsiftError(f"There is no question {id_!r}. The project has: {known}")


def add_versions(project: Project, questions: Iterable[Question]) -> list[int | None]:
    """For each, the new version's number, 1 if it is only restored, or None if it is there already."""
    with project.transaction():
        current = {question.id.casefold(): question for question in current_questions(project, with_removed=True)}
        return [_add(project, question, current.get(question.id.casefold())) for question in questions]


def add_question(project: Project, question: Question) -> int | None:
    return add_versions(project, [question])[0]


def mark_removed(project: Project, question: Question) -> None:
    with project.transaction():
        project.execute("update questions set is_removed = 1 where id = ?", [question.id])


def count_labels(project: Project, question: Question) -> int:
    return project.count("select count(*) from standing where rank is not null and question = ?", [question.id])


def _may_become(project: Project, known: Question, question: Question) -> bool:
    """A variable may change its type until it has labels."""
    are_variables = not (known.is_criterion or question.is_criterion)
    return known.type_name == question.type_name or (are_variables and not count_labels(project, known))


def _add(project: Project, question: Question, known: Question | None) -> int | None:
    if not question.id.isprintable():
        raise ChartsiftError(f"The id {question.id!r} holds a control character")
    if known and ((known.id, known.unit) != (question.id, question.unit) or not _may_become(project, known, question)):
        raise ChartsiftError(f"The id {question.id} is taken by {known.id}, a {known.type_name} for each {known.unit}")
    was_removed = (
        known
        and project.execute("update questions set is_removed = 0 where id = ? and is_removed", [known.id]).rowcount
    )
    if known and (known.wording, known.definition) == (question.wording, question.definition):
        return 1 if was_removed else None
    version = known.version + 1 if known else 1
    project.execute(
        "insert into questions (id, version, unit, type, wording, definition) values (?, ?, ?, ?, ?, ?)",
        (question.id, version, question.unit, question.type_name, question.wording, question.definition),
    )
    return version
