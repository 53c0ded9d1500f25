"""Something to read."""

from rich.console import RenderableType
from textual.app import ComposeResult
from textual.containers import VerticalScroll
from textual.screen import ModalScreen
from textual.widgets import Static

from chartsift.tui.keys import Key


class Message(ModalScreen[None]):
    BINDINGS = [Key.BACK.to("dismiss"), Key.OPEN.to("dismiss"), Key.HELP.to("dismiss")]

    def __init__(self, title: str, *parts: RenderableType) -> None:
        super().__init__()
        self._title, self._parts = title, parts

    def compose(self) -> ComposeResult:
        page = VerticalScroll(*map(Static, self._parts), classes="dialog")
        page.border_title, page.border_subtitle = self._title, "↑↓ scroll  esc close"
        yield page
