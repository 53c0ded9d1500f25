from pathlib import Path

import click

from chartsift.store.project import Project
from chartsift.store.workflows.data.readmit import readmit
from chartsift.tui.console import project_argument, say


@click.command()
@project_argument
@click.argument("patient_id", metavar="PATIENT")
def command(path: Path, patient_id: str) -> None:
    """Let a withdrawn patient be imported again."""
    with Project(path) as project:
        say(readmit(project, patient_id))
