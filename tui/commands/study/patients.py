from pathlib import Path

import click

from chartsift.store.corpus.cohorts import EVERYONE, get_cohort
from chartsift.store.project import Project
from chartsift.store.workflows.study.cohorts import patient_table
from chartsift.tui.console import print_grids, project_argument
from chartsift.tui.views.patients import cohorts_grid, columns_grid


@click.command()
@project_argument
@click.option("--cohort", metavar="NAME", default=EVERYONE.name, show_default=True, help="Whose columns to describe.")
def command(path: Path, cohort: str) -> None:
    """List the cohorts, and the patient table's columns with their values."""
    with Project(path) as project:
        chosen, table = get_cohort(project, cohort), patient_table(project)
    print_grids([cohorts_grid(table), columns_grid(table, chosen)])
