"""Exporting."""

from functools import partial

from textual.app import ComposeResult

from chartsift.store.sources import GOLD, list_sources
from chartsift.store.workflows.export import export
from chartsift.tui.screens.form import Form, choice_field, path_field, tick_field


class Export(Form):
    TITLE = VERB = "Export"
    HELP = "The format follows the file's ending: .jsonl or .csv."

    def fields(self) -> ComposeResult:
        yield path_field("path", "File", hint="gold.csv")
        yield choice_field("source", "Source", dict.fromkeys([GOLD, *(s.name for s in list_sources(self.app.project))]))
        yield tick_field("with-text", "Include quotes, reasons and comments")
        yield tick_field("force", "Replace the file if it exists")

    def submit(self) -> None:
        out, source = self.path("path"), self.text("source")
        self.start(
            "Export",
            partial(export, out=out, source=source, with_text=self.ticked("with-text"), force=self.ticked("force")),
        )
