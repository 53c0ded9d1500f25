"""Evaluation: the figures, each opening its cases."""

from functools import partial

from textual import getters
from textual.app import ComposeResult
from textual.binding import Binding
from textual.widgets import DataTable, Static

from chartsift.engine.errors import ChartsiftError
from chartsift.store.sources import GOLD, list_sources
from chartsift.store.workflows.evaluate import Evaluation, evaluate
from chartsift.tui.display import plain
from chartsift.tui.reports.evaluation import evaluation_grids
from chartsift.tui.screens.choose import Choice, Choose
from chartsift.tui.screens.page import Page
from chartsift.tui.screens.review import ReviewScreen
from chartsift.tui.widgets.grid_view import GridView


class EvaluationScreen(Page):
    HELP = "Enter on a cell opens its cases, and Escape comes back."
    DEFAULT_CSS = """
    EvaluationScreen {
        #caption { padding: 1 1 1 1; }
        GridView { height: 1fr; }
    }
    """
    BINDINGS = [
        Binding("t", "next_table", "next table", id="evaluation.table", tooltip="Show the next table"),
        Binding("s", "choose('source')", "source", id="evaluation.source", tooltip="Choose what to score"),
        Binding("a", "choose('against')", "against", id="evaluation.against", tooltip="Choose what to score against"),
    ]

    view = getters.query_one(GridView)
    caption = getters.query_one("#caption", Static)

    def __init__(self, source: str | None = None) -> None:
        super().__init__()
        self._sides = {"source": source or "", "against": GOLD}
        self._table = 0

    def compose_body(self) -> ComposeResult:
        yield Static("Counting…", id="caption")
        yield GridView()

    def reload(self) -> None:
        self.load(
            partial(evaluate, source=self._sides["source"], against=self._sides["against"]),
            self._show,
            self._show_error,
        )

    def action_next_table(self) -> None:
        self._table += 1
        self.reload()

    def action_choose(self, side: str) -> None:
        choices = [Choice(source.name, source.name, source.kind) for source in list_sources(self.app.project)]
        self.app.push_screen(Choose(side.capitalize(), choices, partial(self._sides.__setitem__, side)))

    def on_data_table_cell_selected(self, event: DataTable.CellSelected) -> None:
        if request := self.view.grid.cases.get(event.coordinate):
            self.app.push_screen(ReviewScreen(request))

    def _show(self, evaluation: Evaluation) -> None:
        grids = evaluation_grids(evaluation, places=4 if self.has_class("-wide") else 2)
        grid = grids[self._table % len(grids)]
        self.set_title(grid.title, source=evaluation.source.name, against=evaluation.against.name)
        self.corner.update(f"table {self._table % len(grids) + 1} of {len(grids)}")
        self.caption.update(plain(grid.caption + (f" Left out: {evaluation.left_out}." if evaluation.left_out else "")))
        self.view.show(grid)

    def _show_error(self, error: ChartsiftError) -> None:
        self.set_title("Evaluate")
        self.caption.update(plain(error))
        self.view.clear(columns=True)
