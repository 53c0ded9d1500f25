import json

import pytest
from exports import FIELDS, write, write_csv, write_xlsx
from studies import exported

LONG = ["patient_id", "note_id", "question", "value"]


def values(cli, source="ben"):
    return {case: row["value"] for case, row in exported(cli, source).items()}


def test_a_wide_sheet_with_any_spelling(study, cli):
    rows = [
        ["MRN", "Note ID", "hba1c", "MI 6MOS", "ECOG", "Ward"],
        ["p1", "p1-1", "yes", "N", 2.0, "East"],
        ["p2", "p2-1", True, 0, "Not Reported", "West"],
        ["p3", None, "Met", "NOT_MET", None, None],
        ["p4", None, None, "NA", None, None],
    ]
    said = cli("import-labels", study, write_xlsx("wide.xlsx", labels=rows), "--reviewer", "ben").stderr
    assert "left out: Ward" in said
    assert values(cli) == {
        **{("HBA1C", patient): "met" for patient in ("p1", "p2", "p3")},
        **{("MI-6MOS", patient): "not met" for patient in ("p1", "p2", "p3")},
        ("ECOG", "p1-1"): "2",
        ("ECOG", "p2-1"): "not reported",
    }


def test_a_misspelt_column_of_labels_is_rejected(study, cli):
    write_csv("wide.csv", ["patient_id", "HBA1C", "MI-6MO"], ["p1", "Y", "Y"])
    assert "no question 'MI-6MO'" in cli("import-labels", study, "wide.csv", exits=1).stderr


@pytest.mark.parametrize("value", ["2.5", "-1", "1-2", "6", "yes", "None"])
def test_a_doubtful_grade_is_not_guessed(study, cli, value):
    write_csv("l.csv", LONG, ["p4", "p4-1", "ECOG", value])
    assert f"{value!r} is not one of 0, 1" in cli("import-labels", study, "l.csv", exits=1).stderr


def test_a_case_labelled_both_ways_gets_neither(study, cli):
    write_csv("l.csv", LONG, ["p1", "", "HBA1C", "1"], ["p2", "", "HBA1C", "1"], ["p1", "", "HBA1C", "0"])
    said = cli("import-labels", study, "l.csv", "--reviewer", "ben", exits=1).stderr
    assert "line 4: HBA1C of patient p1 is not met here, but met at l.csv, line 2" in said
    assert values(cli) == {("HBA1C", "p2"): "met"}


def test_lost_leading_zeros_are_named(study, cli):
    cli("import", study, write_csv("n.csv", FIELDS, ["007", "1", "", "Well."]))
    said = cli("import-labels", study, write_csv("l.csv", LONG, ["7", "", "HBA1C", "met"]), exits=1).stderr
    assert "no notes for patient 7, but has some for 007. Did Excel drop the leading zeros?" in said


def test_a_changed_label_is_counted_as_updated_and_a_dry_run_stores_none(study, cli):
    write_csv("l.csv", LONG, ["p1", "", "MI-6MOS", "no"], ["p4", "", "MI-6MOS", "no"])
    before = values(cli, "reference")
    assert "1 added, 1 updated" in cli("import-labels", study, "l.csv", "--dry-run").stderr
    assert values(cli, "reference") == before
    cli("import-labels", study, "l.csv")
    assert values(cli, "reference")["MI-6MOS", "p1"] == "not met"


def test_label_studio_annotators_cancellations_and_utf16_offsets(study, cli):
    text = "😀 Now ECOG 2."
    cli("import", study, write_csv("n.csv", FIELDS, ["p5", "n", "", text]))

    def annotation(by, grade, **more):
        span = {"from_name": "evidence", "value": {"start": 7, "end": 13, "text": "ECOG 2", "labels": ["ECOG"]}}
        return {"completed_by": by, "result": [{"from_name": "ECOG", "value": {"choices": [grade]}}, span], **more}

    annotations = [annotation(3, "2"), annotation({"id": 4}, "1"), annotation(3, "0", was_cancelled=True)]
    write(
        "tasks.json",
        json.dumps([{"data": {"text": text, "patient_id": "p5", "note_id": "n"}, "annotations": annotations}]),
    )
    assert "--annotator" in cli("import-labels", study, "tasks.json", exits=1).stderr
    cli("import-labels", study, "tasks.json", "--annotator", 3, "--reviewer", "ben")
    label = exported(cli, "ben", "--with-text")["ECOG", "n"]
    assert (label["value"], label["evidence"][0]["quote"]) == ("2", "ECOG 2")
