"""Time an import against `sqlite-utils insert --nl` on the same notes: python benchmarks/import_speed.py --shared DIR

With --all it also measures the other large inputs. Each figure is the whole command's, start-up included.
"""

import argparse
import csv
import json
import os
import random
import subprocess
import sys
import tempfile
import textwrap
import time
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

NOTES_A_PATIENT = 5
CLARITY_LINE = 1950
MOST_TIMES_BASELINE = 2
PROGRAMS = {
    "sqlite-utils": [sys.executable, "-m", "sqlite_utils"],
    "chartsift": [sys.executable, "-c", "from chartsift.tui.commands import main; main()"],
}
FIELDS = ("patient_id", "note_id", "date", "text")


class Cost(NamedTuple):
    wall: float
    cpu: float
    megabytes: float

    def __str__(self) -> str:
        return f"{self.wall:6.1f} s wall {self.cpu:6.1f} s CPU {self.megabytes:6.0f} MB at most"


def measure(title: str, program: str, *arguments: object, exits: int = 0) -> Cost:
    start = time.perf_counter()
    command = [*PROGRAMS[program], *map(str, arguments)]
    _, status, usage = os.wait4(subprocess.Popen(command, stderr=subprocess.DEVNULL).pid, 0)
    if os.waitstatus_to_exitcode(status) != exits:
        sys.exit(f"{title} failed")
    megabytes = usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3)
    cost = Cost(time.perf_counter() - start, usage.ru_utime + usage.ru_stime, megabytes)
    print(f"{title:42}{cost}", flush=True)
    return cost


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


def measure_others(texts: list[str], count: int) -> None:
    subprocess.run([*PROGRAMS["chartsift"], "add-questions", "ours.db", "ps"], check=True)
    labels = ((patient, note, "ECOG", 1) for patient, note, *_ in notes(texts, count))
    write_csv("in.csv", ("patient_id", "note_id", "question", "value"), labels)
    measure(f"{count:,} labels", "chartsift", "import-labels", "ours.db", "in.csv")
    measure("Withdrawing one patient", "chartsift", "withdraw", "ours.db", "p0000001", "--yes")

    plain = [text.encode("ascii", "replace").decode() for text in texts]
    rows = ((*row[:3], "Dr Muñoz" if row[1] == str(count - 1) else row[3]) for row in notes(plain, count))
    write_csv("in.csv", FIELDS, rows, "cp1252")
    measure("Windows-1252 CSV, one accent at its end", "chartsift", "import", "csv.db", "in.csv")
    header = "PAT_ID", "NOTE_ID", "NOTE_CSN_ID", "CONTACT_DATE", "LINE", "NOTE_TEXT"
    write_csv("in.csv", header, clarity_rows(texts, count))
    measure("Unsorted Clarity rows", "chartsift", "import", "clarity.db", "in.csv")
    write_csv("in.csv", FIELDS, (("1.23E+11", *row[1:]) for row in notes(["Well."], 10 * count)))
    measure(f"{10 * count:,} rejected rows", "chartsift", "import", "none.db", "in.csv", exits=1)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--shared", type=Path, required=True)
    parser.add_argument("--notes", type=int, default=100_000)
    parser.add_argument("--all", action="store_true")
    options = parser.parse_args()
    pool = sorted((options.shared / "data/pool").glob("*.jsonl"))
    texts = [json.loads(line)["text"] for file in pool for line in file.read_bytes().splitlines()]
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        with Path("notes.jsonl").open("w") as file:
            file.writelines(
                json.dumps(dict(zip(FIELDS, row, strict=True))) + "\n" for row in notes(texts, options.notes)
            )
        print(f"{options.notes:,} notes, {Path('notes.jsonl').stat().st_size / 1e6:.0f} MB of JSON Lines")
        theirs = measure(
            "sqlite-utils insert --nl", "sqlite-utils", "insert", "theirs.db", "notes", "notes.jsonl", "--nl"
        )
        ours = measure("chartsift import", "chartsift", "import", "ours.db", "notes.jsonl")
        print(f"Times the baseline: {ours.wall / theirs.wall:.2f} wall, {ours.cpu / theirs.cpu:.2f} CPU")
        if options.all:
            measure_others(texts, options.notes)
    sys.exit(ours.wall > MOST_TIMES_BASELINE * theirs.wall)
