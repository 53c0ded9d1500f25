import gzip
import os
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path
from types import SimpleNamespace

import psutil
import pytest

from chartsift.store.project import Project

FORMAT_1 = Path(__file__).parent / "data/format-1.db.gz"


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


def overwrite(path, marker):
    """Spoil the start of the page that holds the marker."""
    content = bytearray(path.read_bytes())
    page = content.index(marker) // 16384 * 16384
    content[page : page + 200] = b"\xff" * 200
    path.write_bytes(content)


@pytest.mark.parametrize(
    "spoil",
    [
        lambda path: overwrite(path, b"Admitted with NSTEMI"),
        lambda path: overwrite(path, b"SQLite format"),
        lambda path: path.write_bytes(path.read_bytes()[:100_000]),
        lambda path: path.write_bytes(path.read_bytes().replace(b"Admitted with", b"Admitted \xff\xffth")),
    ],
    ids=["a page", "the header", "cut short", "a note's text"],
)
def test_a_damaged_project_is_called_so_and_replaces_no_backup(study, cli, spoil):
    cli("backup", study, "good.db")
    good = Path("good.db").read_bytes()
    spoil(study)
    for command in (["backup", study, "good.db", "--force"], ["run", study, "--name", "again", "--workers", 1]):
        assert "is damaged. Go back to your latest backup" in cli(*command, exits=1).stderr
    assert Path("good.db").read_bytes() == good
    assert not list(Path().glob(".chartsift*"))


def test_a_backup_that_is_open_is_not_replaced(study, cli):
    cli("backup", study, "copy.db")
    with Project("copy.db"):
        assert "is open" in cli("backup", study, "copy.db", "--force", exits=1).stderr


def journal_mode(path):
    with closing(sqlite3.connect(path)) as connection:
        return connection.execute("pragma journal_mode").fetchone()[0]


@pytest.mark.parametrize(
    ("kind", "options"), [("nfs4", "rw"), ("cifs", "rw"), ("fuse.sshfs", ""), ("NTFS", "rw,remote")]
)
def test_a_project_on_a_share_has_no_write_ahead_log(study, cli, monkeypatch, kind, options):
    share = study.with_name("share")
    share.mkdir()
    mounts = [*psutil.disk_partitions(all=True), SimpleNamespace(mountpoint=str(share), fstype=kind, opts=options)]
    monkeypatch.setattr(psutil, "disk_partitions", lambda all: mounts)
    shutil.copy(study, share)
    cli("import", "share/new.db", "notes.jsonl")
    cli("backup", study, "share/backup.db")
    with Project("share/study.db"):
        cli("run", "share/study.db", "--name", "there", "--workers", 1)
        cli("withdraw", "share/study.db", "p1", "--yes")
    assert {file.name: journal_mode(file) for file in share.iterdir()} == dict.fromkeys(
        ["study.db", "new.db", "backup.db"], "delete"
    )


@pytest.fixture
def as_reader():
    """Give a command on the folder `kept`, which it cannot write to."""
    Path("kept").mkdir()
    # Root ignores permissions unless it gives that power up.
    plain = ["setpriv", "--bounding-set=-dac_override"] if os.name == "posix" and not os.geteuid() else []
    if os.name != "posix" or (plain and not shutil.which(plain[0])):
        pytest.skip("needs a folder that cannot be written to")

    def give(*args, exits=0):
        Path("kept").chmod(0o500)
        before = {file: file.read_bytes() for file in Path("kept").glob("*.db")}
        program = [*plain, sys.executable, "-c", "from chartsift.tui.commands import main; main()"]
        done = subprocess.run([*program, *args], capture_output=True, text=True)
        Path("kept").chmod(0o700)
        assert done.returncode == exits, done.stderr
        assert {file: file.read_bytes() for file in before} == before
        return done.stderr

    return give


@pytest.mark.parametrize("kept", ["closed", "format 1", "with its log", "with its log and index"])
def test_a_project_in_a_read_only_folder_is_read_and_exported(study, cli, as_reader, kept):
    if kept == "format 1":
        study.write_bytes(gzip.decompress(FORMAT_1.read_bytes()))
    shutil.copy(study, "kept")
    with Project(study):
        if "log" in kept:
            cli("withdraw", study, "p4", "--yes")
            cli("run", study, "--name", "pilot", "--as-of", "2030-01-01", "--workers", 1)
            for suffix in ("", "-wal", "-shm")[: 3 if "index" in kept else 2]:
                shutil.copy(f"{study}{suffix}", "kept")
    as_reader("export", "kept/study.db", "out.jsonl", "--source", "pilot")
    cli("export", study, "expected.jsonl", "--source", "pilot")
    assert Path("out.jsonl").read_text() == Path("expected.jsonl").read_text()
    assert "read-only" in as_reader("add-cohort", "kept/study.db", "one", "patient_id = p1", exits=1)
    as_reader("backup", "kept/study.db", "copy.db")
    cli("add-cohort", "copy.db", "one", "patient_id = p1")


@pytest.mark.parametrize("is_format_1", [False, True])
def test_a_read_only_project_is_searched_and_imports_are_tried_on_it(study, cli, as_reader, is_format_1):
    if is_format_1:
        study.write_bytes(gzip.decompress(FORMAT_1.read_bytes()))
    shutil.copy(study, "kept")
    Path("notes.csv").write_text("patient_id,note_id,date,text\np9,1,2024-01-01,Well\n")
    Path("patients.csv").write_text("patient_id,site\np9,lung\n")
    Path("labels.csv").write_text("patient_id,MI-6MOS\np1,unknown\n")
    for command, file in (("import", "notes"), ("import-patients", "patients"), ("import-labels", "labels")):
        given = f"{file}.csv", "--dry-run"
        assert as_reader(command, "kept/study.db", *given) == cli(command, study, *given).stderr
    found = as_reader("search", "kept/study.db", "NSTEMI", "--ranked")
    assert found == cli("search", study, "NSTEMI").stderr != "0 notes\n"


def test_a_changed_word_is_damage(study, cli):
    study.write_bytes(study.read_bytes().replace(b"with NSTEMI", b"with NSTEM\0"))
    assert "is damaged" in cli("backup", study, "copy.db", exits=1).stderr
