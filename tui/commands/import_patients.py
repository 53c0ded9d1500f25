from pathlib import Path

import click

from chartsift.store.project import Project
from chartsift.store.workflows.import_patients import import_patients
from chartsift.tui.console import finish_import, progress_bar, project_argument


@click.command()
@project_argument
@click.argument("file", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.option("--update", is_flag=True, help="Let the file change values that the project already has.")
def command(path: Path, file: Path, update: bool) -> None:
    """Import a registry file: patient id, diagnosis date, index date and any other columns."""
    with Project(path) as project, progress_bar("Importing") as progress:
        reports = import_patients(project, file, update=update, progress=progress)
    finish_import(reports)
