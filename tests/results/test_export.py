import csv
from pathlib import Path

from studies import NOTES, exported, note, write_jsonl


def test_text_is_left_out_unless_asked_for(study, cli):
    bare = exported(cli, "pilot")["MI-6MOS", "p1"]
    assert "reason" not in bare
    assert bare["evidence"][0] == {"note_id": "p1-1", "start": 0, "end": 21, "cited": True}
    full = exported(cli, "pilot", "--with-text")["MI-6MOS", "p1"]
    assert full["evidence"][0]["quote"] == NOTES[0]["text"][:21]


def test_a_file_is_replaced_only_by_force_and_the_project_never(study, cli):
    Path("gold.csv").write_text("mine")
    assert "--force" in cli("export", study, "gold.csv", exits=1).stderr
    assert Path("gold.csv").read_text() == "mine"
    assert "project" in cli("export", study, study, "--format", "csv", "--force", exits=1).stderr


def test_cells_stay_text_in_a_spreadsheet(study, cli):
    write_jsonl("odd.jsonl", [note("=1+1", 1, "2020-01-01", "Well.")])
    cli("import", study, "odd.jsonl")
    cli("run", study)
    cli("export", study, "run.csv", "--source", "rules")
    with Path("run.csv").open(encoding="utf-8-sig") as file:
        assert next(csv.DictReader(file))["patient_id"] == "'=1+1"
