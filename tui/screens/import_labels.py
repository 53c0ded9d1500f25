"""Importing labels."""

from functools import partial

from textual.app import ComposeResult

from chartsift.store.workflows.import_labels import import_labels
from chartsift.tui.screens.form import path_field, text_field
from chartsift.tui.screens.import_notes import ImportForm


class ImportLabels(ImportForm):
    TITLE = "Import labels"
    HELP = "CSV or JSON Lines with patient_id, note_id, question and value."

    def fields(self) -> ComposeResult:
        yield path_field("path", "File", hint="labels.csv")
        yield text_field("reviewer", "Reviewer", hint="empty for reference labels")

    def submit(self) -> None:
        workflow = partial(import_labels, path=self.path("path"), reviewer=self.text("reviewer") or None)
        self.start("Import", workflow, self.show_reports)
