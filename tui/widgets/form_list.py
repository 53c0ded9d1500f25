"""One case's questions, each with its prediction beside its label."""

from collections.abc import Mapping

from rich.text import Text
from textual import getters
from textual.app import ComposeResult
from textual.containers import Vertical
from textual.widgets import Static

from chartsift.engine.questions.question import Question
from chartsift.store.review.cases import Viewpoint
from chartsift.store.review.queue import CaseValues
from chartsift.tui.display import one_line
from chartsift.tui.widgets.case_list import case_row, heading_row
from chartsift.tui.widgets.row_list import RowList


class FormList(Vertical):
    DEFAULT_CSS = """
    FormList > Static { height: 1; padding-left: 1; text-wrap: nowrap; }
    FormList > RowList { scrollbar-gutter: stable; }
    """

    heading = getters.query_one(Static)
    rows = getters.query_one(RowList)

    def __init__(self) -> None:
        super().__init__()
        self._shown: tuple[str, Viewpoint] | None = None
        self._rows: list[tuple[Question, CaseValues]] = []

    def compose(self) -> ComposeResult:
        yield Static()
        yield RowList(self._row, id="form")

    def show(self, name: str, view: Viewpoint, values: Mapping[Question, CaseValues]) -> None:
        self._shown, self._rows = (name, view), list(values.items())
        self.rows.show(len(values), list(values).index(view.question) if values else 0)
        self.on_resize()

    def on_resize(self) -> None:
        if self._shown:
            self.heading.update(heading_row(*self._shown, self.size.width - 2), layout=False)

    def _row(self, index: int, width: int) -> Text:
        question, values = self._rows[index]
        return case_row(one_line(question.id), values, question, self._shown[1], width) if self._shown else Text()
