"""Patients, and the chosen one's scores over time."""

from functools import partial

from rich.text import Text
from textual import getters, on
from textual.app import ComposeResult
from textual.containers import Vertical
from textual.widgets import DataTable, Input, Static

from chartsift.engine.plurals import counted
from chartsift.store.workflows.study.documentation import PatientGroup
from chartsift.store.workflows.study.timeline import Timeline, notes_in_windows, patient_timeline, scored_patients
from chartsift.tui.display import one_line, plain
from chartsift.tui.keys import Key
from chartsift.tui.screens.study.page import StudyPage
from chartsift.tui.views.timeline import chart_legend, timeline_chart, timeline_grid
from chartsift.tui.widgets.grid_view import GridView
from chartsift.tui.widgets.row_list import RowList

TALL = 36


class TimelineScreen(StudyPage):
    HELP = (
        "Up and down choose a patient, and left and right a score. Enter opens its note,"
        " and r all the notes that count for the quality measure."
    )
    AUTO_FOCUS = ""
    DEFAULT_CSS = """
    TimelineScreen {
        #body { layout: horizontal; }
        #side { width: 16; background: $surface; }
        #patients { height: 1fr; }
        Input:disabled { display: none; }
        #patient { padding: 0 1; }
        #chart { margin: 1 0; text-wrap: nowrap; }
        GridView { height: 1fr; }
        &.-wide #side { width: 26; }
    }
    """
    # The table never has the focus, and its cursor shows all the same.
    CSS = "TimelineScreen GridView:blur > .datatable--cursor { background: $block-cursor-background; }"
    BINDINGS = [
        Key.DOWN.to("move(1)", "Next patient", "patient"),
        Key.UP.to("move(-1)", "Previous patient"),
        Key.RIGHT.to("step(1)", "Right, to a later score", "score"),
        Key.LEFT.to("step(-1)", "Left, to an earlier score"),
        Key.OPEN.to("open", "Open this score's note", "note"),
        Key.SEARCH.to("find", "Search for a patient by id"),
        Key.REVIEW.to("review", "Review this list's notes in their windows"),
    ]

    rows = getters.query_one(RowList)
    table = getters.query_one(GridView)
    facts = getters.query_one("#facts", Static)
    chart = getters.query_one("#chart", Static)
    finder = getters.query_one(Input)

    def __init__(self, group: PatientGroup | None = None, index: int = 0) -> None:
        """With no group, the patients of the study's cohort who have a score."""
        super().__init__()
        self._is_fixed, self._group, self._index = group is not None, group or PatientGroup("", []), index
        self._timeline: Timeline | None = None

    def compose_body(self) -> ComposeResult:
        with Vertical(id="side"):
            yield RowList(lambda index, _: one_line(self._group.patients[index].patient_id), id="patients")
            yield Input(placeholder="Patient id", compact=True, disabled=True)
        with Vertical(id="patient"):
            yield Static("Counting…", id="facts")
            yield Static(id="chart")
            table = GridView(cursor_type="row")
            table.can_focus = False
            yield table

    def reload(self) -> None:
        if self._is_fixed:
            self._show_group(self._group)
        else:
            self.load(partial(scored_patients, plan=self.plan), self._show_group)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return not (self._is_fixed and action in ("cohort", "settings"))

    def on_resize(self) -> None:
        self.call_after_refresh(self._draw)

    def action_move(self, by: int) -> None:
        self._choose(self._index + by)

    def action_step(self, by: int) -> None:
        self.table.move_cursor(row=max(0, self.table.cursor_row + by))

    def action_open(self) -> None:
        if self._timeline and self._timeline.points:
            patient_id, point = self._timeline.patient.patient_id, self._timeline.points[self.table.cursor_row]
            self.open_notes(f"{patient_id}, {point.note_date or 'undated'}", [(patient_id, point.note_id)])

    def action_review(self) -> None:
        read = partial(notes_in_windows, plan=self.plan, patients=self._group.patients)
        self.load(read, partial(self.open_notes, self._group.title))

    def action_find(self) -> None:
        self.finder.disabled = False
        self.set_focus(self.finder)

    def action_back(self) -> None:
        if self.finder.disabled:
            super().action_back()
        self.finder.disabled = True

    def on_data_table_row_highlighted(self) -> None:
        self._draw()

    @on(DataTable.RowSelected)
    def _row_clicked(self) -> None:
        self.action_open()

    @on(RowList.Clicked)
    def _patient_clicked(self, event: RowList.Clicked) -> None:
        self._choose(event.index)

    @on(Input.Submitted)
    def _find(self, event: Input.Submitted) -> None:
        self.finder.disabled, typed = True, event.value.strip().casefold()
        ids = [patient.patient_id.casefold() for patient in self._group.patients]
        if found := [(len(id_), index) for index, id_ in enumerate(ids) if typed in id_]:
            self._choose(min(found)[1])
        else:
            self.app.tell(f"No patient in this list is {event.value.strip()}", "warning")

    def _show_group(self, group: PatientGroup) -> None:
        self._index = self._index if group.title == self._group.title else 0
        self._group = group
        self.set_title("Timeline", **{"showing" if self._is_fixed else "cohort": group.title})
        self._choose(self._index)

    def _choose(self, index: int) -> None:
        patients = self._group.patients
        self._index = max(0, min(index, len(patients) - 1))
        self.rows.show(len(patients), self._index)
        self.corner.update(f"{min(self._index + 1, len(patients)):,} of {len(patients):,}")
        if patients:
            self.load(
                partial(
                    patient_timeline,
                    plan=self.plan,
                    patient_id=patients[self._index].patient_id,
                    reviewer=self.app.reviewer,
                ),
                self._show,
            )
        elif self._group.title:
            self._timeline, self.table.display = None, False
            self.facts.update(plain(f"No patient of {self._group.title} has a score."))
            self.chart.update()

    def _show(self, timeline: Timeline) -> None:
        patient, is_same = timeline.patient, self._timeline and self._timeline.patient == timeline.patient
        self._timeline, self.table.display = timeline, bool(timeline.points)
        diagnosed = f"diagnosed {patient.diagnosis_date}" if patient.diagnosis_date else "no diagnosis date"
        name = Text.assemble(
            one_line(patient.patient_id, "bold"), f"  {diagnosed}, {counted(patient.note_count, 'note')}"
        )
        gaps = plain(f"No score in the window: {', '.join(timeline.gaps or ['none was read'])}", "caution")
        self.facts.update(Text("\n").join([name, Text() if timeline.gaps is None else gaps]))
        self.table.show(timeline_grid(timeline))
        if not is_same:
            self.table.move_cursor(row=0)
        self._draw()

    def _draw(self) -> None:
        if timeline := self._timeline:
            chosen = timeline.points[self.table.cursor_row] if timeline.points else None
            chart = timeline_chart(
                timeline, self.facts.size.width, chosen, spacing=2 if self.size.height >= TALL else 1
            )
            self.chart.update(Text("\n").join([chart, chart_legend(timeline)]))
