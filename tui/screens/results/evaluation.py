"""Evaluation: a menu of tables, in which each figure opens its cases."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from rich.console import Group
from rich.text import Text
from textual import getters
from textual.app import ComposeResult
from textual.containers import Horizontal, Vertical
from textual.widgets import DataTable, OptionList, Static
from textual.widgets.option_list import Option

from chartsift.engine.errors import ChartsiftError
from chartsift.store.answers.sources import list_sources
from chartsift.store.changes import revision
from chartsift.store.project import Project
from chartsift.store.report.findings import AUDITS, CAUSES, CHANGES, Findings, Subject
from chartsift.store.report.sections.links import Lookup
from chartsift.store.report.tables import Cell, Table, for_file
from chartsift.store.review.samples import Sample
from chartsift.store.review.scope import Scope
from chartsift.store.workflows.results.side_by_side import Pairing, ablation, rules_and_model
from chartsift.store.workflows.review.request import ReviewRequest
from chartsift.tui.display import one_line, plain
from chartsift.tui.keys import Key, in_palette
from chartsift.tui.screens.common.choose import Choice, Choose
from chartsift.tui.screens.common.page import Page
from chartsift.tui.screens.results.evaluation_forms import DrawAudit, ExportTable, WriteReport
from chartsift.tui.screens.results.gathering import Gathering
from chartsift.tui.screens.review.labelling import ReviewScreen
from chartsift.tui.screens.review.scopes import scope_choices
from chartsift.tui.views.grid import renderable
from chartsift.tui.widgets.grid_view import GridView

ROOM_FOR_ALL_PLACES = 150
ROWS_AROUND_THE_TABLE, ROWS_AROUND_ANOTHER = 9, 4
STILL_COUNTING = "Wait for the figures, which are being counted"
_NO_TABLE = Table[Cell]("Evaluate", [])


class EvaluationScreen(Page):
    HELP = (
        "Enter on a figure opens its cases, and Escape comes back. The menu has every table, two runs side by side,"
        " an audit of the patients answered by silence, and the report."
    )
    AUTO_FOCUS = "GridView"
    DEFAULT_CSS = """
    EvaluationScreen {
        #menu { width: 36; height: 1fr; padding: 1 0; border: none; background: $surface; text-wrap: nowrap;
                text-overflow: ellipsis; }
        &.-narrow #menu { display: none; }
        &.-wide #table { padding: 1; }
        #caption, #cautions { padding: 0 1; }
        &.-wide #caption { margin-bottom: 1; }
        GridView { height: 1fr; }
        #following { display: none; height: 1fr; padding: 1 1 0 1; text-wrap: nowrap; }
        &.-wide #following { display: block; }
        &.-wide GridView { height: auto; max-height: 75%; }
        GridView > .datatable--fixed { background: transparent; color: $foreground; }
    }
    """
    BINDINGS = [
        Key.FORWARD.to("turn(1)", "Forward to the next table", "next table"),
        Key.BACKWARD.to("turn(-1)", "Backward to the previous table"),
        Key.VIEW.to("choose_view", "View another table, or choose a task", "tables, report"),
        Key.FILTER.to("choose_scope", "Filter to a sample, a split or a cohort", "filter"),
        Key.EXPORT.to("export", "Export this table as CSV", "export"),
        in_palette("choose('source')", "Choose what to score"),
        in_palette("choose('against')", "Choose what to score against"),
        in_palette("choose('baseline')", "Compare with another run"),
        in_palette("audit", "Draw an audit of the screened-out"),
        in_palette("report", "Write the report"),
    ]

    view = getters.query_one(GridView)
    menu = getters.query_one("#menu", OptionList)
    caption = getters.query_one("#caption", Static)
    cautions = getters.query_one("#cautions", Static)

    def __init__(self, source: str | None = None) -> None:
        super().__init__()
        self._subject, self._findings = Subject(source), Findings()
        self._counting: Gathering | None = None
        self._answered: object = None
        """What the findings are of, so that closing a dialog does not count everything again."""
        self._wanted = ""
        """The title of the table, or of the section, to show once the figures are in."""

    def compose_body(self) -> ComposeResult:
        with Horizontal():
            yield OptionList(id="menu")
            with Vertical(id="table"):
                yield Static("Counting…", id="caption")
                yield GridView(fixed_columns=1)
                yield Static(id="cautions")
                yield Static(id="following")

    def reload(self) -> None:
        asked = self._subject, self.app.size.width < ROOM_FOR_ALL_PLACES, revision(self.app.project)
        if asked == self._answered:
            self._show(self._findings)
            return

        def keep(findings: Findings) -> None:
            self._answered = asked
            self._show(findings)

        def explain(error: ChartsiftError) -> None:
            keep(Findings(cautions=[str(error)]))

        self.corner.update("counting…")
        self._stop_counting()
        try:
            self._counting = Gathering(self.app.project, self._subject, narrow=asked[1])
            self.load(self._counting.findings, keep, explain)
        except ChartsiftError as error:
            explain(error)

    def on_unmount(self) -> None:
        self._stop_counting()

    def on_resize(self) -> None:
        if self._answered and self.is_active:
            self.reload()

    def action_turn(self, step: int) -> None:
        if grids := self._findings.tables:
            self._turn_to(grids[(grids.index(self.view.grid) + step) % len(grids)])

    def action_choose_view(self) -> None:
        choices = self._choices()
        shown = next((choice.value for choice in choices if choice.title == self.view.grid.title), None)
        self.app.push_screen(Choose("Evaluation", choices, lambda act: act(), shown))

    def action_choose(self, part: str) -> None:
        sources = list_sources(self.app.project)
        if part == "baseline":
            if not (self._answered or self._findings.evaluation):
                self.app.tell(STILL_COUNTING)
                return
            scored = self._findings.evaluation
            sources = [each for each in sources if scored and each.id not in (scored.source.id, scored.against.id)]
        if not sources:
            self.app.tell("There is no other run to compare with", "warning")
            return
        choices = [Choice(each.name, each.name, each.settings.method if each.is_run else each.kind) for each in sources]
        changed = {"source": self._score, "against": self._score_against, "baseline": self._compare_with}[part]
        self.app.push_screen(Choose(part.capitalize(), choices, changed, getattr(self._subject, part)))

    def action_choose_scope(self) -> None:
        def offer(choices: list[Choice]) -> None:
            self.app.push_screen(Choose("Score on", choices, self._narrow, self._subject.scope))

        self.load(scope_choices, offer)

    def action_audit(self) -> None:
        def review(sample: Sample) -> None:
            self._wanted = AUDITS
            if self.is_active:
                self._review(ReviewRequest(sample.questions[0], sample.design.run, scope=Scope(sample.name)))

        self.app.push_screen(DrawAudit(self._subject, review))

    def action_report(self) -> None:
        self.app.push_screen(WriteReport(self._subject))

    def action_export(self) -> None:
        if self.view.grid.columns:
            self.app.push_screen(ExportTable(for_file(self.view.grid)))

    def on_option_list_option_selected(self, event: OptionList.OptionSelected) -> None:
        self.view.focus()
        self._choices()[int(str(event.option.id))].value()

    def on_data_table_cell_selected(self, event: DataTable.CellSelected) -> None:
        grid, (row, column) = self.view.grid, event.coordinate
        if lookup := self.view.opener(row, column):
            self._open(lookup)
        elif row in grid.totals:
            parts = [cells for cells in grid.rows if cells[column].opens]
            if choices := [Choice(cells[column].opens, cells[0].text, cells[column].text) for cells in parts]:
                self.app.push_screen(Choose("Open the cases of", choices, partial(self.call_after_refresh, self._open)))

    def _choices(self) -> list[Choice]:
        tables = [Choice(partial(self._turn_to, grid), grid.title) for grid in self._findings.tables]
        return [
            *tables,
            Choice(partial(self.action_choose, "source"), "Score another source…"),
            Choice(partial(self.action_choose, "against"), "Score against…"),
            Choice(partial(self.action_choose, "baseline"), "Compare with another run…"),
            Choice(partial(self._pair, ablation), "Summary against full text"),
            Choice(partial(self._pair, rules_and_model), "Rules against model"),
            Choice(self.action_audit, "Audit the screened-out…"),
            Choice(self.action_report, "Write the report…"),
            Choice(self.action_export, "Export this table…"),
        ]

    def _score(self, source: str) -> None:
        self._subject = replace(self._subject, source=source, baseline=None)

    def _score_against(self, against: str) -> None:
        self._subject = replace(self._subject, against=against)

    def _compare_with(self, baseline: str) -> None:
        self._subject, self._wanted = replace(self._subject, baseline=baseline), CHANGES

    def _narrow(self, scope: Scope) -> None:
        self._subject = replace(self._subject, scope=scope)

    def _pair(self, find: Callable[[Project], Pairing]) -> None:
        try:
            first, second = find(self.app.project)
        except ChartsiftError as error:
            self.app.tell(error, "warning")
            return
        self._score(second)
        self._compare_with(first)
        self.reload()

    def _open(self, lookup: Lookup) -> None:
        if self._answered:
            self.load(lookup, self._review)
        else:
            self.app.tell(STILL_COUNTING)

    def _stop_counting(self) -> None:
        self._answered = None
        if self._counting:
            self._counting.close()

    def _review(self, request: ReviewRequest) -> None:
        self.app.push_screen(ReviewScreen(request))

    def _show(self, findings: Findings) -> None:
        self._findings, grids = findings, findings.tables
        options = [Option(Text(" ") + one_line(each.title), str(n)) for n, each in enumerate(self._choices())]
        self.menu.set_options([*options[: len(grids)], None, *options[len(grids) :]])
        self.cautions.update(plain(" ".join(findings.cautions), "caution"))
        self.cautions.display = bool(findings.cautions and grids)
        wanted = findings.sections.get(self._wanted) or [grid for grid in grids if grid.title == self._wanted]
        self._turn_to((wanted or grids or [_NO_TABLE])[0])

    def _turn_to(self, grid: Table[Cell]) -> None:
        grids, evaluation = self._findings.tables, self._findings.evaluation
        sides = {"source": evaluation.source.name, "against": evaluation.against.name} if evaluation else {}
        self.set_title(grid.title, **sides, on=evaluation.scope if evaluation else self._subject.scope)
        self.corner.update(f"{grids.index(grid) + 1}/{len(grids)}" if grids else "")
        self.caption.update(plain(grid.caption if grids else " ".join(self._findings.cautions)))
        self.menu.highlighted = grids.index(grid) if grids else None
        if grid.title != self.view.grid.title:
            self.view.move_cursor(row=0, column=0)
        self._wanted = grid.title
        self.view.show(grid)
        self._show_following(grid, grids)

    def _show_following(self, grid: Table[Cell], grids: list[Table[Cell]]) -> None:
        """Where there is room: why the errors arose, and the next tables that fit whole."""
        causes = self._findings.sections.get(CAUSES, [])[:1]
        after = [each for each in grids[grids.index(grid) + 1 :] if each not in causes] if grids else []
        room, following = self.size.height - len(grid.rows) - ROWS_AROUND_THE_TABLE, []
        for each in (*causes, *after):
            if each is not grid and (rows := len(each.rows) + ROWS_AROUND_ANOTHER) <= room:
                room -= rows
                following.append(each)
        parts = (part for each in following for part in (plain(each.title, "heading"), renderable(each), Text()))
        self.query_one("#following", Static).update(Group(*parts))
