import json
from pathlib import Path

import click

from chartsift.store.project import Project
from chartsift.store.workflows.study.phrases import find_phrases
from chartsift.tui.commands.options.study import cohort_option, plan_with
from chartsift.tui.console import json_option, print_grids, progress_bar, project_argument
from chartsift.tui.views.phrases import phrases_grid


@click.command()
@project_argument
@cohort_option
@json_option
def command(path: Path, cohort: str | None, as_json: bool) -> None:
    """Show how the notes write performance status, and where no score was read."""
    with Project(path) as project, progress_bar("Reading") as progress:
        phrases = find_phrases(project, plan_with(project, cohort=cohort), progress=progress)
    if as_json:
        click.echo(json.dumps(phrases.as_json(), indent=2))
    else:
        print_grids([phrases_grid(phrases)])
