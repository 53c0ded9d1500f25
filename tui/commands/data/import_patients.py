from pathlib import Path

import click

from chartsift.store.project import Project
from chartsift.store.readers.dates import DateOrder
from chartsift.store.workflows.data.import_patients import import_patients
from chartsift.tui.commands.options.imports import (
    date_order_option,
    distinct_ids_option,
    dry_run_option,
    rejected_option,
)
from chartsift.tui.console import finish_import, progress_bar, project_argument


@click.command()
@project_argument
@click.argument("file", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.option("--patient-column", "patient_id", metavar="NAME", help="The column of patient ids.")
@click.option("--diagnosis-column", "diagnosis_date", metavar="NAME", help="The column of diagnosis dates.")
@click.option("--index-column", "index_date", metavar="NAME", help="The column of index dates.")
@click.option("--birth-column", "birth_date", metavar="NAME", help="The column of birth dates.")
@click.option("--death-column", "death_date", metavar="NAME", help="The column of death dates.")
@click.option("--dead-code", metavar="CODE", default="", help="What means dead, if vital status is coded: 0 or 1.")
@date_order_option
@click.option("--update", is_flag=True, help="Let the file change values that the project already has.")
@distinct_ids_option
@dry_run_option
@rejected_option
def command(
    path: Path,
    file: Path,
    date_order: DateOrder | None,
    update: bool,
    dead_code: str,
    distinct_ids: bool,
    dry_run: bool,
    rejected: Path | None,
    **columns: str | None,
) -> None:
    """Import a registry file, with a row for each patient.

    Its patient id, diagnosis date, index date, birth date, death, sex and split are found by their headings. Every
    other column is kept, for cohorts and for the study.
    """
    with Project(path) as project, progress_bar("Importing") as progress:
        reports = import_patients(
            project,
            file,
            update=update,
            date_order=date_order,
            columns={field: name for field, name in columns.items() if name},
            dead_code=dead_code,
            distinct_ids=distinct_ids,
            dry_run=dry_run,
            rejected=rejected,
            progress=progress,
        )
    finish_import(reports)
