from pathlib import Path

import click

from chartsift.engine.errors import ChartsiftError
from chartsift.store.project import Project
from chartsift.store.workflows.data.withdraw import at_stake, withdraw
from chartsift.tui.console import has_terminal, project_argument, say
from chartsift.tui.display import printable


@click.command()
@project_argument
@click.argument("patient_id", metavar="PATIENT")
@click.option("--yes", is_flag=True, help="Do not ask first.")
def command(path: Path, patient_id: str, yes: bool) -> None:
    """Delete all of a patient's data, for good."""
    with Project(path) as project:
        if not yes:
            warning = f"This deletes patient {patient_id} for good ({at_stake(project, patient_id)})"
            if not has_terminal():
                raise ChartsiftError(f"{warning}. Give --yes to go ahead")
            click.confirm(printable(f"{warning}. Go ahead?"), abort=True, err=True)
        say(withdraw(project, patient_id))
