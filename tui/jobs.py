"""Long workflows, each in a process of its own. In a thread they would hold the interpreter and stall the keys."""

import asyncio
import time
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from chartsift.engine.errors import ChartsiftError
from chartsift.store.project import Project
from chartsift.store.workflows.progress import Progress
from chartsift.tui.failures import explain
from chartsift.tui.processes import start_process

if TYPE_CHECKING:
    from multiprocessing.connection import Connection

SECONDS_BETWEEN_REPORTS = 0.1

Workflow = Callable[..., Any]
"""Takes a project and a `progress` listener, and can be pickled."""


class Cancelled(ChartsiftError):
    pass


class Job:
    def __init__(self, title: str, project: Path, workflow: Workflow) -> None:
        self.title = title
        self.progress: Progress | None = None
        self._first_report = 0.0
        self._process, self._pipe = start_process(partial(_work, project, workflow))

    @property
    def rate(self) -> float:
        seconds = time.monotonic() - self._first_report
        return self.progress.done / seconds if self.progress and seconds > SECONDS_BETWEEN_REPORTS else 0

    async def result(self, on_progress: Callable[[], object]) -> Any:
        try:
            while isinstance(message := await asyncio.to_thread(self._pipe.recv), Progress):
                self._first_report = self._first_report or time.monotonic()
                self.progress = message
                on_progress()
        except (EOFError, ConnectionError):
            raise ChartsiftError(f"{self.title} was killed. What it had stored is kept") from None
        if isinstance(message, ChartsiftError):
            raise message
        return message

    def cancel(self) -> None:
        with suppress(OSError):
            self._pipe.send(None)


def _work(path: Path, workflow: Workflow, pipe: "Connection") -> None:
    last_report = 0.0

    def report(progress: Progress) -> None:
        nonlocal last_report
        # The pipe is readable when the app asks to cancel, and also when the app is gone.
        if pipe.poll():
            raise Cancelled("Stopped. Starting it again continues from there")
        if time.monotonic() - last_report > SECONDS_BETWEEN_REPORTS:
            last_report = time.monotonic()
            pipe.send(progress)

    try:
        with Project(path) as project:
            outcome = workflow(project, progress=report)
    except Exception as error:
        outcome = error if isinstance(error, Cancelled) else ChartsiftError(explain(error))
    with suppress(OSError):
        pipe.send(outcome)
