"""Notes, from a file of any kind that holds them."""

import datetime
from collections.abc import Iterator
from pathlib import Path

from chartsift.engine.records import Note
from chartsift.store.readers.n2c2 import read_n2c2
from chartsift.store.readers.rows import Label, Place, Rejection
from chartsift.store.readers.tables import read_table


def read_notes(path: Path) -> Iterator[tuple[Place, Note | Label] | Rejection]:
    if path.is_dir():
        for file in sorted(path.iterdir()):
            if file.suffix.lower() in (".csv", ".jsonl", ".xml"):
                yield from read_notes(file)
    elif path.suffix.lower() == ".xml":
        yield from read_n2c2(path)
    else:
        for row in read_table(path, ("patient_id", "note_id", "text")):
            yield row if isinstance(row, Rejection) else _note(*row)


def _note(place: Place, cells: dict[str, str]) -> tuple[Place, Note] | Rejection:
    for name in ("patient_id", "note_id", "text"):
        if not cells[name].strip():
            return Rejection(place, f"{name} is empty")
    written = cells.get("date", "").strip()
    try:
        date = datetime.datetime.fromisoformat(written).date() if written else None
    except ValueError:
        return Rejection(place, f"the date {written[:30]!r} is not YYYY-MM-DD")
    return place, Note(cells["patient_id"].strip(), cells["note_id"].strip(), date, cells["text"])
