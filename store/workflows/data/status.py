"""Where a project stands, and what to do next."""

from collections import Counter
from dataclasses import dataclass
from enum import StrEnum

from chartsift.engine.plurals import counted
from chartsift.engine.questions.question import Question, Unit
from chartsift.store.answers.log import value_counts
from chartsift.store.answers.pending import count_pending
from chartsift.store.answers.questions import current_questions
from chartsift.store.answers.sources import Source, latest_run, list_runs, newer_rules_notice
from chartsift.store.corpus.cohorts import list_cohorts
from chartsift.store.corpus.notes import corpus_size
from chartsift.store.corpus.patients import coded_status_notice
from chartsift.store.corpus.withdrawal import TRACES_REMAIN, needs_scrubbing
from chartsift.store.project import Project
from chartsift.store.properties import get_property
from chartsift.store.review.blinding import count_visible_gold
from chartsift.store.review.samples import list_samples
from chartsift.store.trials.history import screened_trials
from chartsift.store.trials.protocols import list_trials

NOTICE = "notice"


class NextStep(StrEnum):
    IMPORT = "import"
    ASK = "ask"
    RUN = "run"
    REVIEW = "review"
    EVALUATE = "evaluate"
    TRIALS = "trials"


@dataclass(frozen=True)
class QuestionStatus:
    question: Question
    cases: int
    predicted: Counter[str]
    gold: int


@dataclass(frozen=True)
class Status:
    patients: int
    notes: int
    run: Source | None
    pending: int
    questions: list[QuestionStatus]
    notice: str
    samples: int
    cohorts: int
    trials: int
    screened: str

    @property
    def next_step(self) -> NextStep:
        if not self.patients:
            return NextStep.IMPORT
        if (self.run.settings.for_trials and not self.pending) if self.run else self.trials:
            return NextStep.TRIALS
        if not self.questions:
            return NextStep.ASK
        if not self.run or self.pending:
            return NextStep.RUN
        return NextStep.EVALUATE if all(status.gold for status in self.questions) else NextStep.REVIEW


@dataclass(frozen=True)
class RunStatus:
    run: Source
    values: Counter[str]
    pending: int | None
    """None until its cases are counted."""


def status(project: Project, *, blind: bool = False, of_every_run: bool = False) -> Status:
    patients, notes = corpus_size(project)
    run, questions = latest_run(project), current_questions(project)
    shown, to_answer = None if blind else run, _left_to_runs(project, questions)
    if run and run.settings.for_trials:
        questions = to_answer
    rows = [
        QuestionStatus(
            question,
            notes if question.unit is Unit.NOTE else patients,
            value_counts(project, shown, question),
            0 if blind else count_visible_gold(project, question),
        )
        for question in questions
    ]
    rows = [row for row in rows if blind or row.predicted or row.gold or row.question in to_answer]
    pending = sum(count_pending(project, run, question) for question in to_answer) if run else 0
    trials, day, _ = screened_trials(project)
    screened = f"{counted(trials, 'trial')} screened, last as of {day}" if trials else ""
    notices = (
        get_property(project, NOTICE),
        newer_rules_notice(project, *(list_runs(project) if of_every_run else [run])),
        coded_status_notice(project),
        TRACES_REMAIN * needs_scrubbing(project),
    )
    samples, cohorts, trials = len(list_samples(project)), len(list_cohorts(project)), len(list_trials(project))
    notice = "\n".join(filter(None, notices))
    return Status(patients, notes, run, pending, rows, notice, samples, cohorts, trials, screened)


def run_statuses(project: Project) -> list[RunStatus]:
    questions = current_questions(project)
    to_answer = _left_to_runs(project, questions)
    return [
        RunStatus(
            run,
            sum((value_counts(project, run, question) for question in questions), Counter()),
            0 if run.settings.for_trials else sum(count_pending(project, run, each) for each in to_answer),
        )
        for run in list_runs(project)
    ]


def _left_to_runs(project: Project, questions: list[Question]) -> list[Question]:
    """A trial's are screening's to answer."""
    screened = screened_trials(project)[2]
    return [question for question in questions if question.id not in screened]
