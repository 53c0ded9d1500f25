"""The clinic: patients, each with the trials that they may enter."""

from functools import partial

from rich.text import Text
from textual import getters, on
from textual.app import ComposeResult
from textual.widgets import Static

from chartsift.engine.errors import ChartsiftError
from chartsift.engine.trials.outlook import TO_CHECK, Mark, checks_in
from chartsift.store.workflows.trials.clinic import Clinic, Match, clinic
from chartsift.store.workflows.trials.screen import record_exposure
from chartsift.tui.display import one_line, plain
from chartsift.tui.keys import Key, in_palette
from chartsift.tui.screens.common.page import Page
from chartsift.tui.screens.trials.forms import (
    ExportCandidates,
    ImportAppointments,
    LogEntry,
    ScreenTrial,
    choose_cohort,
)
from chartsift.tui.screens.trials.review import open_items
from chartsift.tui.views.trials import LOOKS, clinic_line, outlook_text
from chartsift.tui.widgets.row_list import RowList

_WIDTHS = 13, 11, 13, 9, 6


def _line(*cells: Text) -> Text:
    for cell, width in zip(cells, _WIDTHS, strict=False):
        cell.truncate(width - 1, overflow="ellipsis", pad=True)
    return Text(" ").join(cells)


class ClinicScreen(Page):
    AUTO_FOCUS = ""
    HELP = "Each patient's trials, best first. Enter walks through what is left to check for the trial."
    DEFAULT_CSS = """
    ClinicScreen {
        Static.line { height: auto; padding: 0 1; text-wrap: nowrap; text-overflow: ellipsis; }
        RowList { height: 1fr; }
        #about { height: 6; background: $surface; }
        &.-wide #about { height: 12; }
    }
    """
    BINDINGS = [
        Key.OPEN.to("open", "Open this patient's criteria that are left to check", "open"),
        Key.RUN.to("screen", "Run the screening for all trials as of a day", "screen"),
        Key.FILTER.to("week", "Filter to those with an appointment this week, or show all", "this week"),
        Key.DECISION.to("log", "Log a decision in the pre-screening log", "log"),
        Key.EXPORT.to("export", "Export the candidates", "export"),
        Key.IMPORT.to("appointments", "Import appointments"),
        in_palette("cohort", "Keep to a cohort"),
        Key.DOWN.to("move(1)", "Next row"),
        Key.UP.to("move(-1)", "Previous row"),
        Key.PAGE_DOWN.to("page(1)", "Scroll down"),
        Key.PAGE_UP.to("page(-1)", "Scroll up"),
    ]

    rows = getters.query_one(RowList)
    tally = getters.query_one("#tally", Static)

    def __init__(self) -> None:
        super().__init__()
        self._matches: list[Match] = []
        self._row, self._this_week = 0, False
        self._cohort: str | None = None

    def compose_body(self) -> ComposeResult:
        yield Static("Reading the answers…", id="tally", classes="line")
        names = "Patient", "Next visit", "Trial", "Outlook", "Check"
        yield Static(_line(*(Text(name, "heading") for name in names)), classes="line")
        yield RowList(self._draw_row, id="matches")
        yield Static(id="about", classes="line")

    def reload(self) -> None:
        self.set_title("Trials by patient", showing=self._this_week and "this week", cohort=self._cohort)
        self.load(
            partial(clinic, cohort=self._cohort, this_week=self._this_week, viewer=self.app.reviewer),
            self._show,
            self._show_error,
        )

    def action_move(self, by: int) -> None:
        self._row = max(0, min(self._row + by, len(self._matches) - 1))
        self.corner.update(f"{min(self._row + 1, len(self._matches)):,} of {len(self._matches):,}")
        self.rows.show(len(self._matches), self._row)
        lines = []
        for grid, row, _ in self._here:
            record_exposure(self.app.project, self.app.reviewer, grid, [row])
            lines = [one_line(grid.trial.title or grid.trial.id, "bold")]
            lines += [
                Text.assemble((f"{LOOKS[mark].sign} ", LOOKS[mark].style), one_line(f"{column.name}  {column.text}"))
                for wanted in ([Mark.AGAINST], TO_CHECK)
                for column, mark in zip(grid.columns, row.marks, strict=True)
                if mark in wanted
            ] or [Text("No criterion excludes, and none is left to check in the chart.", "muted")]
        self.query_one("#about", Static).update(Text("\n").join(lines))

    def action_page(self, by: int) -> None:
        self.action_move(by * max(1, self.rows.size.height - 1))

    def action_open(self) -> None:
        for match in self._here:
            open_items(self.app, match.grid, match.row)

    def action_week(self) -> None:
        self._this_week, self._row = not self._this_week, 0
        self.reload()

    def action_cohort(self) -> None:
        self.app.push_screen(choose_cohort(self.app.project, self._cohort, partial(setattr, self, "_cohort")))

    def action_log(self) -> None:
        for match in self._here:
            self.app.push_screen(LogEntry(match.grid.trial, match.row.patient_id))

    def action_screen(self) -> None:
        self.app.push_screen(ScreenTrial(None))

    def action_export(self) -> None:
        self.app.push_screen(ExportCandidates(None, cohort=self._cohort, this_week=self._this_week))

    def action_appointments(self) -> None:
        self.app.push_screen(ImportAppointments())

    @on(RowList.Clicked)
    def _clicked(self, event: RowList.Clicked) -> None:
        self.action_move(event.index - self._row)

    @property
    def _here(self) -> list[Match]:
        return self._matches[self._row : self._row + 1]

    def _show(self, read: Clinic) -> None:
        self._matches = read.matches
        hint = ". Press ctrl+o to import appointments" if self._this_week and not read.matches else ""
        self.tally.update(clinic_line(read) + hint)
        self.action_move(0)

    def _show_error(self, error: ChartsiftError) -> None:
        self.tally.update(plain(error) + Text.assemble(". Press ", ("ctrl+r", "key"), " to screen."))

    def _draw_row(self, place: int, _: int) -> Text:
        if place >= len(self._matches):
            return Text()
        grid, row, appointments = self._matches[place]
        is_first = not place or self._matches[place - 1].row.patient_id != row.patient_id
        name = row.patient_id if len(row.patient_id) < _WIDTHS[0] else f"…{row.patient_id[2 - _WIDTHS[0] :]}"
        who = (name, appointments[0] if appointments else "") if is_first else ("", "")
        remarks = ", ".join(filter(None, [row.remarks, grid.news(row)]))
        about = Text.assemble((remarks and f"{remarks}  ", "caution"), one_line(grid.trial.title, "muted"))
        checks = Text(str(checks_in(row.marks)), "muted")
        return _line(*map(one_line, who), one_line(grid.trial.id), outlook_text(row.outlook), checks, about)
