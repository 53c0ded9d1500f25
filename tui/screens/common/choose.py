"""Choosing one of a list."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from rich.text import Text
from textual import events
from textual.app import ComposeResult
from textual.screen import ModalScreen
from textual.widgets import OptionList

from chartsift.tui.display import one_line
from chartsift.tui.keys import Key

LONGEST_TITLE = 28
DIGITS = "123456789"


class Choice(NamedTuple):
    value: Any
    title: str
    detail: str = ""
    key: str = ""
    """A digit, or y or n. A short list in which none has a key is numbered."""
    is_heading: bool = False
    is_nested: bool = False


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
    BINDINGS = [Key.DOWN.to("cursor_down"), Key.UP.to("cursor_up")]

    def __init__(self, choices: Sequence[Choice], on_choice: Callable[[Any], object], classes: str = "") -> None:
        self._choices, self._on_choice = _numbered(choices), on_choice
        super().__init__(*_rows(self._choices), classes=classes)

    def offer(self, choices: Sequence[Choice]) -> None:
        self._choices, before = _numbered(choices), self.highlighted
        self.set_options(_rows(self._choices)).highlighted = before or 0

    def point_at(self, value: object) -> None:
        self.highlighted = next((i for i, choice in enumerate(self._choices) if choice.value == value), 0)

    def on_option_list_option_selected(self, event: OptionList.OptionSelected) -> None:
        self.screen.call_next(self._on_choice, self._choices[event.option_index].value)

    def on_key(self, event: events.Key) -> None:
        for choice in self._choices:
            if choice.key and choice.key == event.key:
                event.stop()
                self.screen.call_next(self._on_choice, choice.value)


def _numbered(choices: Sequence[Choice]) -> Sequence[Choice]:
    if len(choices) > len(DIGITS) or any(choice.key for choice in choices):
        return choices
    return [choice._replace(key=key) for key, choice in zip(DIGITS, choices, strict=False)]


def _rows(choices: Sequence[Choice]) -> list[Text]:
    width = min(
        LONGEST_TITLE, max((len(choice.title) + 2 * choice.is_nested for choice in choices if choice.detail), default=0)
    )
    return [_row(choice, width) for choice in choices]


def _row(choice: Choice, width: int) -> Text:
    title = one_line(choice.title, "bold" * choice.is_heading)
    title.pad_left(2 * choice.is_nested)
    title.pad_right(max(0, width - title.cell_len) + 2)
    key = f" {choice.key:1}  " if choice.key or choice.is_nested else " "
    return Text.assemble((key, "key"), title, one_line(choice.detail, "" if choice.is_heading else "muted"))


class Choose(ModalScreen[None]):
    BINDINGS = [Key.BACK.to("dismiss")]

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
