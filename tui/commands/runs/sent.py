from pathlib import Path

import click

from chartsift.store.models.usage import list_patients_sent, list_transfers
from chartsift.store.project import Project
from chartsift.tui.console import print_grids, project_argument
from chartsift.tui.views.sent import patients_sent_grid, transfers_grid


@click.command()
@project_argument
@click.option("--patients", is_flag=True, help="List each patient whose text was sent.")
def command(path: Path, patients: bool) -> None:
    """Show what was sent to models: where, when and how much."""
    with Project(path) as project:
        grid = patients_sent_grid(list_patients_sent(project)) if patients else transfers_grid(list_transfers(project))
    print_grids([grid])
