from pathlib import Path

import click

from chartsift.store.project import Project
from chartsift.store.workflows.import_notes import import_notes
from chartsift.tui.console import finish_import, progress_bar, project_argument


@click.command()
@project_argument
@click.argument("files", metavar="PATH...", nargs=-1, required=True, type=click.Path(exists=True, path_type=Path))
def command(path: Path, files: tuple[Path, ...]) -> None:
    """Import notes, making PROJECT if it is new."""
    with Project(path, create=True) as project, progress_bar("Importing") as progress:
        reports = import_notes(project, files, progress=progress)
    finish_import(reports)
