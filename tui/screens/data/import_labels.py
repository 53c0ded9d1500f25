"""Importing labels."""

from functools import partial

from textual.app import ComposeResult

from chartsift.store.review.reviewers import check_reviewer
from chartsift.store.workflows.data.import_labels import import_labels
from chartsift.tui.screens.common.form import path_field, text_field, tick_field
from chartsift.tui.screens.data.import_form import FILE_HINT, ImportForm


class ImportLabels(ImportForm):
    TITLE = "Import labels"
    HELP = (
        "A table with patient_id, note_id, question and value, or with a column for each question; Label Studio's"
        " JSON; or n2c2 XML."
    )

    def fields(self) -> ComposeResult:
        yield path_field("path", "File", hint=FILE_HINT)
        yield text_field("reviewer", "Reviewer", hint="empty for reference labels")
        yield text_field("annotator", "Annotator", hint="whose to take, if the file has several")
        yield path_field("rejected", "Rejected", hint="a new CSV file to list them in")
        yield tick_field("dry-run", "Dry run: count, and change nothing")
        yield tick_field("new-reviewer", "New reviewer, though the name is like another's")

    def submit(self) -> None:
        check_reviewer(self.app.project, self.text("reviewer"), is_new=self.ticked("new-reviewer"))
        workflow = partial(
            import_labels,
            path=self.path("path"),
            reviewer=self.text("reviewer") or None,
            annotator=self.text("annotator") or None,
            dry_run=self.ticked("dry-run"),
            rejected=self.optional_path("rejected"),
        )
        self.start_import(workflow, self.show_reports)
