"""Rows of named cells, from CSV and JSON Lines."""

import codecs
import csv
import io
from collections.abc import Iterator, Sequence
from pathlib import Path

import msgspec

from chartsift.engine.errors import ChartsiftError
from chartsift.store.readers.rows import Place, Rejection
from chartsift.store.readers.text import read_text

Row = tuple[Place, dict[str, str]]
LONGEST_CELL = 100_000_000


def read_table(path: Path, required: Sequence[str]) -> Iterator[Row | Rejection]:
    reader = {".csv": _csv_rows, ".jsonl": _json_rows}.get(path.suffix.lower())
    if not reader:
        raise ChartsiftError(f"{path} is not a .csv or .jsonl file")
    return reader(path, required)


def _json_rows(path: Path, required: Sequence[str]) -> Iterator[Row | Rejection]:
    decode = msgspec.json.Decoder(dict[str, object]).decode
    with path.open("rb") as lines:
        for number, line in enumerate(lines, 1):
            if line.isspace():
                continue
            place = Place(str(path), number)
            try:
                cells = decode(line.removeprefix(codecs.BOM_UTF8))
            except ValueError as error:
                yield Rejection(place, str(error))
                continue
            if missing := [name for name in required if name not in cells]:
                yield Rejection(place, f"no {', '.join(missing)}")
            else:
                yield place, {name: "" if cell is None else str(cell) for name, cell in cells.items()}


def _csv_rows(path: Path, required: Sequence[str]) -> Iterator[Row | Rejection]:
    csv.field_size_limit(LONGEST_CELL)
    rows = csv.reader(io.StringIO(read_text(path), newline=""))
    header = [name.strip().lower() for name in next(rows, [])]
    if missing := [name for name in required if name not in header]:
        raise ChartsiftError(f"{path} has no column {', '.join(missing)}")
    line = rows.line_num + 1
    for cells in rows:
        place, line = Place(str(path), line), rows.line_num + 1
        if len(cells) == len(header):
            yield place, dict(zip(header, cells, strict=True))
        elif cells:
            yield Rejection(place, f"{len(cells)} cells under a header of {len(header)}")
