from pathlib import Path

import click

from chartsift.store.project import Project
from chartsift.store.workflows.import_labels import import_labels
from chartsift.tui.console import finish_import, progress_bar, project_argument


@click.command()
@project_argument
@click.argument("file", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.option("--reviewer", metavar="NAME", help="Whose labels these are.  [default: the reference]")
def command(path: Path, file: Path, reviewer: str | None) -> None:
    """Import labels."""
    with Project(path) as project, progress_bar("Importing") as progress:
        reports = import_labels(project, file, reviewer, progress=progress)
    finish_import(reports)
