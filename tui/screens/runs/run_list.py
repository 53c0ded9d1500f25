"""Runs: what each has answered, and what it has left."""

from collections import Counter
from functools import partial

from textual import getters
from textual.app import ComposeResult
from textual.widgets import Static

from chartsift.store.answers.questions import current_questions
from chartsift.store.answers.sources import Source, list_runs
from chartsift.store.workflows.data.status import RunStatus, run_statuses
from chartsift.store.workflows.review.request import ReviewRequest
from chartsift.tui.keys import Key, in_palette
from chartsift.tui.screens.common.choose import Choice, Choose
from chartsift.tui.screens.common.page import Page
from chartsift.tui.screens.results.evaluation import EvaluationScreen
from chartsift.tui.screens.review.labelling import ReviewScreen
from chartsift.tui.screens.runs.disagreements import review_disagreements
from chartsift.tui.screens.runs.new_run import NewRun
from chartsift.tui.screens.runs.sent import SentScreen
from chartsift.tui.views.status import run_table
from chartsift.tui.widgets.grid_view import GridView


class RunsScreen(Page):
    HELP = "To do counts the cases that are missing, failed or stale. Continuing a run answers those alone."
    DEFAULT_CSS = "RunsScreen { #body { padding-top: 1; } #empty { padding: 0 2; } }"
    BINDINGS = [
        Key.ADD.to("app.go('run')", "Add a run", "new"),
        Key.RUN.to("continue", "Run what this run has left", "continue"),
        Key.REVIEW.to("review", "Review this run", "review"),
        Key.VIEW.to("evaluate", "View this run's evaluation", "evaluate"),
        in_palette("differ", "Review where this model and the rules disagree"),
        in_palette("sent", "Show what was sent to models"),
    ]

    view = getters.query_one(GridView)

    def __init__(self) -> None:
        super().__init__()
        self._runs: list[Source] = []

    def compose_body(self) -> ComposeResult:
        yield GridView(cursor_type="row")
        yield Static(id="empty", classes="muted")

    def reload(self) -> None:
        self.set_title("Runs")
        if not self._runs:
            # Counting a million answers takes a second.
            self._show([RunStatus(run, Counter(), None) for run in list_runs(self.app.project)])
        self.load(run_statuses, self._show)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        if action == "differ":
            return bool(self._runs and self._runs[self.view.cursor_row].settings.model)
        if action == "sent":
            return any(run.settings.model for run in self._runs)
        return bool(self._runs) or action not in ("continue", "review", "evaluate")

    def on_data_table_row_highlighted(self) -> None:
        self.refresh_bindings()

    def on_data_table_row_selected(self) -> None:
        self.action_review()

    def action_continue(self) -> None:
        self.app.push_screen(NewRun(self._runs[self.view.cursor_row]))

    def action_review(self) -> None:
        self.app.push_screen(ReviewScreen(ReviewRequest(source=self._runs[self.view.cursor_row].name)))

    def action_evaluate(self) -> None:
        self.app.push_screen(EvaluationScreen(self._runs[self.view.cursor_row].name))

    def action_differ(self) -> None:
        review = partial(review_disagreements, self.app, self._runs[self.view.cursor_row])
        choices = [Choice(q.id, q.id, q.wording) for q in current_questions(self.app.project)]
        self.app.push_screen(Choose("Model and rules disagree on", choices, review))

    def action_sent(self) -> None:
        self.app.push_screen(SentScreen())

    def _show(self, statuses: list[RunStatus]) -> None:
        self._runs = [status.run for status in statuses]
        self.refresh_bindings()
        self.view.show(run_table(statuses))
        self.query_one("#empty", Static).update("" if statuses else "\nNo runs yet. Press + to start one.")
