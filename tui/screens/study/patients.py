"""The patient table, and the cohorts made from it."""

from rich.text import Text
from textual import getters, on
from textual.app import ComposeResult
from textual.widgets import Static

from chartsift.engine.plurals import counted
from chartsift.store.corpus.cohorts import EVERYONE, Cohort
from chartsift.store.corpus.patients import Patient
from chartsift.store.workflows.study.cohorts import PatientTable, patient_table, remove_cohort
from chartsift.store.workflows.study.documentation import PatientGroup
from chartsift.store.workflows.study.plan import saved_plan
from chartsift.tui.display import one_line, plain
from chartsift.tui.keys import Key
from chartsift.tui.screens.common.choose import Choice, Choose
from chartsift.tui.screens.common.message import Message
from chartsift.tui.screens.common.page import Page
from chartsift.tui.screens.data.import_patients import ImportPatients
from chartsift.tui.screens.study.edit_cohort import EditCohort
from chartsift.tui.screens.study.timeline import TimelineScreen
from chartsift.tui.views.patients import columns_grid
from chartsift.tui.widgets.row_list import RowList

WIDEST_COLUMN = 24
ROWS_MEASURED = 200


class PatientsScreen(Page):
    HELP = "A cohort is a filter on these columns. Left and right scroll them, and Enter opens a patient's timeline."
    DEFAULT_CSS = """
    PatientsScreen {
        #about { padding: 1; }
        #headings { padding-left: 1; text-wrap: nowrap; text-overflow: ellipsis; }
        RowList { height: 1fr; }
    }
    """
    BINDINGS = [
        Key.IMPORT.to("import", "Import a registry file", "import"),
        Key.FILTER.to("choose", "Filter to a cohort", "cohort"),
        Key.ADD.to("new", "Add a cohort", "new cohort"),
        Key.EDIT.to("edit", "Edit this cohort", "edit"),
        Key.REMOVE.to("remove", "Remove this cohort"),
        Key.VIEW.to("values", "View each column's values", "values"),
        Key.OPEN.to("open", "Open this patient's timeline"),
        Key.DOWN.to("move(1)", "Next patient"),
        Key.UP.to("move(-1)", "Previous patient"),
        Key.PAGE_DOWN.to("page(1)", "Scroll down"),
        Key.PAGE_UP.to("page(-1)", "Scroll up"),
        Key.RIGHT.to("shift(1)", "Right, to later columns"),
        Key.LEFT.to("shift(-1)", "Left, to earlier columns"),
    ]

    rows = getters.query_one(RowList)
    about = getters.query_one("#about", Static)
    headings = getters.query_one("#headings", Static)

    def __init__(self) -> None:
        super().__init__()
        self._table = PatientTable([], {EVERYONE: []})
        self._wanted, self._cohort = saved_plan(self.app.project).cohort, EVERYONE
        self._index = self._first_column = 0
        self._widths: list[int] = []

    @property
    def _members(self) -> list[Patient]:
        return self._table.members[self._cohort]

    def compose_body(self) -> ComposeResult:
        yield Static("Counting…", id="about")
        yield Static(id="headings")
        yield RowList(lambda index, _: self._row(self._cells(self._members[index])), id="patients")

    def reload(self) -> None:
        self.load(patient_table, self._show)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        if action in ("edit", "remove"):
            return self._cohort != EVERYONE
        return bool(self._table.columns) or action not in ("choose", "new", "values")

    def action_import(self) -> None:
        self.app.push_screen(ImportPatients())

    def action_choose(self) -> None:
        members = self._table.members.items()
        choices = [Choice(each.name, each.name, f"{len(found):,}  {each.definition}") for each, found in members]
        self.app.push_screen(Choose("Cohort", choices, self._point_at, self._cohort.name))

    def action_new(self) -> None:
        self.app.push_screen(EditCohort(self._table.columns, None, self._point_at))

    def action_edit(self) -> None:
        self.app.push_screen(EditCohort(self._table.columns, self._cohort, self._point_at))

    def action_remove(self) -> None:
        choices = [Choice(None, "Keep it"), Choice(self._cohort, "Remove it", "Its patients are kept")]
        self.app.push_screen(Choose("Remove this cohort?", choices, self._remove))

    def action_values(self) -> None:
        def show(lines: list[list[Text]]) -> None:
            parts = (
                Text.assemble((name.plain, "bold"), f", {gaps} missing: ", values.plain) for name, gaps, values in lines
            )
            self.app.push_screen(Message("Columns", *parts))

        table, cohort = self._table, self._cohort
        self.load(lambda _: columns_grid(table, cohort).rows, show)

    def action_open(self) -> None:
        if self._members:
            self.app.push_screen(TimelineScreen(PatientGroup(self._cohort.name, self._members), self._index))

    def action_move(self, by: int) -> None:
        self._index = max(0, min(self._index + by, len(self._members) - 1))
        self.rows.show(len(self._members), self._index)
        self.corner.update(f"{min(self._index + 1, len(self._members)):,} of {len(self._members):,}")

    def action_page(self, by: int) -> None:
        self.action_move(by * self.rows.size.height)

    def action_shift(self, by: int) -> None:
        self._first_column = max(0, min(self._first_column + by, len(self._table.columns)))
        self.headings.update(self._row(["patient_id", "notes", *self._table.columns], "heading"))
        self.rows.refresh()

    @on(RowList.Clicked)
    def _clicked(self, event: RowList.Clicked) -> None:
        self.action_move(event.index - self._index)

    def _point_at(self, name: str) -> None:
        self._wanted, self._index = name, 0

    def _remove(self, cohort: Cohort | None) -> None:
        if cohort:
            self.app.tell(remove_cohort(self.app.project, cohort.name))

    def _cells(self, patient: Patient) -> list[str]:
        return [patient.patient_id, f"{patient.note_count:,}", *map(patient.cell, self._table.columns)]

    def _row(self, cells: list[str], style: str = "") -> Text:
        """The id stays in view while the other columns scroll."""
        texts = [one_line(cell or "·", style if cell else "faint") for cell in cells]
        for text, width in zip(texts, self._widths, strict=False):
            text.truncate(width, overflow="ellipsis", pad=True)
        return Text("  ").join([texts[0], *texts[1 + self._first_column :]])

    def _show(self, table: PatientTable) -> None:
        self._table = table
        self._cohort = next(
            (each for each in table.members if each.name.casefold() == self._wanted.casefold()), EVERYONE
        )
        sample = [["patient_id", "notes", *table.columns], *map(self._cells, self._members[:ROWS_MEASURED])]
        self._widths = [min(WIDEST_COLUMN, max(map(len, column))) for column in zip(*sample, strict=True)]
        self.set_title("Patient table", cohort=self._cohort.name)
        without_notes = sum(not patient.note_count for patient in self._members)
        about = f"{counted(len(self._members), 'patient')}, {without_notes:,} with no notes. "
        hint = (
            f"{counted(len(table.members) - 1, 'cohort')}."
            if table.columns
            else "Press ctrl+o to import a registry file."
        )
        self.about.update(plain(about) + plain(self._cohort.definition or hint, "muted"))
        self.action_shift(0)
        self.action_move(0)
        self.refresh_bindings()
