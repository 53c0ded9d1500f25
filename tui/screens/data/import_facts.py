"""Importing structured rows."""

from functools import partial

from textual.app import ComposeResult

from chartsift.store.readers.notes import ReadOptions
from chartsift.store.workflows.data.import_facts import import_facts
from chartsift.store.workflows.data.import_notes import ImportOptions
from chartsift.tui.screens.common.form import choice_field, path_field, text_field, tick_field
from chartsift.tui.screens.data.import_form import DISTINCT_IDS, FILE_HINT, ImportForm
from chartsift.tui.screens.data.import_patients import ORDERS

_FIELDS = {"patient_id": "Id column", "date": "Date column", "name": "Name column", "value": "Value column"}


class ImportFacts(ImportForm):
    TITLE = "Import facts"
    HELP = "Results, drugs, diagnoses and the like: tables with patient_id, date and name, or FHIR."

    def fields(self) -> ComposeResult:
        yield path_field("path", "File, folder", hint=FILE_HINT)
        for field, label in _FIELDS.items():
            yield text_field(field, label, hint="found by its heading")
        yield choice_field("order", "Date order", ORDERS)
        yield path_field("rejected", "Rejected", hint="a new CSV file to list them in")
        yield tick_field("distinct-ids", DISTINCT_IDS)
        yield tick_field("dry-run", "Dry run: count, and change nothing")

    def submit(self) -> None:
        columns = {field: self.text(field) for field in _FIELDS if self.text(field)}
        options = ImportOptions(
            ReadOptions(columns, ORDERS[self.text("order")]),
            dry_run=self.ticked("dry-run"),
            rejected=self.optional_path("rejected"),
            distinct_ids=self.ticked("distinct-ids"),
        )
        self.start_import(partial(import_facts, paths=[self.path("path")], options=options), self.show_reports)
