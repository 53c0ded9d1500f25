"""Gathering an evaluation's findings for the screen, without holding up its keys."""

import threading
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from functools import partial
from multiprocessing.connection import Connection
from pathlib import Path
from typing import Any

from chartsift.engine.errors import ChartsiftError
from chartsift.store.answers.sources import get_source
from chartsift.store.project import Project
from chartsift.store.report.findings import Findings, Subject, gather
from chartsift.store.results.comparisons import count_truths
from chartsift.store.workflows.review.request import ReviewRequest
from chartsift.tui.failures import explain
from chartsift.tui.processes import start_process

# So few are counted in a thread before a process could start.
MOST_LABELS_FOR_A_THREAD = 5000

Place = tuple[int, int, int]
"""A table, a row and a column."""


class Gathering:
    """Many labels are counted in a process of their own, which keeps the cases until a figure is opened.

    In a thread they would hold the interpreter, and the garbage collector would stop the app to walk through them.
    """

    def __init__(self, project: Project, subject: Subject, *, narrow: bool) -> None:
        self._gather = partial(gather, subject=subject, narrow=narrow)
        self._process = None
        against = get_source(project, subject.against)
        if count_truths(project, against, MOST_LABELS_FOR_A_THREAD + 1) > MOST_LABELS_FOR_A_THREAD:
            self._turn = threading.Lock()
            self._process, self._pipe = start_process(partial(_serve, project.path, self._gather), daemon=True)

    def findings(self, project: Project) -> Findings:
        """Waits for them. From a process come only the tables, the cautions and the names of the two sides."""
        if not self._process:
            return self._gather(project)
        return _reopened(self._ask(None), lambda place: partial(self._cases, place))

    def close(self) -> None:
        if self._process:
            self._process.kill()

    def _cases(self, place: Place, _: Project) -> ReviewRequest:
        request: ReviewRequest = self._ask(place)
        return request

    def _ask(self, place: Place | None) -> Any:
        try:
            with self._turn:
                self._pipe.send(place)
                reply = self._pipe.recv()
        except (EOFError, OSError):
            raise ChartsiftError("The count was killed. Leave this screen and open it again") from None
        if isinstance(reply, ChartsiftError):
            raise reply
        return reply


def _serve(path: Path, read: "partial[Findings]", pipe: Connection) -> None:
    """Asked for nothing, it counts. Asked for a table's cell, it lists the cases."""
    found = Findings()
    with suppress(EOFError, OSError):
        while True:
            place = pipe.recv()
            reply: object
            try:
                with Project(path) as project:
                    if place:
                        table, row, column = place
                        opens = found.tables[table].rows[row][column].opens
                        reply = opens and opens(project)
                    else:
                        found = read(project)
                        reply = _without_cases(found)
            except Exception as error:
                reply = ChartsiftError(explain(error))
            pipe.send(reply)


def _without_cases(found: Findings) -> Findings:
    sections = {name: [replace(table) for table in tables] for name, tables in found.sections.items()}
    bare = Findings(found.evaluation and replace(found.evaluation, results=[]), {}, sections, found.cautions)
    return _reopened(bare, lambda _: bool)


def _reopened(found: Findings, opener: Callable[[Place], Callable[..., Any]]) -> Findings:
    """With another way to open each cell that has cases."""
    for number, table in enumerate(found.tables):
        table.rows = [
            [cell._replace(opens=cell.opens and opener((number, row, column))) for column, cell in enumerate(cells)]
            for row, cells in enumerate(table.rows)
        ]
    return found
