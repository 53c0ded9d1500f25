"""What a model run would send, worked out without sending anything."""

from dataclasses import dataclass, replace
from random import Random

from chartsift.engine.llm.prompts import Prompt
from chartsift.engine.llm.tokens import Price, Tokens
from chartsift.engine.plurals import counted
from chartsift.store.answers.pending import count_pending, pending_patients
from chartsift.store.project import Project
from chartsift.store.workflows.progress import Listener, Progress, unheard
from chartsift.store.workflows.runs.model_cases import model_cases
from chartsift.store.workflows.runs.request import RunRequest, plan_run

PATIENTS_IN_QUICK_ESTIMATE = 400


@dataclass
class Cost:
    name: str
    price: Price | None
    cases: int = 0
    examined: int = 0
    """How many of the cases the figures are scaled from."""
    calls: int = 0
    cached: int = 0
    tokens: Tokens = Tokens()  # noqa: RUF009  (frozen)

    def __str__(self) -> str:
        if not self.cases:
            return f"Run {self.name} has nothing left to answer"
        is_scaled = self.examined < self.cases
        account = f"{counted(self.cases, 'answer')} will take {'about ' * is_scaled}{counted(self.calls, 'call')}"
        if self.calls:
            account += f": {self.tokens.describe(self.price)}"
        if self.cached:
            account += f"; {self.cached:,} more are in the cache"
        return account + (f" (scaled from a sample of {self.examined:,})" if is_scaled else "")


def estimate(project: Project, request: RunRequest, *, quick: bool = False, progress: Listener = unheard) -> Cost:
    """In a quick one, a random sample of patients stands for the rest: the first by id are often unlike them."""
    settings, patients = request.settings.model, request.spending.patients
    assert settings
    plan = plan_run(project, request)
    total = Cost(plan.run.name, request.spending.price)
    for questions in filter(None, (plan.of_patients, plan.of_notes)):
        within = plan.within[questions[0].unit]
        counts = {question: count_pending(project, plan.run, question, within) for question in questions}
        pending = to_examine = sum(counts.values())
        among: list[str] = []
        if quick and not patients:
            waiting = pending_patients(project, plan.run, max(counts, key=counts.__getitem__), within)
            if len(waiting) > PATIENTS_IN_QUICK_ESTIMATE:
                among = Random(0).sample(waiting, PATIENTS_IN_QUICK_ESTIMATE)
                to_examine = pending * len(among) // len(waiting)
        cases = model_cases(project, replace(plan, questions=questions), settings, patients, among)
        examined = calls = cached = 0
        tokens = Tokens()
        for step, _ in cases:
            progress(Progress(examined, max(examined, to_examine), "prompts"))
            examined += 1
            if isinstance(step, Prompt):
                calls += 1
                tokens += step.expected_tokens
            else:
                cached += bool(step.trace.exchange)
        scale = pending / examined if examined and not patients else 1
        total.cases += round(examined * scale)
        total.examined += examined
        total.calls += round(calls * scale)
        total.cached += round(cached * scale)
        total.tokens += Tokens(round(tokens.prompt * scale), round(tokens.reply * scale), estimated=True)
    return total
