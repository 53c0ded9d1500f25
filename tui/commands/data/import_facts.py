from pathlib import Path

import click

from chartsift.store.readers.dates import DateOrder
from chartsift.store.readers.notes import ReadOptions
from chartsift.store.workflows.data.import_facts import import_facts
from chartsift.store.workflows.data.import_notes import ImportOptions, import_into
from chartsift.tui.commands.options.imports import (
    date_order_option,
    distinct_ids_option,
    dry_run_option,
    rejected_option,
)
from chartsift.tui.console import finish_import, progress_bar, project_argument


@click.command()
@project_argument
@click.argument("paths", metavar="PATH...", nargs=-1, required=True, type=click.Path(exists=True, path_type=Path))
@click.option("--patient-column", "patient_id", metavar="NAME", help="The column of patient ids.")
@click.option("--date-column", "date", metavar="NAME", help="The column of dates.")
@click.option("--name-column", "name", metavar="NAME", help="The column that names the test, drug or diagnosis.")
@click.option("--value-column", "value", metavar="NAME", help="The column of results.")
@date_order_option
@distinct_ids_option
@dry_run_option
@rejected_option
def command(
    path: Path,
    paths: tuple[Path, ...],
    date_order: DateOrder | None,
    distinct_ids: bool,
    dry_run: bool,
    rejected: Path | None,
    **columns: str | None,
) -> None:
    """Import results, drugs, diagnoses, procedures and allergies.

    A table has patient_id, date and name, and may have value, unit, end_date, code and kind. Synthea's, Clarity's and
    OMOP's tables, and FHIR, are known as they are.
    """
    reading = ReadOptions({field: name for field, name in columns.items() if name}, date_order)
    options = ImportOptions(reading, dry_run=dry_run, rejected=rejected, distinct_ids=distinct_ids)
    with progress_bar("Importing") as progress:
        reports = import_into(path, paths, options, progress, import_facts)
    finish_import(reports)
