"""The notes of `studies`, in each form that a hospital might export them."""

import base64
import csv
import datetime
import gzip
import html
import io
import json
import sqlite3
from contextlib import closing
from pathlib import Path

from studies import NOTES, write_jsonl

FIELDS = ["patient_id", "note_id", "date", "text"]
ROWS = [[note[field] for field in FIELDS] for note in NOTES]
CLARITY = ["PAT_ID", "NOTE_ID", "NOTE_CSN_ID", "CONTACT_DATE", "LINE", "NOTE_TEXT"]


def stored(project="study.db"):
    with closing(sqlite3.connect(project)) as connection:
        return [list(row) for row in connection.execute(f"select {', '.join(FIELDS)} from notes order by 1, 2")]


def as_csv(rows, **dialect):
    text = io.StringIO()
    csv.writer(text, **dialect).writerows(rows)
    return text.getvalue()


def write(name, content, encoding="utf-8"):
    path = Path(name)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content if isinstance(content, bytes) else content.encode(encoding))
    return name


def write_csv(name, *rows):
    return write(name, as_csv(rows))


def read_csv(name):
    with Path(name).open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def write_xlsx(name, **sheets):
    import openpyxl

    book = openpyxl.Workbook()
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    book.save(name)
    return name


def attachment(text, content_type="text/plain", encoding="utf-8"):
    return {"contentType": content_type, "data": base64.b64encode(text.encode(encoding)).decode()}


def document(patient, id_, date, *attachments, **more):
    return {
        "resourceType": "DocumentReference",
        "id": id_,
        "status": "superseded",
        "subject": {"reference": f"Patient/{patient}"},
        "date": "2030-01-01T00:00:00Z",
        "context": {"period": {"start": f"{date}T23:30:00-05:00"}},
        "content": [{"attachment": each} for each in attachments],
    } | more


def report(patient, id_, date, text):
    return {
        "resourceType": "DiagnosticReport",
        "id": id_,
        "subject": {"reference": f"Patient/{patient}"},
        "effectiveDateTime": date,
        "presentedForm": [attachment(text)],
    }


def _with(date=str, text=str):
    return [[patient, note, date(datetime.date.fromisoformat(day)), text(body)] for patient, note, day, body in ROWS]


def _parquet():
    import pyarrow.parquet

    table = pyarrow.table(dict(zip(FIELDS, zip(*_with(lambda day: day), strict=True), strict=True)))
    pyarrow.parquet.write_table(table.set_column(2, "date", table["date"].cast("timestamp[ns]")), "notes.parquet")
    return "notes.parquet"


def _clarity():
    rows = [[p, n, 10, d, line, word] for p, n, d, text in ROWS for line, word in enumerate(text.split(" "), 1)]
    drafts = [[p, n, 9, d, 1, "A draft"] for p, n, d, _ in ROWS]
    return write_csv("clarity.csv", CLARITY, *sorted(rows + drafts, key=lambda row: row[-1]))


def _fhir():
    write_jsonl("DocumentReference.ndjson", [document(p, n, d, attachment(text)) for p, n, d, text in ROWS])
    return "DocumentReference.ndjson"


def _bundle():
    entries = [{"resource": report(*row)} for row in ROWS]
    return write("bundle.json", json.dumps({"resourceType": "Bundle", "entry": entries}, indent=2))


def _rtf(text):
    return r"{\rtf1\ansi{\fonttbl{\f0 Arial;}}\f0 " + text.replace("\n", r"\par ") + "}"


def _html(text):
    return "".join(f"<p>{html.escape(line)}</p>\n" for line in text.splitlines())


FORMS = {
    "csv": lambda: write_csv("notes.CSV", FIELDS, *ROWS),
    "gzipped tsv": lambda: write("notes.tsv.gz", gzip.compress(as_csv([FIELDS, *ROWS], delimiter="\t").encode())),
    "Excel's semicolons": lambda: write(
        "n.csv", as_csv([FIELDS, *_with("{:%d-%b-%y}".format)], delimiter=";"), "utf-8-sig"
    ),
    "Excel's Unicode text": lambda: write("notes.txt", as_csv([FIELDS, *ROWS], delimiter="\t"), "utf-16"),
    "a title and empty rows": lambda: write_csv(
        "notes.csv", ["Notes, exported; today"], [], [" Patient ID", "NOTE-ID", "Date ", "Text", ""], [""] * 4, *ROWS
    ),
    "xlsx": lambda: write_xlsx("n.xlsx", a=[["Title"], FIELDS, *_with(lambda d: d)[:2]], b=[FIELDS, *ROWS[2:]]),
    "parquet": _parquet,
    "a JSON array": lambda: write("notes.json", json.dumps(NOTES, indent=1)),
    "OMOP": lambda: write_csv(
        "note.csv",
        ["note_id", "person_id", "note_date", "note_datetime", "note_title", "note_text"],
        *([n, p, d, "NULL", "Visit", text] for p, n, d, text in ROWS),
    ),
    "MIMIC": lambda: write_csv(
        "discharge.csv",
        ["note_id", "subject_id", "hadm_id", "note_type", "charttime", "storetime", "text"],
        *([n, p, 1, "DS", f"{d} 00:00:00", "2180-01-01 00:00:00", text] for p, n, d, text in ROWS),
    ),
    "CEDARS": lambda: write_csv("cedars.csv", ["patient_id", "text_id", "text_date", "text"], *ROWS),
    "Clarity": _clarity,
    "FHIR": _fhir,
    "a FHIR Bundle": _bundle,
    "RTF bodies": lambda: write_csv("notes.csv", FIELDS, *_with(text=_rtf)),
    "HTML bodies": lambda: write_csv("notes.csv", FIELDS, *_with(text=_html)),
}
