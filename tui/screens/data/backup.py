"""Backing the project up."""

import datetime
from functools import partial

from textual.app import ComposeResult

from chartsift.store.workflows.data.backup import backup
from chartsift.tui.screens.common.form import Form, path_field, tick_field


class Backup(Form):
    TITLE = VERB = "Back up"
    HELP = "A whole copy of the project, notes included. Others can go on working meanwhile."

    def fields(self) -> ComposeResult:
        project = self.app.project.path
        yield path_field("path", "File", str(project.with_stem(f"{project.stem}-{datetime.date.today()}")))
        yield tick_field("force", "Replace the file if it exists")

    def submit(self) -> None:
        self.start("Backup", partial(backup, out=self.path("path"), force=self.ticked("force")))
