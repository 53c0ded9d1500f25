"""Patient tables with known answers."""

import csv
import datetime
import json
from pathlib import Path

from studies import note, write_jsonl

DIAGNOSED = datetime.date(2020, 1, 1)

# The published study's Table 3: patients with and without a score, by race.
PUBLISHED = {"White": (161, 25), "Black": (264, 51), "Hispanic": (164, 25), "Asian/Other": (54, 13)}


def day(number):
    return str(DIAGNOSED + datetime.timedelta(number))


def write_csv(path, rows):
    with Path(path).open("w", newline="", encoding="utf-8") as file:
        writer = csv.DictWriter(file, list(rows[0]))
        writer.writeheader()
        writer.writerows(rows)


def build(cli, patients):
    """study.db, from pairs of a patient's cells and whether a score was documented."""
    texts = {True: "ECOG 1.", False: "Feels well."}
    write_jsonl("notes.jsonl", [note(f"p{n}", 1, day(5), texts[scored]) for n, (_, scored) in enumerate(patients)])
    rows = [{"patient_id": f"p{n}", "diagnosis_date": day(0), **cells} for n, (cells, _) in enumerate(patients)]
    write_csv("registry.csv", rows)
    cli("import", "study.db", "notes.jsonl")
    cli("import-patients", "study.db", "registry.csv")


def from_counts(counts, column="race"):
    return [
        ({column: level}, scored)
        for level, sides in counts.items()
        for scored, count in zip((True, False), sides, strict=True)
        for _ in range(count)
    ]


def figures(cli, *options):
    return json.loads(cli("study", "study.db", "--json", *options).stdout)


UNMARKED = (
    "ECOG performance status:\n[ ] 0 - Fully active\n[ ] 1 - Restricted in strenuous activity\n"
    "[ ] 2 - Ambulatory, unable to work\n[ ] 3 - Limited self-care\n[ ] 4 - Completely disabled"
)
CLINIC_NOTES = [
    note("first", 1, day(0), "ECOG 0."),
    note("first", 2, day(40), "KPS 60%."),
    note("first", 3, day(200), "ECOG 3."),
    note("last", 1, day(60), "ECOG 2."),
    note("late", 1, day(61), "ECOG 1."),
    note("early", 1, day(-1), "ECOG 1."),
    note("early", 2, day(9), "Performance status not assessed today."),
    note("scale", 1, day(9), UNMARKED),
    note("undated", 1, None, "ECOG 1."),
    note("recent", 1, day(195), "Feels well."),
    note("stage2", 1, day(3), "ECOG 0."),
    note("unstaged", 1, day(3), "Feels well."),
    note("nodate", 1, day(3), "Feels well."),
]
CLINIC_REGISTRY = f"""patient_id,diagnosis_date,index_date,stage
first,{day(0)},,IV
last,{day(0)},{day(10)},IVA
late,{day(0)},,IV
early,{day(0)},,IV
scale,{day(0)},,IV
undated,{day(0)},,IV
recent,{day(190)},,IV
absent,{day(0)},,IV
stage2,{day(0)},,II
unstaged,{day(0)},,
nodate,,,IV
"""


def build_clinic(cli, *, run=True):
    """A patient at each edge of the measure. Two of the eight in the cohort have a score in time."""
    write_jsonl("notes.jsonl", CLINIC_NOTES)
    Path("registry.csv").write_text(CLINIC_REGISTRY)
    cli("import", "study.db", "notes.jsonl")
    cli("import-patients", "study.db", "registry.csv")
    cli("add-cohort", "study.db", "advanced", "stage = IV*")
    if run:
        cli("add-questions", "study.db", "ps")
        cli("run", "study.db", "--name", "pilot")
    return Path("study.db").resolve()
