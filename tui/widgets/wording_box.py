"""Where a criterion is typed. It takes the keys only while it is being edited."""

from textual.binding import Binding
from textual.message import Message
from textual.widgets import TextArea

from chartsift.tui.display import printable


class WordingBox(TextArea):
    DEFAULT_CSS = """
    WordingBox, WordingBox:focus { height: auto; max-height: 25%; margin: 0 1; padding: 0 1; text-style: bold; }
    WordingBox { background: $surface; }
    WordingBox:focus { background: $primary 25%; }
    """
    BINDINGS = [Binding("enter,escape,tab", "done", "done", priority=True, id="wording.done", tooltip="Stop typing")]

    class Done(Message):
        pass

    def __init__(self) -> None:
        super().__init__(compact=True, highlight_cursor_line=False, placeholder="Such as: Stroke in the past 6 months")
        self.can_focus = False

    @property
    def wording(self) -> str:
        return " ".join(self.text.split())

    def show(self, wording: str) -> None:
        self.text = printable(wording)

    def says(self, wording: str) -> bool:
        return self.text.split() == printable(wording).split()

    def begin(self) -> None:
        self.can_focus = True
        self.move_cursor(self.document.end)
        self.screen.set_focus(self)

    def action_done(self) -> None:
        self.can_focus = False
        self.screen.set_focus(None)
        self.post_message(self.Done())
