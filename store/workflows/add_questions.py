"""Adding the built-in questions, or a file of criteria."""

from collections.abc import Sequence
from pathlib import Path

from chartsift.engine.eligibility.criteria import Criterion
from chartsift.engine.eligibility.criteria_file import n2c2_criteria, parse_criteria
from chartsift.engine.errors import ChartsiftError
from chartsift.engine.performance.extractor import QUESTION, QUESTION_ID
from chartsift.store.project import Project
from chartsift.store.questions import Question, QuestionKind, add_question, current_questions, question_for
from chartsift.store.readers.text import read_text
from chartsift.store.workflows.screening import screening_plan


def add_questions(project: Project, what: str) -> str:
    """`what` is `n2c2`, `ps` or a file. Returns an account for the user."""
    if what.lower() == "ps":
        return _store(project, [Question(QUESTION_ID, QuestionKind.PERFORMANCE, QUESTION)])
    if what.lower() == "n2c2":
        return add_criteria(project, n2c2_criteria())
    path = Path(what).expanduser()
    if not path.is_file():
        raise ChartsiftError(f"{what} is not n2c2, ps or a file")
    return add_criteria(project, parse_criteria(read_text(path), what))


def add_missing_n2c2(project: Project) -> None:
    known = {question.id for question in current_questions(project)}
    add_criteria(project, [criterion for criterion in n2c2_criteria() if criterion.id not in known])


def add_criteria(project: Project, criteria: Sequence[Criterion]) -> str:
    # A concept that the terminology lacks is refused now, and not in the middle of a run.
    screening_plan(project, criteria).screener()
    return _store(project, [question_for(criterion) for criterion in criteria])


def _store(project: Project, questions: Sequence[Question]) -> str:
    with project.transaction():
        versions = [add_question(project, question) for question in questions]
    new, same = versions.count(1), versions.count(None)
    return f"Questions: {new} added, {len(versions) - new - same} changed, {same} already there"
