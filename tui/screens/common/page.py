"""What every full screen has: a title bar, the jobs under way, a footer, and loading that never blocks a key."""

import asyncio
from collections.abc import Callable
from typing import TYPE_CHECKING, TypeVar

from rich.text import Text
from textual import getters
from textual.app import ComposeResult
from textual.containers import Container, Horizontal
from textual.screen import Screen
from textual.widgets import Static

from chartsift.engine.errors import ChartsiftError
from chartsift.store.project import Project
from chartsift.tui.display import one_line
from chartsift.tui.keys import Key
from chartsift.tui.shell import Shell
from chartsift.tui.widgets.job_bar import JobBar
from chartsift.tui.widgets.key_bar import KeyBar

Loaded = TypeVar("Loaded")


class Page(Screen[None]):
    if TYPE_CHECKING:
        app: Shell

    DEFAULT_CSS = """
    Page {
        #title-bar { height: 1; padding: 0 1; background: $panel; }
        #title { width: 1fr; text-wrap: nowrap; text-overflow: ellipsis; }
        #corner { width: auto; padding-left: 1; }
        #body { height: 1fr; }
    }
    """
    BINDINGS = [Key.BACK.to("back", "Back", "back")]

    title_bar = getters.query_one("#title", Static)
    corner = getters.query_one("#corner", Static)

    def compose(self) -> ComposeResult:
        yield Horizontal(Static(id="title"), Static(id="corner"), id="title-bar")
        with Container(id="body"):
            yield from self.compose_body()
        yield from self.compose_bars()
        yield KeyBar(show_command_palette=False, compact=True)

    def compose_body(self) -> ComposeResult:
        raise NotImplementedError

    def compose_bars(self) -> ComposeResult:
        yield JobBar()

    def reload(self) -> None:
        """Show the project as it now is. Called when the screen comes to the front, and when a job ends."""
        raise NotImplementedError

    def on_mount(self) -> None:
        self.app.project_changed.subscribe(self, self._reload_if_showing)
        self.app.theme_changed_signal.subscribe(self, self._reload_if_showing)

    def on_screen_resume(self) -> None:
        self._reload_if_showing()

    def action_back(self) -> None:
        self.app.go_back()

    def set_title(self, name: str, **facts: object) -> None:
        parts = [one_line(self.app.project.path.name, "key"), one_line(name, "bold")]
        parts += [Text.assemble((f"{label} ", "muted"), one_line(fact)) for label, fact in facts.items() if fact]
        self.title_bar.update(Text("  ").join(parts))

    def load(
        self,
        read: Callable[[Project], Loaded],
        show: Callable[[Loaded], object],
        on_error: Callable[[ChartsiftError], object] | None = None,
    ) -> None:
        """Read in a thread, on a connection of its own, then show. A later load replaces one under way."""
        path = self.app.project.path

        def in_thread() -> Loaded:
            with Project(path) as project:
                return read(project)

        async def read_then_show() -> None:
            try:
                loaded = await asyncio.to_thread(in_thread)
                if self.app.is_open(self):
                    show(loaded)
            except ChartsiftError as error:
                if self.app.is_open(self):
                    (on_error or self.app.tell)(error)

        self.run_worker(read_then_show, group="load", exclusive=True)  # type: ignore[arg-type]

    def _reload_if_showing(self, _: object = None) -> None:
        if self.is_active:
            self.reload()
