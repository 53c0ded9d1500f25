"""How a variable is read, and the values that it finds in some of the project's charts."""

from collections import Counter
from dataclasses import dataclass
from statistics import median_low

from chartsift.engine.plurals import counted
from chartsift.engine.questions.open_types import Date, Number
from chartsift.engine.questions.question import VARIABLES, Question, Unit, Variable, variable_question
from chartsift.engine.variables.derivation import derive
from chartsift.store.answers.questions import current_questions
from chartsift.store.answers.terminology import setup_of
from chartsift.store.corpus.note_sample import spread_notes
from chartsift.store.corpus.notes import get_chart
from chartsift.store.project import Project
from chartsift.store.workflows.questions.term_counts import project_terminology
from chartsift.store.workflows.runs.pipeline import ScreeningPlan

NOTES_TRIED = 200
MOST_VALUES_NAMED = 8


@dataclass(frozen=True)
class Tried:
    question: Question
    """With what it left out derived."""
    reading: str
    values: Counter[str]

    @property
    def spread(self) -> str:
        type_ = self.question.type
        found = Counter({value: count for value, count in self.values.items() if type_.is_finding(value)})
        if found and isinstance(type_, Number | Date):
            ranked = sorted(found.elements(), key=type_.cell)
            parts = [
                f"{len(ranked):,} from {ranked[0]} to {ranked[-1]} (median {ranked[median_low(range(len(ranked)))]})"
            ]
        else:
            parts = [f"{count:,} {value}" for value, count in found.most_common(MOST_VALUES_NAMED)]
            parts += [counted(len(found) - MOST_VALUES_NAMED, "more value")] * (len(found) > MOST_VALUES_NAMED)
        parts += [f"{count:,} {value}" for value, count in (self.values - found).most_common()]
        return f"In {counted(self.values.total(), self.question.unit)}: {', '.join(parts) or 'nothing'}."


def project_variables(project: Project) -> list[Question]:
    return [question for question in current_questions(project) if question.topic == VARIABLES]


def try_variable(project: Project, variable: Variable) -> Tried:
    """Nothing is stored."""
    question = variable_question(derive(variable, project_terminology(project)))
    abstractor = ScreeningPlan((), setup_of(project), (question.variable(),)).screener()
    notes = list(spread_notes(project, NOTES_TRIED))
    if question.unit is Unit.NOTE:
        answers = list(map(abstractor.note_reader().answer, notes))
    else:
        answers = [abstractor.screen(get_chart(project, id_))[0] for id_ in {note.patient_id for note in notes}]
    return Tried(question, abstractor.subjects[0].in_words, Counter(answer.value for answer in answers))
