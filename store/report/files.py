"""Writing a report, or one of its tables."""

from collections.abc import Callable
from pathlib import Path

from chartsift.engine.errors import ChartsiftError
from chartsift.store.project import Project
from chartsift.store.report.document import Document
from chartsift.store.report.pages import as_html, as_markdown
from chartsift.store.report.sheets import sheet_name, write_sheet
from chartsift.store.report.tables import Cell, Table
from chartsift.store.writers.whole_file import check_target, whole_file

_PAGES = {".html": as_html, ".htm": as_html, ".md": as_markdown, ".markdown": as_markdown}


def write_report(project: Project, out: Path, compose: Callable[[], Document], *, force: bool) -> str:
    """The format follows `out`'s ending. With none, `out` is a folder, and gets a CSV file for each table."""
    if not out.suffix or out.is_dir():
        return _write_folder(project, out, compose().tables, force)
    if not (render := _PAGES.get(out.suffix.lower())):
        raise ChartsiftError(
            f"A report is a .html or .md file, or a folder for its tables as CSV, and not {out.suffix}"
        )
    with whole_file(project, out, force=force) as scratch:
        scratch.write_text(render(compose()), encoding="utf-8")
    return f"Wrote the report to {out}"


def write_table(project: Project, out: Path, table: Table[Cell], *, force: bool) -> str:
    with whole_file(project, out, force=force) as scratch:
        write_sheet(scratch, table)
    return f"Wrote {table.title} to {out}"


def _write_folder(project: Project, folder: Path, tables: list[Table[Cell]], force: bool) -> str:
    if folder.is_file() or not folder.parent.is_dir():
        raise ChartsiftError(f"{folder} is a file" if folder.is_file() else f"There is no folder {folder.parent}")
    folder.mkdir(mode=0o700, exist_ok=True)
    files = {folder / sheet_name(table): table for table in tables}
    # A table left from an earlier report would pass for part of this one, and may name patients.
    if other := min(set(folder.glob("*.csv")) - files.keys(), default=None):
        raise ChartsiftError(f"{folder} holds {other.name}, which is not in this report. Name a folder of its own")
    for out in files:
        check_target(project, out, force=force)
    for out, table in files.items():
        write_table(project, out, table, force=force)
    return f"Wrote {len(files)} tables to {folder}"
