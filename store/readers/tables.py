"""Rows of named cells, from CSV, Excel, Parquet or JSON: the one way that a table is read."""

import re
from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache
from itertools import islice
from pathlib import Path
from typing import Protocol

from chartsift.engine.errors import ChartsiftError
from chartsift.store.readers.broken_rows import NEEDS_QUOTES
from chartsift.store.readers.columns import Columns, Spellings
from chartsift.store.readers.delimited import Delimited
from chartsift.store.readers.json_values import JSON_ENDINGS, JsonRows
from chartsift.store.readers.rows import Header, RawRow, Rejection, Row, Skipped
from chartsift.store.readers.text import TextFile, open_bytes

VERBATIM = "text"
"""The one field that keeps the spaces around it."""

_NULLS = frozenset({"NULL", "null", "Null", "(null)", "\\N"})
_RULE = re.compile(r"-{3,}|={3,}|")
_OTHER_KINDS = {
    b"\xd0\xcf\x11\xe0": "an old or password-protected Office file. Save it as .xlsx, with no password",
    b"%PDF": "a PDF. Export its text",
    b"SQLite format 3": "a database or a project, not a table. Export a table from it",
    b"\x89PNG": "an image",
    b"\xff\xd8\xff": "an image",
    b"BZh9": "packed with bzip2. Unpack it, or use gzip",
    b"\xfd7zXZ": "packed with xz. Unpack it, or use gzip",
    b"\x28\xb5\x2f\xfd": "packed with zstd. Unpack it, or use gzip",
}


class _Source(Protocol):
    @property
    def header(self) -> Header: ...

    def __iter__(self) -> Iterator[RawRow | Rejection]: ...


class Table:
    """Each pass over it streams the file again.

    A row's cells are keyed by field, or else by heading in plain form. They are trimmed, and `NULL` is empty.
    """

    def __init__(self, path: Path, columns: Columns) -> None:
        self.path, self.columns = path, columns
        self._source = _source(path, columns)
        self._layout = lru_cache(maxsize=64)(self._lay_out)
        header = self._source.header
        self.keys = columns.keys(header, str(path))
        self.headings = {key: heading for key, heading in zip(self.keys, header, strict=True) if heading}
        """Each key, with its heading as the file spells it."""
        self.fields = {field: header[position] for field, position in columns.find(header).items()}
        self.missing = columns.missing(header)
        self.hidden_sheets: list[Skipped] = getattr(self._source, "hidden_sheets", [])
        self.most_rows: int | None = None
        """For a preview, which must not wait for a large file's end."""

    def check(self, advice: str = "") -> None:
        """Refuse a file that lacks a required column."""
        if not self.headings:
            raise ChartsiftError(f"{self.path} holds no table")
        if self.missing:
            raise ChartsiftError(self.columns.complaint(self._source.header, self.path, advice))

    def __iter__(self) -> Iterator[Row | Rejection]:
        for raw in islice(self._source, self.most_rows):
            if isinstance(raw, Rejection):
                yield raw
                continue
            place, header, written = raw
            keys, named, missing = self._layout(header)
            cells = ["" if (trimmed := cell.strip()) in _NULLS else trimmed for cell in written]
            if all(map(_RULE.fullmatch, cells)) or tuple(cells) == header:
                continue
            if missing and not self.missing:
                yield Rejection(place, f"no {missing}")
            elif len(cells) < named or any(cells[len(keys) :]):
                yield Rejection(place, f"{len(cells)} cells under a header of {named}. {NEEDS_QUOTES}", tuple(cells))
            else:
                row = dict(zip(keys, cells + [""] * (len(keys) - len(cells)), strict=False))
                if row.get(VERBATIM):
                    row[VERBATIM] = written[keys.index(VERBATIM)]
                yield place, row

    def column(self, key: str) -> Iterator[str]:
        return (row[1].get(key, "") for row in self if not isinstance(row, Rejection))

    def _lay_out(self, header: Header) -> tuple[list[str], int, str]:
        """The keys, how many cells a row must have, and the required fields that it lacks."""
        named = max((position for position, heading in enumerate(header, 1) if heading), default=0)
        return self.columns.keys(header[:named], str(self.path)), named, ", ".join(self.columns.missing(header))


def read_table(
    path: Path, required: Sequence[str], spellings: Spellings | None = None, chosen: Mapping[str, str] | None = None
) -> Table:
    table = Table(path, Columns(required, spellings, chosen))
    table.check()
    return table


def ending_of(path: Path) -> str:
    """In lower case, and without `.gz`."""
    return Path(path.name.lower().removesuffix(".gz")).suffix


def stem_of(path: Path) -> str:
    return Path(path.stem).stem if path.suffix.lower() == ".gz" else path.stem


def _source(path: Path, columns: Columns) -> _Source:
    """By content, since a file's name often belies it."""
    with open_bytes(path) as file:
        start = file.read(16)
    if start.startswith(b"PK\x03\x04"):
        from chartsift.store.readers.workbook import Workbook

        return Workbook(path, columns)
    if start.startswith(b"PAR1"):
        from chartsift.store.readers.parquet import Parquet

        return Parquet(path)
    for signature, kind in _OTHER_KINDS.items():
        if start.startswith(signature):
            raise ChartsiftError(f"{path} is {kind}")
    text = TextFile(path)
    is_json = ending_of(path) in JSON_ENDINGS or start.startswith((b'{"', b"[{"))
    return JsonRows(text) if is_json else Delimited(text, columns)
