from pathlib import Path

import click

from chartsift.store.project import Project
from chartsift.store.workflows.results.dataset import write_dataset
from chartsift.tui.commands.options.study import run_option
from chartsift.tui.console import progress_bar, project_argument, say


@click.command()
@project_argument
@click.argument("out", type=click.Path(path_type=Path))
@click.option("--cohort", metavar="NAME", help="Only this cohort's patients.")
@run_option
@click.option("--force", is_flag=True, help="Replace OUT and its codebook if they exist.")
def command(path: Path, out: Path, cohort: str | None, run: str | None, force: bool) -> None:
    """Write a row for each patient, as .csv or .xlsx, and a codebook beside it."""
    with Project(path) as project, progress_bar("Writing") as progress:
        account = write_dataset(project, out, cohort=cohort, run=run, force=force, progress=progress)
    say(account)
