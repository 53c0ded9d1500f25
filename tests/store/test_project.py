import gzip
import json
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest
from studies import exported


def write_database(path, sql):
    with closing(sqlite3.connect(path)) as connection:
        connection.executescript(sql)


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda path: write_database(path, "pragma user_version = 999"), "newer chartsift"),
        (lambda path: write_database(path, "pragma application_id = 0"), "not a chartsift project"),
        (lambda path: path.write_text("patient_id,text\n" * 100), "not a chartsift project"),
    ],
)
def test_a_file_that_cannot_be_used_is_refused_untouched(study, cli, spoil, cause):
    spoil(study)
    before = study.read_bytes()
    assert cause in cli("import", study, "notes.jsonl", exits=1).stderr
    assert study.read_bytes() == before


def test_only_import_makes_a_project(cli):
    assert "no project" in cli("run", "typo.db", exits=1).stderr
    assert not Path("typo.db").exists()


def test_a_project_of_format_1_opens_whole(cli):
    """The file is never remade: it stands for what users have stored."""
    Path("study.db").write_bytes(gzip.decompress((Path(__file__).parent / "data/format-1.db.gz").read_bytes()))
    infarction = exported(cli, "pilot", "--with-text")["MI-6MOS", "p1"]
    assert (infarction["value"], infarction["stale"]) == ("met", False)
    assert infarction["evidence"][0]["quote"] == "Admitted with NSTEMI."
    gold = exported(cli)
    assert (len(gold), gold["MI-6MOS", "p4"]["value"]) == (9, "not met")
    assert json.loads(cli("evaluate", "study.db", "pilot", "--json").stdout)["questions"]["ECOG"]["accuracy"] == 0.75
    assert "pair" in cli("samples", "study.db").stdout
    assert "late" in cli("patients", "study.db").stdout
    assert "p1" in cli("trial", "grid", "study.db").stdout
    assert "p1-1" in cli("search", "study.db", "NSTEMI").stdout
    assert "65 answers" in cli("run", "study.db", "--name", "pilot").stderr
