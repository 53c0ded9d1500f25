"""Choosing one of a list."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from rich.text import Text
from textual import events
from textual.app import ComposeResult
from textual.binding import Binding
from textual.screen import ModalScreen
from textual.widgets import OptionList

from chartsift.tui.display import one_line

LONGEST_TITLE = 28


class Choice(NamedTuple):
    value: Any
    title: str
    detail: str = ""
    key: str = ""


class ChoiceList(OptionList):
    """A choice is made with Enter, a click or its own key."""

    DEFAULT_CSS = """
    ChoiceList, ChoiceList:focus {
        border: none;
        padding: 0;
        background: transparent;
        background-tint: transparent;
        text-wrap: nowrap;
        text-overflow: ellipsis;
    }
    """
    BINDINGS = [Binding("j", "cursor_down", show=False), Binding("k", "cursor_up", show=False)]

    def __init__(self, choices: Sequence[Choice], on_choice: Callable[[Any], object], classes: str = "") -> None:
        width = min(LONGEST_TITLE, max((len(choice.title) for choice in choices), default=0))
        super().__init__(*(_row(choice, width) for choice in choices), classes=classes)
        self._choices, self._on_choice = choices, on_choice

    def point_at(self, value: object) -> None:
        self.highlighted = next((i for i, choice in enumerate(self._choices) if choice.value == value), 0)

    def on_option_list_option_selected(self, event: OptionList.OptionSelected) -> None:
        self.screen.call_next(self._on_choice, self._choices[event.option_index].value)

    def on_key(self, event: events.Key) -> None:
        for choice in self._choices:
            if choice.key and choice.key == event.character:
                event.stop()
                self.screen.call_next(self._on_choice, choice.value)


def _row(choice: Choice, width: int) -> Text:
    title = one_line(choice.title)
    title.pad_right(max(0, width - title.cell_len) + 2)
    return Text.assemble((f" {choice.key}  " if choice.key else " ", "key"), title, one_line(choice.detail, "muted"))


class Choose(ModalScreen[None]):
    BINDINGS = [Binding("escape", "dismiss", show=False)]

    def __init__(
        self, title: str, choices: Sequence[Choice], on_choice: Callable[[Any], object], current: object = None
    ) -> None:
        super().__init__()
        self._title, self._choices, self._on_choice, self._current = title, choices, on_choice, current

    def compose(self) -> ComposeResult:
        choices = ChoiceList(self._choices, self._chosen, classes="dialog")
        choices.border_title, choices.border_subtitle = self._title, "enter choose  esc close"
        choices.point_at(self._current)
        yield choices

    def _chosen(self, value: object) -> None:
        self.dismiss()
        self._on_choice(value)
