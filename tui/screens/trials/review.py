"""Walking through one patient's open criteria for a trial."""

from functools import partial

from rich.text import Text
from textual.app import ComposeResult
from textual.widgets import Static

from chartsift.engine.plurals import counted
from chartsift.engine.records import MET, NOT_MET, Case
from chartsift.engine.trials.outlook import TO_CHECK, Mark, Weight
from chartsift.store.review.cases import CaseFilter
from chartsift.store.trials.protocols import add_missing_questions
from chartsift.store.workflows.review.request import ReviewRequest
from chartsift.store.workflows.trials.cases import shared_with
from chartsift.store.workflows.trials.columns import Column
from chartsift.store.workflows.trials.grid import Row, TrialGrid
from chartsift.store.workflows.trials.screen import store_answers
from chartsift.tui.display import one_line
from chartsift.tui.screens.common.choose import Choice, Choose
from chartsift.tui.screens.review.labelling import ReviewScreen
from chartsift.tui.shell import Shell


def open_items(app: Shell, grid: TrialGrid, row: Row, first: int | None = None) -> None:
    """The column given, then those that exclude, then those to check."""
    wanted = [index for marks in ([Mark.AGAINST], TO_CHECK) for index, mark in enumerate(row.marks) if mark in marks]
    order = list(dict.fromkeys(wanted if first is None else [first, *wanted])) or range(len(row.marks))
    add_missing_questions(app.project, [grid.trial])
    store_answers(app.project, grid.run, grid.columns, [row.patient_id])
    app.push_screen(OpenItems(grid, row.patient_id, [grid.columns[index] for index in order]))


class OpenItems(ReviewScreen):
    HELP = "A label key saves, then goes to this patient's next open criterion."
    DEFAULT_CSS = "OpenItems #effect { dock: top; height: 1; padding: 0 1; background: $surface; }"

    def __init__(self, grid: TrialGrid, patient_id: str, columns: list[Column]) -> None:
        self._grid, self._patient_id, self._columns = grid, patient_id, columns
        super().__init__(self._request(columns[0]))

    def compose_body(self) -> ComposeResult:
        yield Static(id="effect")
        yield from super().compose_body()

    def action_move(self, by: int) -> None:
        if self._finished and by > 0:
            return
        self._turn_to(self._columns[max(0, min(self._place + by + self._finished, len(self._columns) - 1))])

    def action_turn_question(self, by: int) -> None:
        self.action_move(by)

    def action_skip(self) -> None:
        if self._save(self.worklist.skip):
            self._label_too("", self._place, [])

    def action_label(self, value: str) -> bool:
        if not (column := self._column):
            return super().action_label(value)
        if not (self.worklist.case and self._save(partial(self.worklist.label, value))):
            return False
        if others := list(shared_with(self.app.project, column, self._patient_id)):
            names = ", ".join(other.question.id for other in others)
            choices = [Choice(others, "Label them too", names, "y"), Choice([], "Only this trial", "", "n")]
            title = f"{counted(len(others), 'other trial')} with this criterion"
            self.app.push_screen(Choose(title, choices, partial(self._label_too, value, self._place)))
        else:
            self._label_too(value, self._place, [])
        return True

    def _label_too(self, value: str, place: int, others: list[Column]) -> None:
        for other in others:
            self._turn_to(other)
            self._save(partial(self.worklist.label, value))
        self._turn_to(self._columns[min(place + 1, len(self._columns) - 1)])
        if place + 1 == len(self._columns):
            self._finish("That was this patient's last open criterion", "Press Escape for the list of patients")

    @property
    def _column(self) -> Column | None:
        return next((each for each in self._columns if each.question.id == self.worklist.view.question.id), None)

    @property
    def _place(self) -> int:
        return self._columns.index(self._column) if self._column else 0

    def _request(self, column: Column) -> ReviewRequest:
        cases = CaseFilter(only=(Case(self._patient_id, None),), title=self._patient_id)
        return ReviewRequest(column.question.id, self._grid.run.name if self._grid.run else None, case_filter=cases)

    def _turn_to(self, column: Column) -> None:
        self._enter(self.worklist.plan_with("question", column.question.id))

    def _draw(self) -> None:
        super()._draw()
        effect = Text()
        if column := self._column:
            self.corner.update(f"{self._place + 1} of {len(self._columns)}")
            against = {MET: "yes", NOT_MET: "no"}[MET if column.role == "exclusion" else NOT_MET]
            does = "is only flagged" if column.weight is Weight.CHECK_ONLY else "rules this patient out"
            effect = Text.assemble(f"{column.role.capitalize()}: ", (f"{against} {does}", "caution"))
            effect += one_line(f". Protocol: {column.protocol_text}" if column.protocol_text else "", "muted")
        self.query_one("#effect", Static).update(effect)
