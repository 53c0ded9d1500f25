"""Trials: who is likely eligible, and what is left to check."""

from functools import partial

from rich.text import Text
from textual import getters, on
from textual.app import ComposeResult
from textual.widgets import Static

from chartsift.engine.errors import ChartsiftError
from chartsift.engine.trials.outlook import TO_CHECK, Mark, Weight
from chartsift.store.trials.protocols import list_trials
from chartsift.store.workflows.trials.grid import Row, TrialGrid, View
from chartsift.store.workflows.trials.ranking import trial_grid
from chartsift.store.workflows.trials.screen import record_exposure, weigh
from chartsift.tui.display import one_line, plain
from chartsift.tui.keys import Key, in_palette
from chartsift.tui.screens.common.choose import Choice, Choose
from chartsift.tui.screens.common.page import Page
from chartsift.tui.screens.questions.add_questions import AddQuestions
from chartsift.tui.screens.trials.forms import ExportCandidates, LogEntry, ScreenTrial, choose_cohort
from chartsift.tui.screens.trials.funnel import FunnelScreen
from chartsift.tui.screens.trials.patients import ClinicScreen
from chartsift.tui.screens.trials.review import open_items
from chartsift.tui.views.trials import LOOKS, VIEWS, advice, disease_line, tally
from chartsift.tui.widgets.row_list import RowList
from chartsift.tui.widgets.trial_cell import TrialCell
from chartsift.tui.widgets.trial_matrix import TrialMatrix

SECONDS_BETWEEN_SIGHTINGS = 1


