"""Importing a patient table."""

from functools import partial

from textual.app import ComposeResult

from chartsift.store.readers.dates import DateOrder
from chartsift.store.workflows.data.import_patients import import_patients
from chartsift.tui.screens.common.form import choice_field, path_field, text_field, tick_field
from chartsift.tui.screens.data.import_form import DISTINCT_IDS, FILE_HINT, ImportForm

ORDERS = {"as the file shows": None, "month first": DateOrder.MONTH_FIRST, "day first": DateOrder.DAY_FIRST}
_FIELDS = {"patient_id": "Id column", "diagnosis_date": "Diagnosed", "index_date": "Index date", "birth_date": "Born"}
_FIELDS |= {"death_date": "Died"}


class ImportPatients(ImportForm):
    TITLE = "Import patients"
    HELP = "A table with a row for each patient. Every column is kept. Name one below only if it is not recognised."

    def fields(self) -> ComposeResult:
        yield path_field("path", "File", hint=FILE_HINT)
        for field, label in _FIELDS.items():
            yield text_field(field, label, hint="found by its heading")
        yield text_field("dead-code", "Dead code", hint="if vital status is coded, such as 0")
        yield choice_field("order", "Date order", ORDERS)
        yield path_field("rejected", "Rejected", hint="a new CSV file to list them in")
        yield tick_field("update", "Update values that differ")
        yield tick_field("distinct-ids", DISTINCT_IDS)
        yield tick_field("dry-run", "Dry run: count, and change nothing")

    def submit(self) -> None:
        workflow = partial(
            import_patients,
            path=self.path("path"),
            update=self.ticked("update"),
            date_order=ORDERS[self.text("order")],
            columns={field: self.text(field) for field in _FIELDS if self.text(field)},
            dead_code=self.text("dead-code"),
            distinct_ids=self.ticked("distinct-ids"),
            dry_run=self.ticked("dry-run"),
            rejected=self.optional_path("rejected"),
        )
        self.start_import(workflow, self.show_reports)
