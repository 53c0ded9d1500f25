"""Label files."""

from collections.abc import Iterator
from pathlib import Path

from chartsift.store.readers.rows import Label, Place, Rejection
from chartsift.store.readers.tables import read_table


def read_labels(path: Path) -> Iterator[tuple[Place, Label] | Rejection]:
    for row in read_table(path, ("patient_id", "question", "value")):
        if isinstance(row, Rejection):
            yield row
        else:
            place, cells = row
            yield place, Label(*(cells.get(name, "").strip() for name in Label._fields))
