"""A study small enough to check by hand, and ways to read what a command wrote."""

import datetime
import json
import re
from pathlib import Path

from chartsift.engine.records import Chart, Note


def note(patient_id, number, date, text):
    return {"patient_id": patient_id, "note_id": f"{patient_id}-{number}", "date": date, "text": text}


NOTES = [
    note("p1", 1, "2019-06-11", "Admitted with NSTEMI. Father had a myocardial infarction.\nECOG 1."),
    note("p1", 2, "2019-08-02", "Feels well. Creatinine 1.6."),
    note("p2", 1, "2019-03-01", "No myocardial infarction. Karnofsky 60."),
    note("p3", 1, "2019-03-01", "Myocardial infarction in 2009. ECOG 0."),
    note("p4", 1, "2019-03-01", "Sprained ankle."),
]
# The rules differ from these on p3's infarction and on p3's ECOG.
LABELS = """patient_id,note_id,question,value
p1,,MI-6MOS,met
p2,,MI-6MOS,not met
p3,,MI-6MOS,met
p1,p1-1,ECOG,1
p1,p1-2,ECOG,not reported
p2,p2-1,ECOG,2
p3,p3-1,ECOG,1
"""


def write_jsonl(path, rows):
    Path(path).write_text("".join(json.dumps(row) + "\n" for row in rows))


def read_jsonl(path):
    return [json.loads(line) for line in Path(path).read_bytes().splitlines()]


def exported(cli, source="gold", *options, project="study.db"):
    """A source's answers, by question and subject."""
    cli("export", project, "exported.jsonl", "--source", source, "--force", *options)
    return {(row["question"], row["note_id"] or row["patient_id"]): row for row in read_jsonl("exported.jsonl")}


def chart(*notes):
    """From (date, text) pairs, oldest first."""
    dated = ((date and datetime.date.fromisoformat(date), text) for date, text in notes)
    return Chart("p", tuple(Note("p", f"n{number}", date, text) for number, (date, text) in enumerate(dated, 1)))


def chart_of(text):
    """Notes are divided by `||`. Each may open with its date, and is otherwise of 2020-08-31."""
    notes = (re.fullmatch(r"(\d{4}-\d\d-\d\d)? ?(.*)", note.strip(), re.DOTALL) for note in text.split("||"))
    return chart(*((note[1] or "2020-08-31", note[2]) for note in notes))


def cases_in(name):
    """(question, value, chart) from a file that has each question, and under it values and charts."""
    cases, question = [], None
    for line in (Path(__file__).parents[1] / name).read_text("utf-8").splitlines():
        if line.startswith(" "):
            cases.append((question, line[2:10].strip(), line[11:].replace("\\n", "\n").replace("\\t", "\t")))
        else:
            question = line
    return cases
