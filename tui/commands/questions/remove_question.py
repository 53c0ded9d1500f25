from pathlib import Path

import click

from chartsift.store.project import Project
from chartsift.store.workflows.questions.remove_question import remove_question
from chartsift.tui.console import project_argument, say


@click.command()
@project_argument
@click.argument("id_", metavar="ID")
def command(path: Path, id_: str) -> None:
    """Stop asking a question. Its labels are kept, and adding it again restores it."""
    with Project(path) as project:
        say(remove_question(project, id_))
