"""Where a criterion is typed. It takes the keys only while it is being edited."""

from textual.message import Message
from textual.widgets import TextArea

from chartsift.tui.display import printable
from chartsift.tui.keys import Key


class WordingBox(TextArea):
    DEFAULT_CSS = """
    WordingBox, WordingBox:focus { height: auto; max-height: 25%; margin: 0 1; padding: 0 1; text-style: bold; }
    WordingBox { background: $surface; }
    WordingBox:focus { background: $primary 25%; }
    """
    BINDINGS = [
        *(key.to("done", priority=True) for key in (Key.BACK, Key.NEXT_FIELD)),
        Key.OPEN.to("done", footer="done", priority=True),
    ]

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
