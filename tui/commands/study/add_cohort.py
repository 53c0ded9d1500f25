from pathlib import Path

import click

from chartsift.store.project import Project
from chartsift.store.workflows.study.cohorts import add_cohort
from chartsift.tui.console import project_argument, say


@click.command()
@project_argument
@click.argument("name")
@click.argument("filters", metavar="FILTER...", nargs=-1, required=True)
@click.option("--force", is_flag=True, help="Replace the filter of a cohort that exists.")
def command(path: Path, name: str, filters: tuple[str, ...], force: bool) -> None:
    """Name the patients who pass every FILTER, such as "stage = IV*" "EF < 40". One may name a question."""
    with Project(path) as project:
        say(add_cohort(project, name, "; ".join(filters), force=force))
