"""Having the rules answer. Workers call pure functions, and only the parent writes."""

import traceback
from collections import deque
from collections.abc import Iterable, Iterator
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from chartsift.engine.questions.note_reader import silence
from chartsift.engine.questions.question import Question
from chartsift.engine.records import FAILED, Answer, Basis, Chart, Note
from chartsift.store.answers.pending import Task
from chartsift.store.workflows.runs.pool import Pool

if TYPE_CHECKING:
    # A worker that only reads scores need not load the screener.
    from chartsift.store.workflows.runs.pipeline import ScreeningPlan

Answered = list[tuple[Answer, str]]
"""Answers, each with the fingerprint of what was read."""


def answer_charts(pool: Pool, plan: "ScreeningPlan", batches: Iterable[list[Task[Chart]]]) -> Iterator[Answered]:
    return pool.map(partial(screen_charts, plan), batches)


def answer_notes(
    pool: Pool, plan: "ScreeningPlan", question: Question, batches: Iterable[list[Task[Note]]]
) -> Iterator[Answered]:
    """Most notes hold no keyword and come without their text. Those are not worth a worker's time."""
    silent: deque[Answered] = deque()

    def with_text(batch: list[Task[Note]]) -> list[Task[Note]]:
        silent.append(
            [(silence(question.id, task.subject), task.fingerprint) for task in batch if not task.subject.text]
        )
        return [task for task in batch if task.subject.text]

    for answered in pool.map(partial(extract_from_notes, plan, question), map(with_text, batches)):
        yield silent.popleft() + answered


def screen_charts(plan: "ScreeningPlan", batch: list[Task[Chart]]) -> Answered:
    screener = plan.screener()

    def screen(chart: Chart, questions: tuple[str, ...]) -> list[Answer]:
        try:
            return list(screener.screen(chart, questions))
        except Exception as error:
            if len(questions) == 1:
                return [_failure(questions[0], chart.patient_id, None, error)]
        return [answer for question in questions for answer in screen(chart, (question,))]

    return [(answer, task.fingerprint) for task in batch for answer in screen(task.subject, task.questions)]


def extract_from_notes(plan: "ScreeningPlan", question: Question, batch: list[Task[Note]]) -> Answered:
    answered, reader = [], plan.note_reader(question)
    for task in batch:
        try:
            answer = reader.answer(task.subject)
        except Exception as error:
            answer = _failure(task.questions[0], task.subject.patient_id, task.subject.note_id, error)
        answered.append((answer, task.fingerprint))
    return answered


def _failure(question: str, patient_id: str, note_id: str | None, error: Exception) -> Answer:
    """The reason says where the rules broke. It leaves out the error's message, which may quote the note."""
    place = traceback.extract_tb(error.__traceback__)[-1]
    reason = f"The rules broke: {type(error).__name__} in {Path(place.filename).name}, line {place.lineno}"
    return Answer(question, patient_id, note_id, FAILED, Basis.RULES, reason)
