"""Time the large imports that are hardest to stream: python benchmarks/awkward_imports.py --shared DIR"""

import argparse
import csv
import json
import os
import random
import tempfile
import textwrap
from collections.abc import Iterator
from pathlib import Path

from timing import CHARTSIFT, measure, timed

NOTES_A_PATIENT = 5
CLARITY_LINE = 1950
FIELDS = ("patient_id", "note_id", "date", "text")


def notes(texts: list[str], count: int) -> Iterator[tuple[str, str, str, str]]:
    for number in range(count):
        date = f"{2015 + number % 9}-{1 + number % 12:02}-{1 + number % 28:02}"
        yield f"p{number // NOTES_A_PATIENT:07}", str(number), date, texts[number % len(texts)]


def clarity_rows(texts: list[str], count: int) -> Iterator[tuple[object, ...]]:
    """Every note's first line in a random order, then every second line, and so on."""
    lines = {text: textwrap.wrap(text, CLARITY_LINE) for text in texts}
    shuffled = random.Random(1).sample(list(notes(texts, count)), count)
    for line in range(max(map(len, lines.values()))):
        for patient, note, date, text in shuffled:
            if line < len(lines[text]):
                yield patient, note, note, date, line + 1, lines[text][line]


def write_csv(path: str, header: tuple[str, ...], rows: Iterator[tuple[object, ...]], encoding: str = "utf-8") -> None:
    with Path(path).open("w", encoding=encoding, errors="replace", newline="") as file:
        csv.writer(file).writerow(header)
        csv.writer(file).writerows(rows)


def main(texts: list[str], count: int) -> None:
    write_csv("in.csv", FIELDS, notes(texts, count))
    timed(CHARTSIFT, "import", "ours.db", "in.csv")
    timed(CHARTSIFT, "add-questions", "ours.db", "ps")
    labels = ((patient, note, "ECOG", 1) for patient, note, *_ in notes(texts, count))
    write_csv("in.csv", ("patient_id", "note_id", "question", "value"), labels)
    measure(f"{count:,} labels", CHARTSIFT, "import-labels", "ours.db", "in.csv")
    measure("Withdrawing one patient", CHARTSIFT, "withdraw", "ours.db", "p0000001", "--yes")

    plain = [text.encode("ascii", "replace").decode() for text in texts]
    rows = ((*row[:3], "Dr Muñoz" if row[1] == str(count - 1) else row[3]) for row in notes(plain, count))
    write_csv("in.csv", FIELDS, rows, "cp1252")
    measure("Windows-1252 CSV, one accent at its end", CHARTSIFT, "import", "csv.db", "in.csv")
    header = "PAT_ID", "NOTE_ID", "NOTE_CSN_ID", "CONTACT_DATE", "LINE", "NOTE_TEXT"
    write_csv("in.csv", header, clarity_rows(texts, count))
    measure("Unsorted Clarity rows", CHARTSIFT, "import", "clarity.db", "in.csv")
    write_csv("in.csv", FIELDS, (("1.23E+11", *row[1:]) for row in notes(["Well."], 10 * count)))
    measure(f"{10 * count:,} rejected rows", CHARTSIFT, "import", "none.db", "in.csv", exits=1)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--shared", type=Path, required=True)
    parser.add_argument("--notes", type=int, default=100_000)
    options = parser.parse_args()
    pool = sorted((options.shared / "data/pool").glob("*.jsonl"))
    texts = [json.loads(line)["text"] for file in pool for line in file.read_bytes().splitlines()]
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        main(texts, options.notes)
