"""The quality measure and the disparities: tables whose counts open their patients."""

from functools import partial

from textual import getters
from textual.app import ComposeResult
from textual.containers import VerticalScroll
from textual.widgets import DataTable, Static

from chartsift.engine.errors import ChartsiftError
from chartsift.store.project import Project
from chartsift.store.report.sections.quality import flow_table, measure_table
from chartsift.store.workflows.study.disparities import study
from chartsift.store.workflows.study.plan import StudyPlan
from chartsift.store.workflows.study.quality import measure
from chartsift.tui.display import plain
from chartsift.tui.keys import Key
from chartsift.tui.screens.study.page import StudyPage
from chartsift.tui.screens.study.timeline import TimelineScreen
from chartsift.tui.views.grid import Grid
from chartsift.tui.widgets.grid_view import GridView


class _Tables(StudyPage):
    AUTO_FOCUS = "GridView"
    DEFAULT_CSS = """
    _Tables {
        #about { height: auto; max-height: 40%; margin: 1 1 0 1; }
        GridView { height: 1fr; margin-top: 1; }
    }
    """
    BINDINGS = [Key.FORWARD.to("next_table", "Forward to the next table", "next table")]

    view = getters.query_one(GridView)
    caption = getters.query_one("#caption", Static)

    def __init__(self) -> None:
        super().__init__()
        self._grids: list[Grid] = []
        self._table = 0

    def grids(self, project: Project, plan: StudyPlan) -> list[Grid]:
        """Called in a thread."""
        raise NotImplementedError

    def compose_body(self) -> ComposeResult:
        yield VerticalScroll(Static("Counting…", id="caption"), id="about")
        yield GridView()

    def reload(self) -> None:
        if not self._grids:
            self.set_title(self.TITLE or "", cohort=self.plan.cohort)
        self.load(partial(self.grids, plan=self.plan), self._show, self._show_error)

    def action_next_table(self) -> None:
        if self._grids:
            self._table = (self._table + 1) % len(self._grids)
            self.view.move_cursor(row=0, column=0)
            self._show(self._grids)

    def on_data_table_cell_selected(self, event: DataTable.CellSelected) -> None:
        group = self.view.opener(*event.coordinate)
        if group and (found := group()).patients:
            self.app.push_screen(TimelineScreen(found))

    def _show(self, grids: list[Grid]) -> None:
        self._grids, grid = grids, grids[self._table]
        self.set_title(grid.title, cohort=self.plan.cohort)
        self.corner.update(f"table {self._table + 1} of {len(grids)}")
        self.caption.update(plain(grid.caption))
        self.view.show(grid)

    def _show_error(self, error: ChartsiftError) -> None:
        self._grids = []
        self.caption.update(plain(error))
        self.view.clear(columns=True)


class QualityScreen(_Tables):
    TITLE = "Quality measure"
    HELP = (
        "Enter on a count lists its patients, with their notes. A patient with no score may have several of the"
        " reasons under it. A window is unfinished if it ends after the project's last note."
    )

    def grids(self, project: Project, plan: StudyPlan) -> list[Grid]:
        quality = measure(project, plan)
        return [measure_table(quality), flow_table(quality)]


class DisparitiesScreen(_Tables):
    TITLE = "Disparities"
    HELP = (
        "Enter on a count lists its patients. An odds ratio below 1 means that the outcome is less common than"
        " in the reference group. The settings choose the factors, their reference levels and the covariates."
    )

    def grids(self, project: Project, plan: StudyPlan) -> list[Grid]:
        # This brings NumPy, which is slow to import.
        from chartsift.tui.views.forest import disparity_tables

        return disparity_tables(study(project, plan), plot_width=65 if self.has_class("-wide") else 29)
