from pathlib import Path

import click

from chartsift.store.answers.sources import GOLD
from chartsift.store.project import Project
from chartsift.store.review.scope import Scope
from chartsift.store.workflows.results.export import export
from chartsift.store.writers.formats import FORMATS
from chartsift.tui.commands.options.scope import scope_options
from chartsift.tui.console import progress_bar, project_argument, say

_FORMATS = "\n".join(f"{each.name:14}{each.ending:9}{each.about}" for each in FORMATS.values())


@click.command(epilog=f"\b\nFormats:\n{_FORMATS}")
@project_argument
@click.argument("out", type=click.Path(path_type=Path))
@click.option("--source", metavar="NAME", default=GOLD, show_default=True, help="A run, a reviewer or reference.")
@click.option(
    "--format",
    "file_format",
    metavar="F",
    type=click.Choice(list(FORMATS), case_sensitive=False),
    help="[default: the first below with OUT's ending]",
)
@click.option("--with-text", is_flag=True, help="Include text from the notes, reasons and comments.")
@click.option("--force", is_flag=True, help="Replace OUT if it exists.")
@scope_options
def command(
    path: Path, out: Path, source: str, file_format: str | None, with_text: bool, force: bool, scope: Scope
) -> None:
    """Write answers or labels to a file."""
    with Project(path) as project, progress_bar("Exporting") as progress:
        account = export(
            project,
            out,
            source,
            file_format=file_format,
            scope=scope,
            with_text=with_text,
            force=force,
            progress=progress,
        )
    say(account)
