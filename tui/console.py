"""What commands share: results on stdout, messages and progress on stderr."""

import sys
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from chartsift.engine.errors import ChartsiftError
from chartsift.store.corpus.withdrawal import needs_scrubbing
from chartsift.store.project import Project
from chartsift.store.workflows.progress import Listener, Progress
from chartsift.tui.display import plain, printable

if TYPE_CHECKING:
    from chartsift.store.report.tables import Table
    from chartsift.store.workflows.data.account import ImportReport

SECONDS_BETWEEN_LOG_LINES = 10
SECONDS_FOR_A_WITHDRAWAL = 1
REJECTIONS_SHOWN = 50


def _finish_any_withdrawal(context: click.Context, _: click.Parameter, path: Path) -> Path:
    # The command reports a file that cannot be opened. `withdraw` finishes one itself.
    with suppress(ChartsiftError), Project(path) as project:
        if needs_scrubbing(project) and context.command.name != "withdraw":
            from chartsift.store.workflows.data.withdraw import finish_withdrawal

            project.wait_at_most(SECONDS_FOR_A_WITHDRAWAL)
            try:
                say(finish_withdrawal(project))
            except ChartsiftError as error:
                say(error)
    return path


project_argument = click.argument(
    "path", metavar="PROJECT", type=click.Path(dir_okay=False, path_type=Path), callback=_finish_any_withdrawal
)
json_option = click.option("--json", "as_json", is_flag=True, help="Print the figures as JSON.")


def say(message: object) -> None:
    click.echo(printable(str(message)), err=True)


def has_terminal() -> bool:
    return sys.stdin.isatty() and sys.stdout.isatty()


def print_grids(grids: Iterable["Table[Any]"]) -> None:
    from rich.console import Console

    from chartsift.tui.theme import TERMINAL_STYLES
    from chartsift.tui.views.grid import renderable

    # Wider than any table: a figure is never cut to fit.
    console = Console(theme=TERMINAL_STYLES, width=400)
    for grid in grids:
        console.print(
            plain(grid.title, "heading"), renderable(grid), plain(f"{grid.caption}\n" if grid.caption else ""), sep=""
        )


@contextmanager
def progress_bar(title: str) -> Iterator[Listener]:
    """A bar on a terminal, and an occasional line in a log."""
    if not sys.stderr.isatty():
        last_line = time.monotonic()

        def log(progress: Progress) -> None:
            nonlocal last_line
            if time.monotonic() - last_line > SECONDS_BETWEEN_LOG_LINES:
                last_line = time.monotonic()
                say(f"{title}: {progress.done:,}{f' of {progress.total:,}' if progress.total else ''} {progress.unit}")

        yield log
        return

    from rich import progress as bars
    from rich.console import Console

    count = bars.TextColumn("{task.completed:,} {task.fields[unit]}")
    with bars.Progress(
        *bars.Progress.get_default_columns(), count, console=Console(stderr=True), transient=True
    ) as bar:
        task = bar.add_task(title, total=None, unit="")
        yield lambda progress: bar.update(task, completed=progress.done, total=progress.total, unit=progress.unit)


def finish_import(reports: list["ImportReport"]) -> None:
    rejected = [row for report in reports for row in report.rejected]
    for row in rejected[:REJECTIONS_SHOWN]:
        say(row)
    if (total := sum(report.rejected_count for report in reports)) > REJECTIONS_SHOWN:
        say(f"The first {REJECTIONS_SHOWN} of {total:,} rejected rows are shown. --rejected FILE lists them all")
    for report in reports:
        say(report)
    if rejected:
        sys.exit(1)
