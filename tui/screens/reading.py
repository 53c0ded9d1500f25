"""What the review screen does to read a chart: moving through it, and searching it."""

from functools import partial

from textual import getters, on
from textual.app import ComposeResult
from textual.containers import Container
from textual.widgets import Input

from chartsift.store.search_words import find_as_typed
from chartsift.tui.screens.page import Page
from chartsift.tui.widgets.chart_reader import ChartReader
from chartsift.tui.widgets.row_list import RowList
from chartsift.tui.widgets.verdict import Verdict


class ReadingPage(Page):
    AUTO_FOCUS = ""

    reader = getters.query_one(ChartReader)
    verdict = getters.query_one(Verdict)
    search_box = getters.query_one(Input)

    def compose_body(self) -> ComposeResult:
        with Container(id="reading"):
            yield Verdict()
            yield ChartReader()
            yield Input(placeholder="Search this chart", compact=True, disabled=True, select_on_focus=False)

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

    def action_search(self) -> None:
        self.search_box.disabled = False
        self.search_box.select_all()
        self.set_focus(self.search_box)

    def action_back(self) -> None:
        if not self.search_box.disabled:
            self.search_box.disabled = True
        elif self.reader.is_searching:
            self.reader.end_search()
        else:
            super().action_back()

    def search_chart(self) -> None:
        self.search_box.disabled, typed = True, self.search_box.value
        if not self.reader.search(partial(find_as_typed, typed)) and typed.strip():
            self.app.tell(f"This chart has no {typed!r}", "warning")

    @on(RowList.Clicked, "#evidence")
    def _evidence_clicked(self, event: RowList.Clicked) -> None:
        self.reader.show_highlight(event.index)
        self.verdict.point_at(event.index)
