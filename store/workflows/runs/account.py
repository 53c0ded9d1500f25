"""A run's account of itself, kept as its answers are stored."""

from collections import Counter
from dataclasses import dataclass, field

from chartsift.engine.llm.tokens import Price, Tokens
from chartsift.engine.plurals import counted
from chartsift.engine.records import FAILED
from chartsift.store.answers.pending import count_pending
from chartsift.store.answers.predictions import add_predictions
from chartsift.store.project import Project
from chartsift.store.workflows.progress import Listener, Progress
from chartsift.store.workflows.runs.ask_rules import Answered
from chartsift.store.workflows.runs.request import RunPlan

CAUSES_SHOWN = 5


@dataclass
class ModelAccount:
    price: Price | None = None
    calls: int = 0
    cached: int = 0
    tokens: Tokens = Tokens()  # noqa: RUF009  (frozen)
    cut: int = 0
    """How many prompts were cut to the context size."""
    left_out: list[str] = field(default_factory=list)

    def __str__(self) -> str:
        account = f"Used {counted(self.calls, 'call')}"
        if self.tokens.total:
            account += f": {self.tokens.describe(self.price)}"
        if self.cached:
            account += f"; {self.cached:,} more came from the cache"
        if self.cut:
            account += f"; {self.cut:,} had the chart cut to the context size"
        if self.left_out:
            account += f"; the model was asked without {' or '.join(self.left_out)}"
        return account


@dataclass
class RunReport:
    name: str
    answered: int = 0
    causes: Counter[str] = field(default_factory=Counter)
    """Why answers failed."""
    later_notes: int = 0
    seconds: float = 0
    model: ModelAccount | None = None
    stopped: str = ""
    """Why the run ended with cases that it was meant to answer."""
    notice: str = ""

    @property
    def failed(self) -> int:
        return self.causes.total()

    def __str__(self) -> str:
        if not (self.answered or self.stopped):
            return f"Run {self.name} is up to date"
        account = f"Run {self.name}: {counted(self.answered, 'answer')} in {self.seconds:.1f} s"
        if self.later_notes:
            account += f"; {self.later_notes:,} notes after the index date were ignored"
        if self.failed:
            account += f"; {self.failed:,} failed, and running again asks for those alone"
        causes = [f"  {count:,}: {cause}" for cause, count in self.causes.most_common(CAUSES_SHOWN)]
        return "\n".join(filter(None, [account, *causes, str(self.model or ""), self.notice, self.stopped]))


class Recorder:
    """Stores batches, keeps count and tells the listener."""

    def __init__(self, project: Project, plan: RunPlan, progress: Listener) -> None:
        self.report = RunReport(plan.run.name)
        self.total = sum(count_pending(project, plan.run, each, plan.within[each.unit]) for each in plan.questions)
        self.plan, self._project, self._progress = plan, project, progress
        self._versions = {question.id: question.version for question in plan.questions}
        self._with_later_notes: set[str] = set()

    def store(self, answered: Answered) -> None:
        add_predictions(self._project, self.plan.run, self._versions, answered)
        self.report.answered += len(answered)
        for answer, _ in answered:
            if answer.value == FAILED:
                self.report.causes[answer.reason] += 1
            if answer.trace.later_notes and answer.patient_id not in self._with_later_notes:
                self._with_later_notes.add(answer.patient_id)
                self.report.later_notes += answer.trace.later_notes

    def tell(self) -> None:
        self._progress(Progress(self.report.answered, self.total, "answers"))
