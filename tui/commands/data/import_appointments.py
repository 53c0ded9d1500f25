from pathlib import Path

import click

from chartsift.store.project import Project
from chartsift.store.readers.dates import DateOrder
from chartsift.store.workflows.data.import_appointments import import_appointments
from chartsift.tui.commands.options.imports import date_order_option, distinct_ids_option
from chartsift.tui.console import finish_import, project_argument


@click.command()
@project_argument
@click.argument("file", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@date_order_option
@distinct_ids_option
def command(path: Path, file: Path, date_order: DateOrder | None, distinct_ids: bool) -> None:
    """Import appointments: a table with patient_id and date, and status if some are cancelled."""
    with Project(path) as project:
        reports = import_appointments(project, file, date_order=date_order, distinct_ids=distinct_ids)
    finish_import(reports)
