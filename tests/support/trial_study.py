"""A trial and seven patients, small enough to check by hand."""

import csv
import json
from pathlib import Path

from studies import note, write_jsonl

ELIGIBILITY = """Inclusion Criteria:

1. Lung cancer
2. ECOG 0 or 1
3. Willing to keep a diary

Exclusion Criteria:

* Myocardial infarction within 6 months
* History of stroke
"""
NOTES = [
    note("fit", 1, "2024-05-01", "She has lung cancer. ECOG 1. No history of stroke."),
    note("thin", 1, "2024-05-01", "Lung cancer, for chemotherapy."),
    note("frail", 1, "2024-05-01", "Lung cancer. ECOG 3."),
    note("heart", 1, "2024-01-20", "Lung cancer. ECOG 0. Admitted today with an acute myocardial infarction."),
    note("both", 1, "2024-05-01", "Lung cancer. ECOG 2. He had a stroke in 2015."),
    note("son", 1, "2024-05-01", "His father had lung cancer. ECOG 0."),
    note("ankle", 1, "2024-05-01", "Sprained ankle."),
]


def study_record(
    text=ELIGIBILITY, id_="NCT00000001", title="A trial [/] in the lung", conditions=("Lung Cancer",), **limits
):
    return {
        "protocolSection": {
            "identificationModule": {"nctId": id_, "briefTitle": title},
            "conditionsModule": {"conditions": conditions},
            "eligibilityModule": {"eligibilityCriteria": text, **limits},
        }
    }


def add_trial(cli, text=ELIGIBILITY, **limits):
    Path("trial.json").write_text(json.dumps(study_record(text, **limits)))
    return cli("add-questions", "study.db", "trial.json")


def add_notes(cli, *notes):
    write_jsonl("more.jsonl", notes)
    cli("import", "study.db", "more.jsonl")


def screened_study(cli, **limits):
    add_notes(cli, *NOTES)
    add_trial(cli, **limits)
    cli("trial", "mark", "study.db", "defining", "I1")
    screen(cli, "2024-06-01")
    return Path("study.db")


def screen(cli, as_of):
    return cli("trial", "screen", "study.db", "--as-of", as_of, "--workers", 1)


def label(cli, patient, criterion, value, reviewer="ana"):
    Path("label.csv").write_text(f"patient_id,note_id,question,value\n{patient},,NCT00000001-{criterion},{value}\n")
    cli("import-labels", "study.db", "label.csv", "--reviewer", reviewer)


def listed(cli, view="ranked"):
    """The export's rows by patient, with each criterion under its short name."""
    cli("trial", "export", "study.db", "out.csv", "--show", view, "--force")
    with Path("out.csv").open(encoding="utf-8-sig", newline="") as file:
        return {row["patient_id"]: {k.split(":")[0]: v for k, v in row.items()} for row in csv.DictReader(file)}


def outlooks(cli, view="ranked"):
    return {patient: row["outlook"] for patient, row in listed(cli, view).items()}
