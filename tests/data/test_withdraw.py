from pathlib import Path

import pytest
from driving import running
from exports import CLARITY, stored, write_csv
from studies import exported

from chartsift.engine.records import Answer, Basis
from chartsift.engine.study.filters import Filter
from chartsift.store.answers.predictions import add_predictions
from chartsift.store.answers.sources import get_source
from chartsift.store.corpus.cohorts import Cohort, put_cohort
from chartsift.store.corpus.withdrawal import delete_patient, holdings
from chartsift.store.workflows.data.search import index_notes

PATIENT = "zq4471"


def traces(name="study.db"):
    content = b"".join(file.read_bytes() for file in Path().glob(f"{name}*")).lower()
    return [word for word in (PATIENT, "ylophonist", "uokkas") if word.encode() in content]


def test_nothing_of_a_withdrawn_patient_is_left_in_the_file(project, cli):
    others = stored(), exported(cli, "pilot")
    for version, text in enumerate(["A xylophonist with an NSTEMI. ECOG 1.", "Keeps quokkas. ECOG 2. " * 2000]):
        cli("import", "study.db", write_csv("more.csv", CLARITY, [PATIENT, "n", version, "2020-01-01", 1, text]))
        cli("run", "study.db", "--name", "pilot")
        index_notes(project)
    cli("import-labels", "study.db", write_csv("l.csv", ["patient_id", "MI-6MOS"], [PATIENT, "yes"]))
    put_cohort(project, Cohort("picked", (Filter("patient_id", "=", ("p1", PATIENT)),)))
    assert len(traces()) == 3

    assert "--yes" in cli("withdraw", "study.db", PATIENT, exits=1).stderr
    assert f"but has {PATIENT}" in cli("withdraw", "study.db", PATIENT.swapcase(), "--yes", exits=1).stderr
    assert "notes: 1" in cli("withdraw", "study.db", PATIENT, "--yes").stderr
    assert traces() == []
    assert (stored(), exported(cli, "pilot")) == others
    assert {row["patient_id"] for row in exported(cli, "gold", "--cohort", "picked").values()} == {"p1"}
    assert f"no patient {PATIENT}" in cli("withdraw", "study.db", PATIENT, "--yes", exits=1).stderr


@pytest.fixture
def interrupted(project, cli):
    cli("import", "study.db", write_csv("more.csv", CLARITY, [PATIENT, "n", 1, "2020-01-01", 1, "A xylophonist."]))
    index_notes(project)
    delete_patient(project, PATIENT)
    assert traces()


@pytest.mark.parametrize("command", [("withdraw", PATIENT, "--yes"), ("status",), ("run",), ("backup", "study.db.2")])
def test_an_interrupted_withdrawal_is_finished_by_the_next_command(interrupted, cli, command):
    assert "Finished a withdrawal" in cli(command[0], "study.db", *command[1:]).stderr
    assert traces() == []


async def test_the_app_finishes_an_interrupted_withdrawal(interrupted, study):
    async with running(study) as user:
        assert "Finished a withdrawal" in user.told[0]
    assert traces() == []


def test_a_withdrawal_that_cannot_be_finished_is_said_and_not_copied(interrupted, project, cli):
    project.execute("begin")
    project.count("select count(*) from notes")
    assert "traces of the patient remain" in cli("status", "study.db").stdout
    assert "withdrawal is unfinished" in cli("backup", "study.db", "copy.db").stderr
    assert traces("copy.db") == []


def test_a_run_under_way_does_not_bring_the_patient_back(project, cli):
    cli("withdraw", "study.db", "p1", "--yes")
    late = Answer("HBA1C", "p1", None, "met", Basis.RULES, "HbA1c 7.1")
    add_predictions(project, get_source(project, "pilot"), {"HBA1C": 1}, [(late, "0")])
    assert holdings(project, "p1") == {}
