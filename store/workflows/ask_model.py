"""Answering batches of charts with a model."""

import asyncio
from collections.abc import Callable, Collection, Iterable

from chartsift.engine.eligibility.summarizer import Summary
from chartsift.engine.llm.classifier import Classifier
from chartsift.engine.llm.settings import ModelSettings
from chartsift.engine.records import Chart
from chartsift.store.pending import Task
from chartsift.store.workflows.ask_rules import Answered
from chartsift.store.workflows.screening import ScreeningPlan

CONCURRENCY = 8


def ask_model(
    settings: ModelSettings,
    allowed_hosts: Collection[str],
    plan: ScreeningPlan,
    batches: Iterable[list[Task[Chart]]],
    store: Callable[[Answered], None],
) -> None:
    summaries = (
        (summary, task.fingerprint)
        for batch in batches
        for task in batch
        for summary in plan.screener().summarize(task.subject, task.questions)
    )

    async def take_turns(classifier: Classifier, work: Iterable[tuple[Summary, str]]) -> None:
        for summary, fingerprint in work:
            store([(await classifier.classify(summary), fingerprint)])

    async def ask_all() -> None:
        async with Classifier(settings, allowed_hosts) as classifier:
            await asyncio.gather(*(take_turns(classifier, summaries) for _ in range(CONCURRENCY)))

    asyncio.run(ask_all())
