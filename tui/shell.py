"""What every screen may ask of the app: the open project, its jobs, and the way to other screens."""

import sys
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from textual import events
from textual.app import App
from textual.command import CommandPalette
from textual.notifications import SeverityLevel
from textual.screen import ModalScreen, Screen
from textual.signal import Signal
from textual.widgets import OptionList
from textual.worker import WorkerFailed

from chartsift.engine.errors import ChartsiftError
from chartsift.engine.records import Case
from chartsift.store.corpus.withdrawal import needs_scrubbing
from chartsift.store.project import Project
from chartsift.store.review.packets import cover_of
from chartsift.store.review.scope import Scope
from chartsift.store.workflows.data.withdraw import finish_withdrawal
from chartsift.store.workflows.review.request import ReviewRequest
from chartsift.tui.display import plain, printable
from chartsift.tui.failures import explain
from chartsift.tui.groups import GROUPS, HOME, REVIEW, REVIEWER, WELCOME, Group
from chartsift.tui.jobs import Cancelled, Job, Workflow
from chartsift.tui.preferences import Preferences
from chartsift.tui.theme import DARK, LIGHT, text_styles

WIDE = 120
SECONDS_TO_READ = {"information": 5, "warning": 5, "error": 12}


class Shell(App[None]):
    HORIZONTAL_BREAKPOINTS = [(0, "-narrow"), (WIDE, "-wide")]

    project: Project

    def __init__(
        self,
        path: Path | None = None,
        *,
        reviewer: str | None = None,
        blind: bool = False,
        review: ReviewRequest | None = None,
    ) -> None:
        super().__init__()
        self.preferences = Preferences.load()
        self.reviewer = reviewer or self.preferences.reviewer_or_login
        self._named_reviewer = reviewer
        self.blind = blind
        self.jobs: list[Job] = []
        self.jobs_moved = Signal[None](self, "jobs moved")
        self.project_changed = Signal[None](self, "project changed")
        self.told = Signal[tuple[str, SeverityLevel]](self, "told")
        self._path, self._review = path, review
        self._has_home = self._packet = False
        self.register_theme(DARK)
        self.register_theme(LIGHT)
        self._wear_theme()

    def launch(self) -> None:
        """Run until the user leaves. A crash ends the process with its status."""
        self.run()
        if self.return_code:
            sys.exit(self.return_code)

    async def on_event(self, event: events.Event) -> None:
        if isinstance(event, events.Key) and (event.character or "").isupper() and "alt" not in event.key:
            # Caps Lock makes no difference to a key. What is typed is taken from the character.
            event.key = str(event.character).lower()
        if isinstance(event, events.Key) and event.key in ("pageup", "pagedown"):
            # Textual crashes on paging a list that has no room for a line.
            paged = self.screen.query(OptionList) if isinstance(self.screen, CommandPalette) else [self.focused]
            if any(isinstance(each, OptionList) and not each.scrollable_content_region for each in paged):
                return
        await super().on_event(event)

    async def run_action(self, *args: Any, **options: Any) -> bool:
        """A key that is refused, as any change to a read-only project is, must not end the app."""
        try:
            return await super().run_action(*args, **options)
        except ChartsiftError as error:
            self.tell(error, "error")
            return True

    def on_mount(self) -> None:
        if self._path:
            self.open_project(self._path)
        else:
            self.push_screen(WELCOME.build())

    def on_unmount(self) -> None:
        for job in self.jobs:
            job.cancel()
        if self._path:
            self.project.close()

    def open_project(self, path: Path, *, create: bool = False) -> None:
        self.project, self._path = Project(path, create=create), path
        self.preferences.opened(path)
        if cover := cover_of(self.project):
            # A packet opens blind, on its sample, for the reviewer that it was made for.
            self.reviewer, self.blind = self._named_reviewer or cover.reviewer, True
            asked = self._review or ReviewRequest()
            self._review = replace(asked, scope=Scope(cover.sample, asked.scope.split, asked.scope.cohort))
        self._packet = bool(cover)
        if not (cover or self._named_reviewer or self.preferences.reviewer):
            self.push_screen(REVIEWER.build(first_time=True))
        else:
            self.begin()
        if needs_scrubbing(self.project):
            self.start_job("Withdrawal", finish_withdrawal)

    def begin(self) -> None:
        """Open the first screen, under the reviewer's name as it now is."""
        self._pop_to(1)
        # A review that opens at once does not wait for home to be built under it. A packet's queue is its home.
        review, self._review = self._review, None
        self._has_home = self._packet or not review
        self.push_screen(REVIEW.build(review) if review else HOME.build())

    def open_review(self, request: ReviewRequest, at: Case | None = None) -> None:
        self.push_screen(REVIEW.build(request, at=at))

    def is_open(self, screen: Screen[Any]) -> bool:
        """When a screen is left or the app closes, it is taken apart bit by bit, and must not be drawn on meanwhile."""
        return self.is_running and screen in self.screen_stack

    def go_back(self) -> None:
        if len(self.screen_stack) > 2:
            self.pop_screen()
        else:
            self._go_home()

    @property
    def groups(self) -> dict[int, Group]:
        """By the number that the menu gives each, with the screens that may be opened now."""
        return {
            number: group._replace(destinations=places, purpose=places[0].purpose if self.blind else group.purpose)
            for number, group in enumerate(GROUPS, 1)
            if self._path and (places := [to for to in group.destinations if to.while_blind or not self.blind])
        }

    def action_go(self, id_: str) -> None:
        """A dialog opens over the screen at hand. Any other screen opens over home."""
        if id_ == HOME.id or (self._packet and id_ == REVIEW.id):
            self._go_home()
            return
        for place in (to for group in self.groups.values() for to in group.destinations):
            if place.id == id_:
                try:
                    screen = place.build()
                except ChartsiftError as error:
                    self.tell(error, "warning")
                    return
                if not isinstance(screen, ModalScreen):
                    self._go_home()
                self.push_screen(screen)

    def tell(self, message: object, severity: SeverityLevel = "information") -> None:
        self.notify(printable(str(message)), severity=severity, markup=False, timeout=SECONDS_TO_READ[severity])
        self.told.publish((printable(str(message)), severity))

    def start_job(
        self,
        title: str,
        workflow: Workflow,
        *,
        on_start: Callable[[], object] | None = None,
        on_done: Callable[[Any], object] | None = None,
        on_error: Callable[[ChartsiftError], object] | None = None,
    ) -> None:
        """Run a workflow in the background. Unless told otherwise, its result or error becomes a notification."""
        if any(job.title == title for job in self.jobs):
            raise ChartsiftError(f"{title} is already under way")
        job = Job(title, self.project.path, workflow)
        self.jobs.append(job)
        starting = [on_start] if on_start else []

        def moved() -> None:
            while starting:
                starting.pop()()
            self.jobs_moved.publish(None)

        async def follow() -> None:
            try:
                (on_done or self.tell)(await job.result(moved))
            except Cancelled as error:
                self.tell(error)
            except ChartsiftError as error:
                (on_error or partial(self.tell, severity="error"))(error)
            self.jobs.remove(job)
            self.jobs_moved.publish(None)
            self.project_changed.publish(None)

        self.jobs_moved.publish(None)
        self.run_worker(follow(), title)

    def _fatal_error(self) -> None:
        """Textual's own report prints each frame's variables, and those hold note text."""
        error = self._exception.error if isinstance(self._exception, WorkerFailed) else self._exception
        self.panic(plain(explain(error) if error else ""))

    def _wear_theme(self) -> None:
        theme = DARK if self.preferences.dark else LIGHT
        self.console.push_theme(text_styles(theme))
        self.theme = theme.name

    def _go_home(self) -> None:
        self._pop_to(2 if self._has_home else 1)
        if not self._has_home:
            self._has_home = True
            self.push_screen(HOME.build())

    def _pop_to(self, depth: int) -> None:
        while len(self.screen_stack) > depth:
            self.pop_screen()
