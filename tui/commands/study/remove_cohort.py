from pathlib import Path

import click

from chartsift.store.project import Project
from chartsift.store.workflows.study.cohorts import remove_cohort
from chartsift.tui.console import project_argument, say


@click.command()
@project_argument
@click.argument("name")
def command(path: Path, name: str) -> None:
    """Remove a cohort. Its patients are kept."""
    with Project(path) as project:
        say(remove_cohort(project, name))
