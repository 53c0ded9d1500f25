"""With no project named: the demo, a recent project or a new one."""

import asyncio
from pathlib import Path

from rich.text import Text
from textual.app import ComposeResult
from textual.containers import Vertical
from textual.widgets import Static

from chartsift.engine.errors import ChartsiftError
from chartsift.store.demo.build import build_demo
from chartsift.tui.failures import explain
from chartsift.tui.keys import Key
from chartsift.tui.screens.common.choose import Choice, ChoiceList
from chartsift.tui.screens.common.form import Form, path_field
from chartsift.tui.screens.common.page import Page


class OpenProject(Form):
    TITLE = "New or existing project"
    VERB = "Open"
    HELP = "A project is one file. It is made if it does not exist."

    def fields(self) -> ComposeResult:
        yield path_field("path", "File", "study.db")

    def submit(self) -> None:
        self.app.open_project(self.path("path"), create=True)


class WelcomeScreen(Page):
    DEFAULT_CSS = """
    WelcomeScreen {
        #body { align: center middle; }
        #welcome { width: 70; height: auto; }
        #welcome > Static { margin: 0 0 1 1; }
    }
    """
    BINDINGS = [Key.BACK.to("app.quit")]

    def compose_body(self) -> ComposeResult:
        recent = [path for path in map(Path, self.app.preferences.recent) if path.exists()]
        choices = [
            Choice("demo", "Try the demo", "Synthetic charts, labels and a finished run"),
            Choice("open", "New or open", "A project of your own"),
            *(Choice(path, path.name, str(path.parent)) for path in recent),
        ]
        with Vertical(id="welcome"):
            yield Static(Text.assemble(("chartsift\n", "key"), "Screen patients, review the evidence, and score it."))
            yield ChoiceList(choices, self._chosen)

    def reload(self) -> None:
        self.title_bar.update("Welcome")

    async def _chosen(self, choice: str | Path) -> None:
        if choice == "open":
            self.app.push_screen(OpenProject())
            return
        try:
            self.app.open_project(choice if isinstance(choice, Path) else await asyncio.to_thread(build_demo))
        except (ChartsiftError, OSError) as error:
            self.app.tell(explain(error), "error")
