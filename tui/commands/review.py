from pathlib import Path

import click

from chartsift.engine.errors import ChartsiftError
from chartsift.store.project import Project
from chartsift.store.workflows.review import Review, ReviewRequest
from chartsift.tui.app import Chartsift
from chartsift.tui.console import has_terminal, project_argument


@click.command()
@project_argument
@click.option("--reviewer", metavar="NAME", help="Who is labelling.  [default: your login name]")
@click.option("--question", metavar="ID", help="The question to start on.  [default: the first]")
@click.option("--blind", is_flag=True, help="Hide predictions and everyone else's labels.")
def command(path: Path, reviewer: str | None, question: str | None, blind: bool) -> None:
    """Open the app at the first case."""
    request = ReviewRequest(question)
    app = Chartsift(path, reviewer=reviewer, blind=blind, review=request)
    # A wrong name is reported here, in one line, before the app takes the screen.
    with Project(path) as project:
        Review(project, app.reviewer, request)
    if not has_terminal():
        raise ChartsiftError("Review needs a terminal. Without one, import-labels adds labels from a file")
    app.run()
