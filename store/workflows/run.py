"""Starting or continuing a run."""

import time
from collections.abc import Collection
from dataclasses import dataclass
from functools import partial
from importlib.metadata import version
from itertools import count

from msgspec.structs import replace

from chartsift.engine.errors import ChartsiftError
from chartsift.engine.llm.endpoint import require_consent
from chartsift.engine.records import FAILED
from chartsift.store.notes import corpus_size
from chartsift.store.pending import count_pending, pending_charts, pending_notes
from chartsift.store.predictions import add_predictions
from chartsift.store.project import Project
from chartsift.store.questions import Question, current_questions, get_question
from chartsift.store.sources import RunSettings, Source, find_source, start_run, stop_run
from chartsift.store.workflows.ask_rules import Answered, extract_from_notes, screen_charts
from chartsift.store.workflows.pool import map_batches
from chartsift.store.workflows.progress import Listener, Progress, unheard
from chartsift.store.workflows.screening import screening_plan


@dataclass(frozen=True)
class RunRequest:
    name: str | None = None
    settings: RunSettings = RunSettings()  # noqa: RUF009  (frozen)
    questions: Collection[str] = ()
    """Empty means all."""
    workers: int | None = None
    allowed_hosts: Collection[str] = ()


@dataclass
class RunReport:
    name: str
    answered: int = 0
    failed: int = 0
    later_notes: int = 0
    seconds: float = 0

    def __str__(self) -> str:
        if not self.answered:
            return f"Run {self.name} is up to date"
        account = f"Run {self.name}: {self.answered:,} answers in {self.seconds:.1f} s"
        if self.later_notes:
            account += f"; {self.later_notes:,} notes after the index date were ignored"
        if self.failed:
            account += f"; {self.failed:,} failed, and running again asks for those alone"
        return account


def run(project: Project, request: RunRequest, *, progress: Listener = unheard) -> RunReport:
    """Answer what is missing, failed or stale. Each batch is stored as it comes, so a stopped run loses none."""
    questions = _questions_to_ask(project, request)
    criteria = [question for question in questions if not question.per_note]
    plan = screening_plan(project, [question.criterion() for question in criteria])
    if model := request.settings.model:
        require_consent(model.endpoint.host, request.allowed_hosts)
    source = _open(project, request.name, replace(request.settings, terminology=plan.terminology))
    recorder = _Recorder(project, source, questions, progress)
    finished = False
    try:
        charts = pending_charts(project, source, criteria)
        if model:
            # The SDK takes half a second to import.
            from chartsift.store.workflows.ask_model import ask_model

            ask_model(model, request.allowed_hosts, plan, charts, recorder.store)
        else:
            for answered in map_batches(partial(screen_charts, plan), charts, request.workers):
                recorder.store(answered)
        for question in questions:
            if question.per_note:
                notes = pending_notes(project, source, question)
                for answered in map_batches(extract_from_notes, notes, request.workers):
                    recorder.store(answered)
        finished = True
    finally:
        recorder.report.seconds = time.monotonic() - recorder.started
        stop_run(project, source, recorder.report.seconds, finished=finished)
    return recorder.report


class _Recorder:
    """Stores batches, keeps count and tells the listener."""

    def __init__(self, project: Project, source: Source, questions: list[Question], progress: Listener) -> None:
        self.started = time.monotonic()
        self.report = RunReport(source.name)
        self._add = partial(add_predictions, project, source, {q.id: q.version for q in questions})
        self._total = sum(count_pending(project, source, question) for question in questions)
        self._with_later_notes: set[str] = set()
        self._progress = progress
        progress(Progress(0, self._total, "answers"))

    def store(self, answered: Answered) -> None:
        self._add(answered)
        self.report.answered += len(answered)
        for answer, _ in answered:
            self.report.failed += answer.value == FAILED
            if answer.trace.later_notes and answer.patient_id not in self._with_later_notes:
                self._with_later_notes.add(answer.patient_id)
                self.report.later_notes += answer.trace.later_notes
        self._progress(Progress(self.report.answered, self._total, "answers"))


def _questions_to_ask(project: Project, request: RunRequest) -> list[Question]:
    if not corpus_size(project)[1]:
        raise ChartsiftError("The project has no notes. Import some first")
    chosen = {get_question(project, id_) for id_ in request.questions}
    questions = [question for question in current_questions(project) if question in chosen or not chosen]
    if not questions:
        raise ChartsiftError("The project has no questions. Add n2c2, ps or a file of criteria first")
    return questions


def _open(project: Project, name: str | None, settings: RunSettings) -> Source:
    name = _default_name(project, settings) if name is None else name
    known = find_source(project, name)
    if known and known.is_run:
        if replace(known.settings, as_of=settings.as_of) != settings:
            raise ChartsiftError(
                f"Run {known.name} was made with {known.settings.method} and the {known.settings.terminology}"
                " terminology. Continue it with the same settings, or give this run another name"
            )
        settings = replace(settings, as_of=settings.as_of or known.settings.as_of)
    return start_run(project, name, settings, version("chartsift"))


def _default_name(project: Project, settings: RunSettings) -> str:
    """Named for its method, so that the same command given again continues the same run."""
    names = (settings.method + (f"-{number}" if number > 1 else "") for number in count(1))
    return next(name for name in names if not (known := find_source(project, name)) or known.settings == settings)
