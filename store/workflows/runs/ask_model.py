"""Having a model answer: a bounded number of calls at once, each stored as it returns."""

import asyncio
from collections.abc import Iterable

from chartsift.engine.llm.classifier import Classifier
from chartsift.engine.llm.faults import FILTERED, TOO_LONG, EndpointError
from chartsift.engine.llm.prompts import LONGEST_REPLY_TOKENS, Prompt
from chartsift.engine.llm.settings import CALLS_AT_ONCE
from chartsift.engine.llm.tokens import FEWEST_CHARACTERS_A_TOKEN, Tokens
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
        self._at_once, self._cap = request.workers or CALLS_AT_ONCE, request.spending.token_cap
        self._ledger = Ledger(project, recorder.plan.run, classifier.endpoint, classifier.route)
        self._account = recorder.report.model = ModelAccount(request.spending.price)
        self._under_way: dict[asyncio.Task[None], int] = {}
        """Each call, with the most tokens that it should take."""
        self._longest_reply = LONGEST_REPLY_TOKENS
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
                most_tokens = step.characters // FEWEST_CHARACTERS_A_TOKEN + self._longest_reply
                while self._under_way and (len(self._under_way) >= self._at_once or self._past_cap(most_tokens)):
                    await self._a_call_to_end()
                if self._must_stop(most_tokens):
                    break
                self._under_way[tasks.create_task(self._ask(step, fingerprint))] = most_tokens
                # Lets the call leave before the next chart is summarized.
                await asyncio.sleep(0)
            while self._under_way:
                await self._a_call_to_end()
            self._store_settled()
            reporting.cancel()
        self._account.left_out = sorted(self._classifier.left_out)

    async def _ask(self, prompt: Prompt, fingerprint: str) -> None:
        request = prompt.request(self._classifier.endpoint.model)
        with self._project.transaction():
            if is_withdrawn(self._project, prompt.unanswered.patient_id):
                return
            id_ = self._ledger.sending(prompt.unanswered.patient_id, request)
        try:
            answer, request, reply, tokens = await self._classifier.ask(prompt)
        except EndpointError as error:
            self._ledger.received(id_, request, "", str(error), Tokens())
            raise
        failed = answer.value == FAILED
        with self._project.transaction():
            self._ledger.received(id_, request, reply, answer.reason if failed else "", tokens)
            self._store([(from_exchange(answer, id_), fingerprint)])
        self._account.calls += 1
        self._account.tokens += tokens
        self._longest_reply = max(self._longest_reply, tokens.reply)
        if tokens.total:
            self._unanswered, self._unusable = 0, self._unusable + 1 if failed else 0
        elif answer.reason not in (FILTERED, TOO_LONG):
            self._unanswered += 1

    async def _a_call_to_end(self) -> None:
        ended, _ = await asyncio.wait(self._under_way, return_when=asyncio.FIRST_COMPLETED)
        for call in ended:
            del self._under_way[call]

    def _past_cap(self, more_tokens: int) -> bool:
        committed = self._account.tokens.total + sum(self._under_way.values())
        return self._cap is not None and committed + more_tokens > self._cap

    def _must_stop(self, next_tokens: int) -> bool:
        report = self._recorder.report
        if self._past_cap(next_tokens):
            report.stopped = f"Stopped short of the cap of {self._cap:,} tokens. Running again continues from there"
        elif self._unanswered >= MOST_UNANSWERED_IN_A_ROW or self._unusable >= MOST_UNUSABLE_IN_A_ROW:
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
