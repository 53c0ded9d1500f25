"""A study of variables, small enough to check by hand."""

import csv
from pathlib import Path

from studies import note, write_jsonl

NOTES = [
    note("p1", 1, "2020-01-10", "Heart failure. EF 25%. Ex-smoker. Pain: 6/10. On warfarin. Stroke in March 2015."),
    note("p1", 2, "2020-06-10", "Repeat echo: EF 35%. Pain: 2/10. Stopped warfarin. Takes Eliquis."),
    note("p1", 3, "2020-07-10", "Phone call."),
    note("p2", 1, "2020-02-01", "No heart failure. LVEF 55-60%. Never smoker. Had a stroke on 1/5/2020."),
    note("p3", 1, "2020-03-01", "Heart failure. Smokes daily. Had a stroke long ago."),
]
QUESTIONS = """
[[criterion]]
id = "HF"
question = "Heart failure"

[[variable]]
id = "EF"
question = "Ejection fraction"
instructions = "Use the [b]echo report."

[[variable]]
id = "SMOKING"
question = "Smoking status"

[[variable]]
id = "STROKE"
question = "Date of stroke"

[[variable]]
id = "DRUGS"
question = "Current anticoagulants"

[[variable]]
id = "PAIN"
question = "Pain score in this note"
"""


def abstracted(cli):
    """Makes study.db, with a run named rules."""
    write_jsonl("notes.jsonl", NOTES)
    Path("questions.toml").write_text(QUESTIONS)
    cli("import", "study.db", "notes.jsonl")
    cli("add-questions", "study.db", "questions.toml")
    cli("run", "study.db", "--workers", 1)
    return Path("study.db").resolve()


def label(cli, rows, *options, exits=0):
    Path("labels.csv").write_text(f"patient_id,note_id,question,value\n{rows}\n")
    return cli("import-labels", "study.db", "labels.csv", *options, exits=exits)


def ask(cli, exits=0, **fields):
    Path("more.toml").write_text("[[variable]]\n" + "".join(f"{name} = {value!r}\n" for name, value in fields.items()))
    return cli("add-questions", "study.db", "more.toml", exits=exits).stderr


def read_csv(path):
    with Path(path).open(encoding="utf-8-sig", newline="") as file:
        return {next(iter(row.values())): row for row in csv.DictReader(file)}


def dataset(cli, *options):
    cli("dataset", "study.db", "data.csv", "--force", *options)
    return read_csv("data.csv")


def column(rows, name):
    return [row[name] for row in rows.values()]
