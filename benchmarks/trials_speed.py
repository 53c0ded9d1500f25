"""Time screening for all trials beside the 13 criteria, a week's new notes, and an import of rows.

    python benchmarks/trials_speed.py --shared DIR [--notes 10000] [--rows 1000000] [--keep FOLDER]

Ratios are of processor time, on one core.
"""

import argparse
import datetime
import json
import random
import shutil
import sys
import tempfile
from pathlib import Path

from timing import CHARTSIFT, SQLITE_UTILS, measure, report, timed

TESTS = (("Creatinine", "mg/dL", 1), ("Hemoglobin", "g/dL", 13), ("ALT", "U/L", 30), ("Sodium", "mmol/L", 140))


def screening(shared: Path, folder: Path, count: int) -> None:
    corpus, project, plain = folder / "notes.jsonl", folder / "trials.db", folder / "criteria.db"
    timed(sys.executable, shared / "tools/make_corpus.py", corpus, count)
    timed(CHARTSIFT, "import", project, corpus)
    shutil.copy(project, plain)
    size = project.stat().st_size
    timed(CHARTSIFT, "add-questions", plain, "n2c2")
    criteria = measure("13 criteria", CHARTSIFT, "run", plain, "--workers", 1)
    notes = list(map(json.loads, corpus.read_text("utf-8").splitlines()))
    today = datetime.date.fromisoformat(max(note["date"] for note in notes))
    timed(CHARTSIFT, "add-questions", project, shared / "data/trials/studies.jsonl")
    screen = CHARTSIFT, "trial", "screen", project, "--all", "--workers", 1, "--as-of"
    first = measure("All trials", *screen, today)
    report("  times the 13 criteria", f"{first.processor / criteria.processor:.1f}")
    report("  times the project's size", f"{project.stat().st_size / size:.2f}")
    today += datetime.timedelta(7)
    new = (
        note | {"note_id": f"new{n}", "date": str(today)}
        for n, note in enumerate(random.Random(1).sample(notes, count // 100))
    )
    corpus.write_text("".join(json.dumps(note) + "\n" for note in new))
    timed(CHARTSIFT, "import", project, corpus)
    report(
        "  of the first screening",
        f"{measure('A week with 1% new notes', *screen, today).processor / first.processor:.2f}",
    )
    today += datetime.timedelta(7)
    report(
        "  of the first screening",
        f"{measure('A week with no new notes', *screen, today).processor / first.processor:.2f}",
    )
    measure("Export for all trials", CHARTSIFT, "trial", "export", project, folder / "out.csv", "--all")


def importing(folder: Path, count: int) -> None:
    table, chance = folder / "rows.csv", random.Random(1)
    with table.open("w") as file:
        file.write("patient_id,date,name,value,unit\n")
        for _ in range(count):
            name, unit, usual = chance.choice(TESTS)
            day = datetime.date(2020, 1, 1) + datetime.timedelta(chance.randrange(1500))
            file.write(f"p{chance.randrange(10_000)},{day},{name},{usual * chance.uniform(0.7, 1.4):.1f},{unit}\n")
    baseline = measure("sqlite-utils insert", *SQLITE_UTILS, "insert", folder / "theirs.db", "rows", table, "--csv")
    ours = measure(f"Import of {count:,} rows", CHARTSIFT, "import-facts", folder / "rows.db", table)
    report("  times the baseline", f"{ours.processor / baseline.processor:.2f}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--shared", type=Path, required=True)
    parser.add_argument("--notes", type=int, default=10_000)
    parser.add_argument("--rows", type=int, default=1_000_000)
    parser.add_argument("--keep", type=Path, help="an empty folder, to look at the projects afterwards")
    given = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        if given.notes:
            screening(given.shared, given.keep or Path(scratch), given.notes)
        if given.rows:
            importing(given.keep or Path(scratch), given.rows)
