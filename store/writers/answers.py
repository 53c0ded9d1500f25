"""Answers as JSON Lines and CSV."""

import csv
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

import msgspec

Record = dict[str, Any]
Writer = Callable[[Path, Iterable[Record]], None]


def as_text(cell: object) -> object:
    """A spreadsheet would run a cell that starts like a formula."""
    return f"'{cell}" if isinstance(cell, str) and cell.lstrip().startswith(("=", "+", "-", "@")) else cell


def write_jsonl(out: Path, records: Iterable[Record]) -> None:
    with out.open("wb") as file:
        file.writelines(msgspec.json.encode(record) + b"\n" for record in records)


def write_csv(out: Path, records: Iterable[Record]) -> None:
    with out.open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file)
        for number, record in enumerate(records):
            cited = (span for span in record["evidence"] if span["cited"])
            spans = (span.get("quote") or f"{span['note_id']}:{span['start']}-{span['end']}" for span in cited)
            if not number:
                writer.writerow(record)
            writer.writerow(map(as_text, (record | {"evidence": "\n".join(spans)}).values()))


WRITERS: dict[str, Writer] = {"jsonl": write_jsonl, "csv": write_csv}
