"""Importing notes."""

from functools import partial

from textual.app import ComposeResult

from chartsift.store.workflows.import_notes import import_notes
from chartsift.store.workflows.import_report import ImportReport
from chartsift.tui.display import plain
from chartsift.tui.screens.form import Form, path_field
from chartsift.tui.screens.message import Message

REJECTIONS_SHOWN = 500


class ImportForm(Form):
    VERB = "Import"

    def show_reports(self, reports: list[ImportReport]) -> None:
        account = "\n".join(map(str, reports))
        if rejected := [row for report in reports for row in report.rejected]:
            rows = "\n".join(map(str, rejected[:REJECTIONS_SHOWN]))
            self.app.push_screen(Message("Some rows were rejected", plain(f"{account}\n", "bold"), plain(rows)))
        else:
            self.app.tell(account)


class ImportNotes(ImportForm):
    TITLE = "Import notes"
    HELP = "JSON Lines or CSV with patient_id, note_id, date and text; n2c2 XML; or a folder of these."

    def fields(self) -> ComposeResult:
        yield path_field("path", "File", hint="notes.csv")

    def submit(self) -> None:
        self.start("Import", partial(import_notes, paths=[self.path("path")]), self.show_reports)
