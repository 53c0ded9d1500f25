"""The part of the review screen that takes the keys and reads a chart."""

from collections.abc import Callable
from functools import partial

from textual import events, getters, on
from textual.app import ComposeResult
from textual.containers import Container
from textual.widgets import Input
from textual.widgets.input import Selection

from chartsift.store.corpus.search_words import find_as_typed
from chartsift.tui.display import printable
from chartsift.tui.keys import Key
from chartsift.tui.screens.common.message import Message
from chartsift.tui.screens.common.page import Page
from chartsift.tui.screens.review.keys import SAVING_ACTIONS
from chartsift.tui.widgets.chart_reader import ChartReader
from chartsift.tui.widgets.key_gate import KeyGate
from chartsift.tui.widgets.message_bar import MessageBar
from chartsift.tui.widgets.row_list import RowList
from chartsift.tui.widgets.verdict import Verdict

_SEARCH_HINT = "Search this chart"


class _Box(Input):
    BINDINGS = [Key.OPEN.to("submit", footer="done")]


class ReadingPage(Page):
    AUTO_FOCUS = ""

    reader = getters.query_one(ChartReader)
    verdict = getters.query_one(Verdict)
    search_box = getters.query_one(Input)

    def __init__(self) -> None:
        super().__init__()
        self.gate = KeyGate()
        self._save_typed: Callable[[str], bool] | None = None
        # Textual sets this class only after a first layout, which would be drawn and thrown away.
        self.add_class(max(each for each in self.app.HORIZONTAL_BREAKPOINTS if each[0] <= self.app.size.width)[1])

    def compose_body(self) -> ComposeResult:
        with Container(id="reading"):
            yield Verdict()
            yield ChartReader()
            yield _Box(placeholder=_SEARCH_HINT, compact=True, disabled=True, select_on_focus=False)

    def compose_bars(self) -> ComposeResult:
        yield MessageBar()
        yield from super().compose_bars()

    async def on_key(self, event: events.Key) -> None:
        """Keys act here, one at a time and in order, so that each meets the screen that the last one left."""
        deliberate, active = self.gate.is_deliberate(event), self.active_bindings.get(event.key)
        if not self.is_active:
            event.stop()
        elif not self.search_box.disabled:
            if event.is_printable:
                event.stop()
                self.search_box.replace(str(event.character), *self.search_box.selection)
            elif event.key == "enter":
                event.stop()
                if not self._save_typed:
                    self._search_chart()
                elif deliberate and self._save_typed(self.search_box.value.strip()):
                    self.stop_typing()
        elif (event.character or "").isdigit() and self.begins_value(str(event.character)):
            event.stop()
        elif active and active.node is self:
            event.stop()
            if deliberate or not active.binding.action.startswith(SAVING_ACTIONS):
                await self.run_action(active.binding.action)
            else:
                self.app.clear_notifications()
                self.app.tell("That key was held down or came before the case was shown, so it did nothing", "warning")

    def begins_value(self, digit: str) -> bool:
        """Whether a digit is the start of a typed value, and no label in itself."""
        return False

    def action_step(self, by: int) -> None:
        self.reader.step(by)
        self.verdict.point_at(self.reader.highlight_index)

    def action_step_sentence(self, by: int) -> None:
        self.reader.step_sentence(by)
        self.verdict.point_at(self.reader.highlight_index)

    def action_turn(self, by: int) -> None:
        self.reader.turn(by)

    def action_page(self, by: int) -> None:
        self.reader.page(by)

    def action_summary(self) -> None:
        self.reader.toggle_summary()

    def action_toggle_list(self) -> None:
        self.toggle_class("-no-list")

    def action_in_full(self) -> None:
        self.app.push_screen(Message("In full", *self.verdict.in_full()))

    def start_typing(self, hint: str, value: str, save: Callable[[str], bool], *, replaces: bool) -> None:
        """In the search box, which keeps what was typed until `save` says that it is saved."""
        self._save_typed, box = save, self.search_box
        box.disabled, box.placeholder, box.value = False, printable(hint), printable(value)
        box.selection = Selection(0 if replaces else len(value), len(value))
        self.set_focus(box)

    def stop_typing(self) -> None:
        if self._save_typed:
            self._save_typed, box = None, self.search_box
            box.disabled, box.placeholder, box.value = True, _SEARCH_HINT, ""

    def action_search(self) -> None:
        self.search_box.disabled = False
        self.search_box.select_all()
        self.set_focus(self.search_box)

    def action_back(self) -> None:
        if not self.search_box.disabled:
            self.search_box.disabled = True
            self.stop_typing()
        elif self.reader.is_searching:
            self.reader.end_search()
        else:
            super().action_back()

    def _search_chart(self) -> None:
        self.search_box.disabled, typed = True, self.search_box.value
        if not self.reader.search(partial(find_as_typed, typed)) and typed.strip():
            self.app.tell(f"This chart has no {typed!r}", "warning")

    @on(RowList.Clicked, "#evidence")
    def _evidence_clicked(self, event: RowList.Clicked) -> None:
        if (index := self.verdict.highlight_at(event.index)) is not None:
            self.reader.show_highlight(index)
            self.verdict.point_at(index)
