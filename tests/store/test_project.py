import sqlite3
from contextlib import closing
from pathlib import Path

import pytest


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
