from pathlib import Path

import click

from chartsift.store.project import Project
from chartsift.store.workflows.add_questions import add_questions
from chartsift.tui.console import project_argument, say


@click.command()
@project_argument
@click.argument("what", metavar="n2c2|ps|FILE")
def command(path: Path, what: str) -> None:
    """Add the 13 n2c2 criteria, performance status, or your own criteria."""
    with Project(path) as project:
        say(add_questions(project, what))
