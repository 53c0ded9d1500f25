"""A table as CSV: numbers unrounded, and each interval in two columns of its own."""

import csv
import re
from collections.abc import Iterator
from pathlib import Path

from chartsift.store.report.tables import Cell, Table
from chartsift.store.writers.cells import guarded


def write_sheet(out: Path, table: Table[Cell]) -> None:
    ranged = [any(_interval(row[column]) for row in table.rows) for column in range(len(table.columns))]
    headings = (
        heading
        for name, has_range in zip(table.columns, ranged, strict=True)
        for heading in ([name, f"{name} 95% low", f"{name} 95% high"] if has_range else [name])
    )
    with out.open("w", encoding="utf-8-sig", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(map(guarded, headings))
        writer.writerows(
            [each for pair in zip(row, ranged, strict=True) for each in _fields(*pair)] for row in table.rows
        )


def sheet_name(table: Table[Cell]) -> str:
    return "-".join(re.findall(r"[a-z0-9]+", table.title.lower()))[:60] + ".csv"


def _interval(cell: Cell) -> tuple[float, float] | None:
    return cell.figure.interval if cell.figure else None


def _fields(cell: Cell, has_range: bool) -> Iterator[object]:
    yield cell.figure.value if cell.figure else guarded(cell.text)
    if has_range:
        yield from _interval(cell) or (None, None)