class TrialsScreen(Page):
    AUTO_FOCUS = ""
    HELP = (
        "Screen as of a day, then work down the list. Only what a chart or a label says can exclude a patient. Enter"
        " walks through the patient's open criteria, and a label given there overrides the run."
    )
    LEGEND = Text("\n").join(
        [
            *(Text.assemble((f"{look.sign} ", look.style), look.meaning) for look in LOOKS.values()),
            Text.assemble(("✓", "underline"), " from a label   ", ("+", "key"), " new   ", ("~", "key"), " changed"),
            Text.assemble(("H", "caution"), " hospice   ", ("»", "caution"), " eligible after a washout"),
            Text.assemble(("4", "deciding"), " defining   ", ("4", "set_aside"), " check-only   A age, sex   D died"),
        ]
    )
    DEFAULT_CSS = """
    TrialsScreen {
        #tally { height: auto; padding: 0 1; text-wrap: nowrap; text-overflow: ellipsis; }
        TrialMatrix { height: 1fr; }
        TrialCell { height: 5; }
        &.-wide #tally { padding: 1; }
        &.-wide TrialCell { height: 40%; }
    }
    """
    BINDINGS = [
        Key.OPEN.to("evidence", "Open the evidence, and label it", "open"),
        Key.RUN.to("screen", "Run the screening as of a day", "screen"),
        Key.BY_PATIENT.to("patients", "Group all trials by patient", "by patient"),
        Key.DECISION.to("log", "Log a decision in the pre-screening log", "log"),
        Key.EXPORT.to("export", "Export the candidates", "export"),
        Key.FILTER.to("view", "Filter the patients", "filter"),
        Key.VIEW.to("funnel", "View the funnel: how many each criterion removes", "funnel"),
        Key.TRIAL.to("trial", "Choose a trial", "trial"),
        Key.EDIT.to("edit", "Edit this criterion, and see how it was read"),
        Key.ADD.to("add", "Add a trial", "add"),
        Key.FORWARD.to("seek(1)", "Forward to the next criterion that excludes or is to check"),
        Key.BACKWARD.to("seek(-1)", "Backward to the previous one"),
        Key.DOWN.to("move(1, 0)", "Next patient"),
        Key.UP.to("move(-1, 0)", "Previous patient"),
        Key.PAGE_DOWN.to("page(1)", "Scroll down"),
        Key.PAGE_UP.to("page(-1)", "Scroll up"),
        Key.RIGHT.to("move(0, 1)", "Right, to the next criterion"),
        Key.LEFT.to("move(0, -1)", "Left, to the previous criterion"),
        Key.FIRST.to("end(-1)", "First patient"),
        Key.LAST.to("end(1)", "Last patient"),
        in_palette("weigh('defining')", "Mark this inclusion as defining the trial, or unmark it"),
        in_palette("weigh('check-only')", "Mark this criterion check-only, so that it excludes no one, or unmark it"),
        in_palette("cohort", "Keep to a cohort"),
    ]

    cell = getters.query_one(TrialCell)
    tally = getters.query_one("#tally", Static)

    def __init__(self) -> None:
        super().__init__()
        self.matrix = TrialMatrix()
        self._trial: str | None = None
        self._trials: list[str] = []
        self._cohort: str | None = None
        self._view = View.RANKED
        self._grid: TrialGrid | None = None
        self._rows: list[Row] = []
        self._row = self._column = 0
        self._following: str | None = None

    def compose_body(self) -> ComposeResult:
        yield Static("Reading the answers…", id="tally")
        yield self.matrix
        yield TrialCell()

    def on_mount(self) -> None:
        self.set_interval(SECONDS_BETWEEN_SIGHTINGS, self.on_screen_suspend)

    def on_screen_suspend(self) -> None:
        """A label records whether its reviewer had been shown the prediction."""
        if self._grid and (drawn := self.matrix.take_drawn()):
            record_exposure(self.app.project, self.app.reviewer, self._grid, drawn)

    def reload(self) -> None:
        trials = [trial.id for trial in list_trials(self.app.project)]
        if trials != self._trials:
            self._trials = trials
            self._open(trials[-1])
        read = partial(trial_grid, trial_id=self._trial, cohort=self._cohort, viewer=self.app.reviewer)
        self.load(read, self._show, self._show_error)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        if action in ("trial", "patients"):
            return bool(self._trials)
        return action in ("back", "add") or bool(self._grid and self._grid.columns)

    def action_move(self, down: int, right: int) -> None:
        if self._grid:
            self._row = max(0, min(self._row + down, len(self._rows) - 1))
            self._column = max(0, min(self._column + right, len(self._grid.columns) - 1))
            self.corner.update(f"{min(self._row + 1, len(self._rows)):,} of {len(self._rows):,}")
            self.matrix.point_at(self._row, self._column)
            self.cell.show(self.app.project, self._grid, self._here, self._column)

    def action_page(self, by: int) -> None:
        self.action_move(by * max(1, self.matrix.row_list.size.height - 1), 0)

    def action_end(self, by: int) -> None:
        self.action_move(by * len(self._rows), 0)

    def action_seek(self, by: int) -> None:
        marks = self._here.marks if self._here else ""
        order = ((self._column + by * step) % len(marks) for step in range(1, len(marks) + 1))
        column = next((index for index in order if marks[index] in (Mark.AGAINST, *TO_CHECK)), self._column)
        self.action_move(0, column - self._column)

    def action_evidence(self) -> None:
        if self._grid and (row := self._here):
            self._following = row.patient_id
            open_items(self.app, self._grid, row, self._column)

    def action_log(self) -> None:
        if self._grid and (row := self._here):
            self.app.push_screen(LogEntry(self._grid.trial, row.patient_id))

    def action_patients(self) -> None:
        self.app.push_screen(ClinicScreen())

    def action_weigh(self, weight: str) -> None:
        if self._grid and (column := self._grid.columns[self._column]).is_item:
            try:
                chosen = Weight.ORDINARY if column.weight == weight else Weight(weight)
                weigh(self.app.project, self._trial, [column.name], chosen)
            except ChartsiftError as error:
                self.app.tell(error, "warning")
            self.reload()

    def action_edit(self) -> None:
        from chartsift.tui.screens.questions.editor import CriteriaScreen

        if self._grid and (question := self._grid.columns[self._column].question):
            self.app.push_screen(CriteriaScreen(question.id, self._grid.run.name if self._grid.run else None))

    def action_screen(self) -> None:
        if self._grid:
            self.app.push_screen(ScreenTrial(self._grid))

    def action_export(self) -> None:
        if self._grid:
            self.app.push_screen(ExportCandidates(self._grid, self._view, self._cohort))

    def action_funnel(self) -> None:
        if self._grid:
            self.app.push_screen(FunnelScreen(self._grid.trial.id, self._cohort))

    def action_add(self) -> None:
        self.app.push_screen(AddQuestions(trials_only=True))

    def action_trial(self) -> None:
        choices = [Choice(trial.id, trial.id, trial.title) for trial in list_trials(self.app.project)]
        self.app.push_screen(Choose("Trial", choices, self._open, self._trial))

    def action_cohort(self) -> None:
        self.app.push_screen(choose_cohort(self.app.project, self._cohort, partial(setattr, self, "_cohort")))

    def action_view(self) -> None:
        def chosen(view: View) -> None:
            self._view, self._row = view, 0
            if self._grid:
                self._show(self._grid)

        if grid := self._grid:
            choices = [Choice(view, f"{view} ({len(grid.rows_in(view)):,})", about) for view, about in VIEWS.items()]
            self.app.push_screen(Choose("Show", choices, chosen, self._view))

    @on(RowList.Clicked)
    def _clicked(self, event: RowList.Clicked) -> None:
        self.action_move(event.index - self._row, 0)

    @property
    def _here(self) -> Row | None:
        return self._rows[self._row] if self._row < len(self._rows) else None

    def _open(self, trial_id: str) -> None:
        if trial_id != self._trial:
            self._trial, self._grid, self._rows, self._row, self._column = trial_id, None, [], 0, 0

    def _show(self, grid: TrialGrid) -> None:
        self._grid, self._rows = grid, grid.rows_in(self._view)
        # The cursor follows a patient who was just labelled up or down the list, but not out of the candidates.
        places = (
            i for i, row in enumerate(self._rows) if row.patient_id == self._following and row.outlook.is_candidate
        )
        self._row, self._following = next(places, self._row) if self._following else self._row, None
        showing = self._view is not View.RANKED and self._view.replace("-", " ")
        self.set_title(grid.trial.id, **{"as of": grid.as_of}, showing=showing, cohort=self._cohort)
        self.tally.update(
            Text("\n").join(
                filter(
                    None,
                    [
                        one_line(grid.trial.title, "bold"),
                        tally(grid) if grid.run else None,
                        disease_line(grid),
                        advice(grid),
                    ],
                )
            )
        )
        self.matrix.show(grid, self._rows)
        self.action_move(0, 0)
        self.refresh_bindings()

    def _show_error(self, error: ChartsiftError) -> None:
        self.set_title("Trials")
        self.tally.update(
            plain(error) + (Text() if self._trials else Text.assemble("\nPress ", ("+", "key"), " to add one."))
        )
        self.refresh_bindings()
