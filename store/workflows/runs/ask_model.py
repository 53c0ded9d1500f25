"""Having a model answer: a bounded number of calls at once, each stored as it returns."""

import asyncio
from collections.abc import Iterable
from functools import cached_property

from chartsift.engine.llm.budget import Budget, CapReached
from chartsift.engine.llm.classifier import Classifier
from chartsift.engine.llm.faults import FILTERED, TOO_LARGE, TOO_LONG, EndpointError
from chartsift.engine.llm.prompts import Prompt
from chartsift.engine.llm.settings import CALLS_AT_ONCE
from chartsift.engine.llm.tokens import Tokens
from chartsift.engine.records import FAILED
from chartsift.store.models.exchanges import Ledger, is_withdrawn
from chartsift.store.project import Project
from chartsift.store.workflows.runs.account import ModelAccount, Recorder
from chartsift.store.workflows.runs.ask_rules import Answered
from chartsift.store.workflows.runs.model_cases import ModelCase, from_exchange, model_cases
from chartsift.store.workflows.runs.request import RunRequest

SECONDS_BETWEEN_REPORTS = 0.1
SETTLED_IN_BATCH = 200
MOST_SETTLED_BEFORE_A_REPLY = 10_000
# Past these the fault is taken to be the server's or the model's, and no more text or money is spent on it.
MOST_UNANSWERED_IN_A_ROW = 64
MOST_UNUSABLE_IN_A_ROW = 500


def ask_model(project: Project, request: RunRequest, classifier: Classifier, recorder: Recorder) -> None:
    assert request.settings.model
    cases = model_cases(project, recorder.plan, request.settings.model, request.spending.patients)
    try:
        asyncio.run(_Asking(project, request, classifier, recorder).answer(cases))
    except BaseExceptionGroup as errors:
        raise errors.exceptions[0] from None


class _Asking:
    def __init__(self, project: Project, request: RunRequest, classifier: Classifier, recorder: Recorder) -> None:
        self._project, self._classifier, self._recorder = project, classifier, recorder
        self._workers, self._budget = request.workers or CALLS_AT_ONCE, Budget(request.spending.token_cap)
        self._account = recorder.report.model = ModelAccount(request.spending.price)
        self._under_way: set[asyncio.Task[None]] = set()
        self._settled: Answered = []
        self._unanswered = self._unusable = 0

    async def answer(self, cases: Iterable[ModelCase]) -> None:
        async with self._classifier, asyncio.TaskGroup() as tasks:
            reporting = tasks.create_task(self._keep_reporting())
            for step, fingerprint in cases:
                if not isinstance(step, Prompt):
                    self._account.cached += bool(step.trace.exchange)
                    self._settled.append((step, fingerprint))
                    if len(self._settled) % SETTLED_IN_BATCH == 0:
                        self._store_settled_once_heard()
                        await asyncio.sleep(0)
                    continue
                await self._classifier.confirm_route()
                while len(self._under_way) >= self._at_once:
                    await self._a_call_to_end()
                if self._must_stop():
                    break
                self._under_way.add(tasks.create_task(self._ask(step, fingerprint)))
                # Lets the call leave before the next chart is summarized.
                await asyncio.sleep(0)
            while self._under_way:
                await self._a_call_to_end()
            self._store_settled()
            reporting.cancel()
        self._account.left_out = sorted(self._classifier.left_out)

    @cached_property
    def _ledger(self) -> Ledger:
        """Made at the first call, once the route is confirmed."""
        return Ledger(self._project, self._recorder.plan.run, self._classifier.endpoint, self._classifier.route)

    @property
    def _at_once(self) -> int:
        """Under a cap the first case goes alone, to learn how much room a reply needs."""
        return 1 if self._budget.cap and not self._account.calls else self._workers

    async def _ask(self, prompt: Prompt, fingerprint: str) -> None:
        is_done = False
        try:
            while not is_done:
                async with self._budget.holding(prompt) as reply_limit:
                    is_done = await self._call(prompt, fingerprint, reply_limit)
        except CapReached:
            self._recorder.report.stopped = (
                f"Stopped short of the cap of {self._budget.cap:,} tokens. Running again continues from there"
            )

    async def _call(self, prompt: Prompt, fingerprint: str, reply_limit: int | None) -> bool:
        """False if the model is to be asked again, with more room to think."""
        request = prompt.request(self._classifier.endpoint.model)
        with self._project.transaction():
            if is_withdrawn(self._project, prompt.unanswered.patient_id):
                return True
            id_ = self._ledger.sending(prompt.unanswered.patient_id, request)
        try:
            answer, request, reply, tokens, needs_room = await self._classifier.ask(prompt, reply_limit)
        except EndpointError as error:
            self._ledger.received(id_, request, "", str(error), Tokens())
            raise
        failed = answer.value == FAILED
        is_done = not (needs_room and reply_limit and self._budget.widen(reply_limit))
        with self._project.transaction():
            self._ledger.received(id_, request, reply, answer.reason if failed else "", tokens)
            if is_done:
                self._store([(from_exchange(answer, id_), fingerprint)])
        self._account.calls += 1
        self._account.tokens += tokens
        self._budget.spend(tokens)
        if tokens.total:
            self._unanswered, self._unusable = 0, self._unusable + 1 if failed else 0
        elif answer.reason not in (FILTERED, TOO_LARGE, TOO_LONG):
            self._unanswered += 1
        return is_done

    async def _a_call_to_end(self) -> None:
        _, self._under_way = await asyncio.wait(self._under_way, return_when=asyncio.FIRST_COMPLETED)

    def _must_stop(self) -> bool:
        report = self._recorder.report
        if self._unanswered >= MOST_UNANSWERED_IN_A_ROW or self._unusable >= MOST_UNUSABLE_IN_A_ROW:
            report.stopped = f"Stopped after {self._unanswered + self._unusable} failures in a row, with cases unasked"
        return bool(report.stopped)

    def _store_settled_once_heard(self) -> None:
        """A run with the wrong model or key must leave no answers, or it would pass for the latest run."""
        if self._account.calls or len(self._settled) >= MOST_SETTLED_BEFORE_A_REPLY:
            self._store_settled()

    def _store_settled(self) -> None:
        if self._settled:
            self._store(self._settled)
            self._settled = []

    def _store(self, answered: Answered) -> None:
        self._account.cut += sum(answer.trace.cut_characters > 0 for answer, _ in answered)
        self._recorder.store(answered)

    async def _keep_reporting(self) -> None:
        """The listener is also how a run is cancelled, so it is called even while no reply comes."""
        while True:
            await asyncio.sleep(SECONDS_BETWEEN_REPORTS)
            self._store_settled_once_heard()
            self._recorder.tell()
