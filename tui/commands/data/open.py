from pathlib import Path

import click

from chartsift.engine.errors import ChartsiftError
from chartsift.store.project import Project
from chartsift.store.review.reviewers import check_reviewer
from chartsift.tui.commands.data import status
from chartsift.tui.commands.options.reviewer import new_reviewer_option, reviewer_option
from chartsift.tui.console import has_terminal


@click.command()
@click.argument("path", metavar="[PROJECT]", required=False, type=click.Path(dir_okay=False, path_type=Path))
@reviewer_option
@new_reviewer_option
def command(path: Path | None, reviewer: str | None, new_reviewer: bool) -> None:
    """Open the app. With no terminal, print the project's status."""
    if has_terminal():
        from chartsift.tui.app import Chartsift

        if path:
            if not path.exists():
                click.confirm(f"There is no project at {path}. Create it?", default=True, abort=True, err=True)
            with Project(path, create=True) as project:
                check_reviewer(project, reviewer, is_new=new_reviewer)
        Chartsift(path, reviewer=reviewer).launch()
    elif path:
        click.get_current_context().invoke(status.command, path=path)
    else:
        raise ChartsiftError("The app needs a terminal. `chartsift --help` lists the commands that do not")
