"""What a worker does with a batch when the rules answer. These are pure: only the parent writes."""

from chartsift.engine.performance.extractor import performance_status
from chartsift.engine.records import Answer, Chart, Note
from chartsift.store.pending import Task
from chartsift.store.workflows.screening import ScreeningPlan

Answered = list[tuple[Answer, str]]
"""Answers, each with the fingerprint of what was read."""


def screen_charts(plan: ScreeningPlan, batch: list[Task[Chart]]) -> Answered:
    screener = plan.screener()
    return [(answer, task.fingerprint) for task in batch for answer in screener.screen(task.subject, task.questions)]


def extract_from_notes(batch: list[Task[Note]]) -> Answered:
    return [(performance_status(task.subject), task.fingerprint) for task in batch]
