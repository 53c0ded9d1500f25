from pathlib import Path

import click

from chartsift.store.project import Project
from chartsift.store.sources import GOLD
from chartsift.store.workflows.export import export
from chartsift.store.writers.answers import WRITERS
from chartsift.tui.console import progress_bar, project_argument, say


@click.command()
@project_argument
@click.argument("out", type=click.Path(path_type=Path))
@click.option("--source", metavar="NAME", default=GOLD, show_default=True, help="A run, a reviewer or reference.")
@click.option("--format", "file_format", type=click.Choice(list(WRITERS)), help="[default: from OUT's ending]")
@click.option("--with-text", is_flag=True, help="Include quotes from the notes, reasons and comments.")
@click.option("--force", is_flag=True, help="Replace OUT if it exists.")
def command(path: Path, out: Path, source: str, file_format: str | None, with_text: bool, force: bool) -> None:
    """Write answers or labels to a file."""
    with Project(path) as project, progress_bar("Exporting") as progress:
        account = export(
            project, out, source, file_format=file_format, with_text=with_text, force=force, progress=progress
        )
    say(account)
