from pathlib import Path

import click

from chartsift.store.project import Project
from chartsift.store.workflows.data.backup import backup
from chartsift.tui.console import progress_bar, project_argument, say


@click.command()
@project_argument
@click.argument("out", type=click.Path(dir_okay=False, path_type=Path))
@click.option("--force", is_flag=True, help="Replace OUT if it exists.")
def command(path: Path, out: Path, force: bool) -> None:
    """Copy a project to one file, even while it is in use."""
    with Project(path) as project, progress_bar("Backing up") as progress:
        account = backup(project, out, force=force, progress=progress)
    say(account)
