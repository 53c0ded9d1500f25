"""What the import dialogs share: the file picker, and the account at the end."""

from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from textual.widgets import Input, Static

from chartsift.store.workflows.data.account import ImportReport
from chartsift.tui.display import plain
from chartsift.tui.jobs import Workflow
from chartsift.tui.keys import Key
from chartsift.tui.screens.common.form import Form, typed_path
from chartsift.tui.screens.common.message import Message
from chartsift.tui.screens.common.pick_path import pick_path

FILE_HINT = "type a path, or press ctrl+o to browse"
DISTINCT_IDS = "007 and 7 are two patients"


class ImportForm(Form):
    """Its first field is `path`."""

    VERB = "Import"
    BINDINGS = [Key.IMPORT.to("browse", "Import a file or a folder that you pick", "browse")]

    def action_browse(self) -> None:
        field = self.query_one("#path", Input)
        typed = typed_path(field.value)

        def picked(path: Path) -> None:
            with suppress(ValueError):
                path = path.relative_to(Path.cwd())
            field.value = str(path)
            field.cursor_position = len(field.value)
            field.focus()

        folder = Path()
        with suppress(OSError):
            folder = next(filter(Path.is_dir, (typed, *typed.parents)), folder)
        pick_path(self.app, picked, folder)

    def optional_path(self, id_: str) -> Path | None:
        return self.path(id_) if self.text(id_) else None

    def show_reports(self, reports: list[ImportReport]) -> None:
        account = "\n".join(map(str, reports))
        rejected = [row for report in reports for row in report.rejected]
        if not (rejected or reports[0].dry_run):
            self.app.tell(account)
            return
        lines = list(map(str, rejected))
        if more := sum(report.rejected_count for report in reports) - len(rejected):
            lines.append(f"And {more:,} more. Name a file under Rejected, and import again, to list them all.")
        title = "Dry run" if reports[0].dry_run else "Some rows were rejected"
        self.app.push_screen(Message(title, plain(f"{account}\n", "bold"), plain("\n".join(lines))))

    def start_import(self, workflow: Workflow, on_imported: Callable[[list[ImportReport]], None]) -> None:
        if self.ticked("dry-run"):
            self._rehearse(workflow)
        else:
            self.start("Import", workflow, on_imported)

    def _rehearse(self, workflow: Workflow) -> None:
        """A dry run leaves the dialog open, ready for the real one."""

        def done(reports: list[ImportReport]) -> None:
            if self.is_attached:
                self.query_one("#outcome", Static).update("")
            self.show_reports(reports)

        self.app.start_job("Dry run", workflow, on_done=done, on_error=self.fail)
        self.query_one("#outcome", Static).update(plain("Trying it. Nothing will be changed.", "muted"))
