"""A first look at what an import would read."""

from collections.abc import Sequence
from contextlib import closing
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path

from chartsift.engine.errors import ChartsiftError
from chartsift.engine.records import Note
from chartsift.store.readers.fhir_links import Links
from chartsift.store.readers.folders import files_under
from chartsift.store.readers.note_tables import NO_COLUMN, NOTE_FIELDS, layout_of
from chartsift.store.readers.notes import Kind, ReadOptions, identify, links_among, read_file
from chartsift.store.readers.pieces import Piece
from chartsift.store.readers.rows import FoundNote, Rejection
from chartsift.store.readers.tables import Table
from chartsift.store.readers.text_notes import check_names

NOTES_SHOWN = 20
ROWS_READ = 2000
BYTES_LINKED = 20_000_000


@dataclass
class Preview:
    kind: str = ""
    headings: list[str] = field(default_factory=list)
    """Of a table."""
    columns: dict[str, str] = field(default_factory=dict)
    """The heading that each field is read from."""
    rows: list[list[str]] = field(default_factory=list)
    """The table's first cells, under those headings."""
    missing: list[str] = field(default_factory=list)
    """The fields for which no column was found."""
    notes: list[Note] = field(default_factory=list)
    fault: str = ""
    """The first thing that would stop the import, or be rejected."""

    @property
    def is_text_files(self) -> bool:
        return self.kind == Kind.TEXT

    def __str__(self) -> str:
        columns = ", ".join(f"{name} from {self.columns.get(name, NO_COLUMN)}" for name in NOTE_FIELDS)
        return f"Read as: {self.kind}" + (f", with {columns}" if self.headings else "")


def preview(paths: Sequence[Path], reading: ReadOptions) -> Preview:
    """The kind and columns are the first readable file's."""
    files = list(islice(files_under(paths), NOTES_SHOWN))
    with closing(
        links_among([file for file in files if file[0].is_file() and file[0].stat().st_size < BYTES_LINKED])
    ) as links:
        return _preview(files, reading, links)


def _preview(files: list[tuple[Path, Path]], reading: ReadOptions, links: Links) -> Preview:
    seen = Preview()
    for path, within in files:
        try:
            if isinstance(kind := identify(path, reading), Table):
                kind.most_rows = ROWS_READ
            if not seen.notes:
                _describe(seen, kind)
            check_names(reading.names, [within for _, within in files])
            for found in islice(read_file(kind, path, within, reading, links), NOTES_SHOWN - len(seen.notes)):
                if isinstance(found, FoundNote):
                    seen.notes.append(found.note)
                elif isinstance(found, Piece):
                    seen.notes.append(Note(found.patient_id, found.note_id, found.date, found.text))
                elif isinstance(found, Rejection):
                    seen.fault = seen.fault or str(found)
        except ChartsiftError as error:
            seen.fault = seen.fault or str(error)
        if len(seen.notes) == NOTES_SHOWN:
            break
    return seen


def _describe(seen: Preview, kind: Kind | Table) -> None:
    if isinstance(kind, Table):
        seen.kind, seen.headings, seen.columns = layout_of(kind), list(kind.headings.values()), kind.fields
        seen.missing = kind.missing
        first = (row[1] for row in islice(kind, NOTES_SHOWN) if not isinstance(row, Rejection))
        seen.rows = [[cells.get(key, "") for key in kind.headings] for cells in first]
    else:
        seen.kind, seen.headings, seen.columns, seen.rows, seen.missing = kind.value, [], {}, [], []
