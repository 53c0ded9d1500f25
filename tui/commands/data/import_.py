from pathlib import Path

import click

from chartsift.store.readers.dates import DateOrder
from chartsift.store.readers.note_tables import NO_COLUMN, NOTE_FIELDS
from chartsift.store.readers.notes import ReadOptions
from chartsift.store.workflows.data.import_notes import ImportOptions, import_into
from chartsift.store.workflows.data.preview import preview
from chartsift.tui.commands.options.imports import (
    date_order_option,
    distinct_ids_option,
    dry_run_option,
    rejected_option,
)
from chartsift.tui.console import finish_import, progress_bar, project_argument, say


@click.command()
@project_argument
@click.argument("files", metavar="PATH...", nargs=-1, required=True, type=click.Path(exists=True, path_type=Path))
@click.option("--patient-column", "patient_id", metavar="NAME", help="The column of patient ids.")
@click.option("--note-column", "note_id", metavar="NAME", help="The column of note ids, or none to make them up.")
@click.option("--date-column", "date", metavar="NAME", help="The column of dates, or none.")
@click.option("--text-column", "text", metavar="NAME", help="The column of text.")
@date_order_option
@click.option("--names", metavar="PATTERN", default="", help="How text files are named: '{patient_id}_{note_id}'.")
@click.option("--split", metavar="NAME", help="Put these patients in a split, such as train or test.")
@distinct_ids_option
@dry_run_option
@rejected_option
def command(
    path: Path,
    files: tuple[Path, ...],
    date_order: DateOrder | None,
    names: str,
    split: str | None,
    distinct_ids: bool,
    dry_run: bool,
    rejected: Path | None,
    **columns: str | None,
) -> None:
    """Import notes, making PROJECT if it is new.

    A PATH is CSV or TSV (also gzipped), xlsx, Parquet, JSON Lines, n2c2 XML, FHIR NDJSON, a text file, or a folder of
    these. The columns of OMOP, MIMIC, CEDARS and Epic Clarity need no options.
    """
    chosen = {field: "" if name == NO_COLUMN else name for field in NOTE_FIELDS if (name := columns[field])}
    options = ImportOptions(ReadOptions(chosen, date_order, names), split, dry_run, rejected, distinct_ids)
    with progress_bar("Importing") as progress:
        reports = import_into(path, files, options, progress)
    if dry_run:
        say(preview(files, options.reading))
    finish_import(reports)
