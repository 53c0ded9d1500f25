"""Agreement between reviewers, and the way into adjudication."""

from functools import partial

from textual import getters
from textual.app import ComposeResult
from textual.widgets import DataTable, Static

from chartsift.engine.plurals import counted
from chartsift.store.report.sections.agreement import agreement_rows, agreement_table
from chartsift.store.review.cases import CaseFilter, Show
from chartsift.store.review.samples import list_samples
from chartsift.store.review.scope import Scope
from chartsift.store.workflows.review.agreement import Agreement, agreements
from chartsift.store.workflows.review.request import ReviewRequest
from chartsift.tui.display import plain
from chartsift.tui.keys import Key
from chartsift.tui.screens.common.choose import Choice, Choose
from chartsift.tui.screens.common.page import Page
from chartsift.tui.screens.review.labelling import ReviewScreen
from chartsift.tui.widgets.grid_view import GridView


class AgreementScreen(Page):
    HELP = (
        "Enter opens a question's disputes: the cases where reviewers differ, or one chose unknown."
        " There, a label key settles the case, and what you give becomes gold."
    )
    DEFAULT_CSS = """
    AgreementScreen {
        #caption { padding: 1; color: $text-muted; }
        GridView { height: 1fr; }
    }
    """
    BINDINGS = [
        Key.OPEN.to("settle", "Open these disputes, to settle them", "settle", priority=True),
        Key.FILTER.to("sample", "Filter to one sample", "sample"),
    ]

    view = getters.query_one(GridView)

    def __init__(self, sample: str | None = None) -> None:
        super().__init__()
        self._scope = Scope(sample)
        self._rows: list[Agreement] = []

    def compose_body(self) -> ComposeResult:
        yield Static("Counting…", id="caption")
        yield GridView(cursor_type="row")

    def reload(self) -> None:
        self.set_title("Agreement", sample=self._scope.sample, adjudicator=self.app.reviewer)
        self.load(partial(agreements, scope=self._scope), self._show)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return action != "settle" or bool(self._rows)

    def on_data_table_row_selected(self, _: DataTable.RowSelected) -> None:
        self.action_settle()

    def action_settle(self) -> None:
        row = self._rows[self.view.cursor_row]
        cases = CaseFilter(Show.SETTLED if row.settled and not row.disputed else Show.DISPUTED)
        self.app.push_screen(ReviewScreen(ReviewRequest(row.question.id, case_filter=cases, scope=self._scope)))

    def action_sample(self) -> None:
        def chosen(name: str | None) -> None:
            self._scope = Scope(name)

        samples = [Choice(sample.name, sample.name) for sample in list_samples(self.app.project)]
        self.app.push_screen(Choose("Sample", [Choice(None, "Whole project"), *samples], chosen, self._scope.sample))

    def _show(self, found: list[Agreement]) -> None:
        self._rows, grid = [each for each, _ in agreement_rows(found)], agreement_table(found)
        self.corner.update(f"{counted(sum(each.disputed for each in found), 'case')} to settle")
        self.query_one("#caption", Static).update(plain(grid.caption))
        self.view.show(grid)
        self.refresh_bindings()
