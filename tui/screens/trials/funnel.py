"""A trial's funnel: how many patients each criterion removes."""

from functools import partial

from textual import getters
from textual.app import ComposeResult
from textual.widgets import DataTable, Static

from chartsift.engine.records import Case
from chartsift.engine.trials.outlook import TO_CHECK, Mark, Outlook
from chartsift.store.project import Project
from chartsift.store.review.cases import CaseFilter
from chartsift.store.workflows.review.request import ReviewRequest
from chartsift.store.workflows.trials.grid import TrialGrid
from chartsift.store.workflows.trials.ranking import trial_grid
from chartsift.store.workflows.trials.screen import store_answers
from chartsift.tui.display import plain
from chartsift.tui.screens.common.page import Page
from chartsift.tui.screens.review.labelling import ReviewScreen
from chartsift.tui.views.grid import Grid
from chartsift.tui.views.trials import funnel_table
from chartsift.tui.widgets.grid_view import GridView

FIGURES_WIDTH = 54


class FunnelScreen(Page):
    HELP = "Enter on a figure opens its patients for review. Those under Alone are the ones most worth a second look."
    DEFAULT_CSS = """
    FunnelScreen {
        #caption { padding: 1; color: $text-muted; }
        GridView { height: 1fr; }
    }
    """

    view = getters.query_one(GridView)

    def __init__(self, trial_id: str, cohort: str | None) -> None:
        super().__init__()
        self._trial, self._cohort, self._viewer = trial_id, cohort, self.app.reviewer
        self._grid: TrialGrid | None = None

    def compose_body(self) -> ComposeResult:
        yield Static("Counting…", id="caption")
        yield GridView()

    def reload(self) -> None:
        self.load(partial(self._read, width=max(20, self.app.size.width - FIGURES_WIDTH)), self._show)

    def on_data_table_cell_selected(self, event: DataTable.CellSelected) -> None:
        if not (grid := self._grid):
            return
        step = event.coordinate.row - (len(self.view.grid.rows) - len(grid.funnel))
        if step < 0:
            return
        question = grid.columns[index := grid.funnel[step].column].question
        heading = self.view.grid.columns[event.coordinate.column]
        rows = [row for row in grid.rows if row.outlook is Outlook.EXCLUDED and row.marks[index] == Mark.AGAINST]
        title = "excluded"
        if heading == "Check":
            rows = [row for row in grid.rows if row.outlook.is_candidate and row.marks[index] in TO_CHECK]
            title = "to check"
        elif heading == "Alone":
            rows, title = [row for row in rows if row.marks.count(Mark.AGAINST) == 1], "excluded by this alone"
        elif heading == "Removes":
            earlier = [before.column for before in grid.funnel[:step]]
            rows, title = [row for row in rows if all(row.marks[i] != Mark.AGAINST for i in earlier)], "removed"
        if rows and heading != "Left":
            store_answers(self.app.project, grid.run, [grid.columns[index]], [row.patient_id for row in rows])
            cases = CaseFilter(only=tuple(Case(row.patient_id, None) for row in rows), title=title)
            run = grid.run.name if grid.run else None
            self.app.push_screen(ReviewScreen(ReviewRequest(question.id, run, case_filter=cases)))

    def _read(self, project: Project, width: int) -> tuple[TrialGrid, Grid]:
        grid = trial_grid(project, self._trial, cohort=self._cohort, viewer=self._viewer)
        return grid, funnel_table(grid, width)

    def _show(self, read: tuple[TrialGrid, Grid]) -> None:
        self._grid, table = read
        self.set_title("Funnel", trial=self._trial, **{"as of": self._grid.as_of}, cohort=self._cohort)
        self.query_one("#caption", Static).update(plain(table.caption))
        self.view.show(table)
