import csv
from pathlib import Path

from studies import NOTES, exported, note, write_jsonl

from chartsift.store.corpus.notes import get_chart
from chartsift.store.project import Project

RULE = "*" * 100
XML = f"""<?xml version="1.0" encoding="UTF-8" ?>
<PatientMatching><TEXT><![CDATA[
Record date: 2091-03-01

NSTEMI & <chest pain>.
{RULE}

Record date: 2091-05-01

Well.
{RULE}
]]></TEXT><TAGS><MI-6MOS met="met"/><HBA1C met="not met"/></TAGS></PatientMatching>"""


def test_importing_twice_adds_nothing(study, cli):
    assert "5 read, 0 added, 5 already there" in cli("import", study, "notes.jsonl").stderr
    assert "7 read, 0 added, 7 already there" in cli("import-labels", study, "labels.csv").stderr


def test_csv_holds_the_same_notes_as_json_lines(study, cli):
    with Path("notes.csv").open("w", newline="") as file:
        writer = csv.DictWriter(file, NOTES[0])
        writer.writeheader()
        writer.writerows(NOTES)
    assert "0 added, 5 already there" in cli("import", study, "notes.csv").stderr


def test_n2c2_tags_become_reference_labels(cli):
    Path("101.xml").write_text(XML)
    cli("import", "study.db", "101.xml")
    assert {key: row["value"] for key, row in exported(cli, "reference").items()} == {
        ("MI-6MOS", "101"): "met",
        ("HBA1C", "101"): "not met",
    }
    with Project("study.db") as project:
        first, second = get_chart(project, "101").notes
    assert (str(first.date), str(second.date)) == ("2091-03-01", "2091-05-01")
    assert first.text.endswith("NSTEMI & <chest pain>.")


def test_a_bad_row_is_named_and_the_rest_are_kept(study, cli):
    rows = [
        note("p9", 1, "2020-01-01", "Fine."),
        note("p9", 2, "2020-13-45", "x"),
        note("p1", 1, "2019-06-11", "Other"),
    ]
    write_jsonl("more.jsonl", rows)
    said = cli("import", study, "more.jsonl", exits=1).stderr
    assert "more.jsonl, line 2" in said
    assert "2020-13-45" in said
    assert "more.jsonl, line 3" in said
    assert "3 read, 1 added, 0 already there, 2 rejected" in said


def test_bad_labels_are_named(study, cli):
    Path("bad.csv").write_text("patient_id,note_id,question,value\np77,,HBA1C,met\np1,,NOPE,met\np1,,HBA1C,purple\n")
    said = cli("import-labels", study, "bad.csv", exits=1).stderr.splitlines()
    for line, (number, cause) in zip(said, enumerate(["p77", "NOPE", "purple"], 2), strict=False):
        assert f"line {number}" in line
        assert cause in line
