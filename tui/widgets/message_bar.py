"""The latest message, on lines of its own, for a screen where a toast would cover the note."""

from typing import TYPE_CHECKING

from textual.notifications import SeverityLevel
from textual.timer import Timer
from textual.widgets import Static

from chartsift.tui.display import plain
from chartsift.tui.shell import SECONDS_TO_READ, Shell


class MessageBar(Static):
    if TYPE_CHECKING:
        app: Shell

    DEFAULT_CSS = "MessageBar { display: none; max-height: 4; padding: 0 1; background: $panel; }"

    _timer: Timer | None = None

    def on_mount(self) -> None:
        self.app.told.subscribe(self, self._show, immediate=True)

    def _show(self, told: tuple[str, SeverityLevel]) -> None:
        message, severity = told
        self.update(plain(message, {"warning": "caution", "error": "bad"}.get(severity, "")))
        self.display = True
        if self._timer:
            self._timer.stop()
        self._timer = self.set_timer(SECONDS_TO_READ[severity], lambda: setattr(self, "display", False))
