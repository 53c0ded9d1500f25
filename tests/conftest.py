import pytest
from abstracting import abstracted
from click.testing import CliRunner
from hypothesis import settings
from model_server import serving
from studies import LABELS, NOTES, write_jsonl

from chartsift.store.project import Project
from chartsift.tui.commands import main

settings.register_profile("seeded", derandomize=True, max_examples=100, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def own_folders(tmp_path, monkeypatch):
    """No test touches the user's files."""
    monkeypatch.chdir(tmp_path)
    for name in ("user_state_path", "user_data_path"):
        monkeypatch.setattr(f"platformdirs.{name}", lambda *_, **__: tmp_path)


@pytest.fixture
def cli():
    """Give a command, check its exit status, and return its result."""

    def give(*args, exits=0):
        result = CliRunner().invoke(main, list(map(str, args)), catch_exceptions=False)
        assert result.exit_code == exits, result.output
        return result

    return give


@pytest.fixture
def server():
    with serving() as served:
        yield served


@pytest.fixture
def files(tmp_path):
    write_jsonl(tmp_path / "notes.jsonl", NOTES)
    (tmp_path / "labels.csv").write_text(LABELS)


@pytest.fixture
def study(tmp_path, files, cli):
    """The path of a project with notes, both sets of questions, reference labels and a run named pilot."""
    cli("import", "study.db", "notes.jsonl")
    cli("add-questions", "study.db", "n2c2")
    cli("add-questions", "study.db", "ps")
    cli("import-labels", "study.db", "labels.csv")
    cli("run", "study.db", "--name", "pilot")
    return tmp_path / "study.db"


@pytest.fixture
def valued(cli):
    """The path of a project with a variable of each type, and a run."""
    return abstracted(cli)


@pytest.fixture
def project(study):
    with Project(study) as opened:
        yield opened
