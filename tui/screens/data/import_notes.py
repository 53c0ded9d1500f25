"""Importing notes: a file, a look at how it will be read, and the columns to read it by."""

import asyncio
from functools import partial
from pathlib import Path

from rich.table import Table
from textual import on
from textual.app import ComposeResult
from textual.containers import Grid
from textual.widgets import Input, Select, Static

from chartsift.engine.errors import ChartsiftError
from chartsift.store.readers.dates import DateOrder
from chartsift.store.readers.notes import ReadOptions
from chartsift.store.workflows.data.account import ImportReport
from chartsift.store.workflows.data.import_notes import ImportOptions, import_notes
from chartsift.store.workflows.data.preview import Preview, preview
from chartsift.tui.display import one_line, plain
from chartsift.tui.failures import explain
from chartsift.tui.screens.common.form import choice_field, path_field, text_field, tick_field
from chartsift.tui.screens.data.import_form import DISTINCT_IDS, FILE_HINT, ImportForm
from chartsift.tui.screens.data.indexing import start_indexing

WIDEST = 120
SECONDS_AFTER_TYPING = 0.15
LINES_BESIDES_PREVIEW = 21
LINES_OF_FAULT = 2
COLUMNS_SHOWN = 8
SHORT_COLUMN = 14
CHARACTERS_SHOWN = 200

_FIELDS = {"patient_id": "Patient", "note_id": "Note id", "date": "Date", "text": "Text"}
_NO_COLUMN, _UNCHOSEN = "(none)", "(choose)"
_ORDERS = {"from the column": None, "month first": DateOrder.MONTH_FIRST, "day first": DateOrder.DAY_FIRST}


class ImportNotes(ImportForm):
    TITLE = "Import notes"
    HELP = "CSV, xlsx, Parquet, JSON Lines, FHIR, n2c2 XML, text, or a folder."
    DEFAULT_CSS = """
    ImportNotes {
        .pairs { grid-size: 2; grid-gutter: 0 2; grid-rows: 1; height: auto; }
        #columns, #naming { display: none; }
        #preview { margin-top: 1; }
    }
    """

    def __init__(self) -> None:
        super().__init__()
        self._chosen: dict[str, str] = {}
        self._shown: dict[str, str] = {}
        self._submitted = False

    def fields(self) -> ComposeResult:
        yield path_field("path", "File", hint=FILE_HINT)
        with Grid(id="columns", classes="pairs"):
            yield from (choice_field(field, label, [_UNCHOSEN]) for field, label in _FIELDS.items())
            yield choice_field("order", "Date order", _ORDERS)
        naming = text_field("names", "File names", hint="a pattern, such as {patient_id}_{note_id}")
        naming.id = "naming"
        yield naming
        with Grid(classes="pairs"):
            yield text_field("split", "Split", hint="such as train")
            yield path_field("rejected", "Rejected", hint="list in a new CSV")
        yield tick_field("distinct-ids", DISTINCT_IDS)
        yield tick_field("dry-run", "Dry run: count, and change nothing")
        yield Static(id="preview")

    def on_mount(self) -> None:
        self.query_one(".dialog").styles.width = WIDEST

    def submit(self) -> None:
        self._submitted = True
        dry_run, distinct_ids = self.ticked("dry-run"), self.ticked("distinct-ids")
        options = ImportOptions(
            self._reading, self.text("split"), dry_run, self.optional_path("rejected"), distinct_ids
        )
        workflow = partial(import_notes, paths=[self.path("path")], options=options)
        self.start_import(workflow, self._imported)

    @property
    def _reading(self) -> ReadOptions:
        return ReadOptions(dict(self._chosen), _ORDERS[self.text("order")], self.text("names"))

    def _imported(self, reports: list[ImportReport]) -> None:
        self.show_reports(reports)
        start_indexing(self.app)

    @on(Input.Changed, "#path")
    def _another_file(self) -> None:
        self._chosen.clear()
        self._look_again()

    @on(Select.Changed)
    def _another_column(self, event: Select.Changed) -> None:
        field = event.select.id or ""
        if field in self._shown and (heading := self.text(field)) not in (self._shown[field], _UNCHOSEN):
            self._chosen[field], self._shown[field] = "" if heading == _NO_COLUMN else heading, heading
            self._look_again()
        elif field == "order":
            self._look_again()

    @on(Input.Changed, "#names")
    def _look_again(self) -> None:
        self._submitted = False
        self.run_worker(self._look, group="preview", exclusive=True)  # type: ignore[arg-type]

    async def _look(self) -> None:
        await asyncio.sleep(SECONDS_AFTER_TYPING)
        try:
            seen = await asyncio.to_thread(_preview, self.path("path"), self._reading)
        except ChartsiftError:
            seen = Preview()
        if self.app.is_open(self):
            self._show(seen)

    def _show(self, seen: Preview) -> None:
        self.query_one("#columns").display = bool(seen.headings or self._chosen)
        self.query_one("#naming").display = seen.is_text_files
        for field in _FIELDS if seen.headings else ():
            nothing = _NO_COLUMN if field in self._chosen or (field == "date" and seen.notes) else _UNCHOSEN
            self._shown[field] = seen.columns.get(field, nothing)
            optional = [_NO_COLUMN] if field in ("note_id", "date") else []
            names = dict.fromkeys([self._shown[field], *seen.headings, *optional])
            select = self.query_one(f"#{field}", Select)
            select.set_options((one_line(name), name) for name in names)
            select.value = self._shown[field]
        rows = max(1, self.size.height - LINES_BESIDES_PREVIEW - LINES_OF_FAULT * bool(seen.fault))
        self.query_one("#preview", Static).update(_table(seen, rows) if seen.notes or seen.rows else "")
        if not self._submitted:
            unchosen = ", ".join(_FIELDS[field] for field in seen.missing if seen.rows)
            outcome = plain(f"Choose a column for: {unchosen}") if unchosen else plain(seen.fault, "bad")
            self.query_one("#outcome", Static).update(outcome)


def _preview(path: Path, reading: ReadOptions) -> Preview:
    """A path that is still being typed is no fault."""
    try:
        return preview([path], reading) if path.exists() else Preview()
    except OSError as error:
        return Preview(fault=explain(error))


def _table(seen: Preview, rows: int) -> Table:
    """The notes as they will be stored or, until the columns are known, the file's own rows."""
    notes = [[note.patient_id, note.note_id, str(note.date or "none"), note.text] for note in seen.notes]
    headings, cells = (list(_FIELDS.values()), notes) if notes else (seen.headings[:COLUMNS_SHOWN], seen.rows)
    table = Table(box=None, pad_edge=False, expand=True, header_style="muted")
    table.title, table.title_justify = plain(f"Read as: {seen.kind}" if notes else "The first rows", "bold"), "left"
    longest = max(range(len(headings)), key=lambda column: len(cells[0][column])) if not notes else len(headings) - 1
    for column, heading in enumerate(headings):
        ratio, width = (1, None) if column == longest else (None, SHORT_COLUMN)
        table.add_column(one_line(heading), no_wrap=True, ratio=ratio, max_width=width)
    for row in cells[:rows]:
        table.add_row(*(one_line(cell[:CHARACTERS_SHOWN]) for cell in row[: len(headings)]))
    return table
