import datetime
import gzip
import json
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest
from exports import FIELDS, write, write_csv
from studies import write_jsonl

from chartsift.store.corpus.patients import find_patient
from chartsift.store.project import Project

DEAD_ON = "2024-04-20", "dead"


@pytest.fixture(autouse=True)
def notes(cli):
    cli("import", "study.db", write_csv("notes.csv", FIELDS, ["p1", "1", "", "Well."]))


def columns_of(names="death_date, vital_status", path="study.db"):
    with Project(path) as project:
        return project.execute(f"select {names} from patients where patient_id = 'p1'").fetchone()


@pytest.mark.parametrize(
    ("cells", "death"),
    [
        ({"Vital Status": "Alive", "Date of Death": "20-Apr-24"}, DEAD_ON),
        ({"DOD": "4/20/2024"}, DEAD_ON),
        ({"death_datetime": "2024-04-20 10:00"}, DEAD_ON),
        ({"DEATHDATE": "2024-04"}, (None, "dead")),
        ({"OS_STATUS": "1:DECEASED"}, (None, "dead")),
        ({"deceased_yn": "Y"}, (None, "dead")),
        ({"alive": "0"}, (None, "dead")),
        ({"death_date": "12/31/9999", "PAT_STATUS": "Alive"}, (None, "alive")),
        ({"expire_flag": "0"}, (None, "alive")),
        ({"vital_status": "Unknown", "mother_deceased": "yes", "status": "1"}, (None, None)),
    ],
)
def test_death_is_understood(cli, cells, death):
    cli("import-patients", "study.db", write_csv("r.csv", ["MRN", *cells], ["p1", *cells.values()]))
    assert columns_of() == death


def test_a_coded_status_is_asked_about(cli):
    write_csv("r.csv", ["MRN", "vital_status"], ["p1", "0"])
    assert "Does 0 mean dead or alive" in cli("import-patients", "study.db", "r.csv", exits=1).stderr
    cli("import-patients", "study.db", "r.csv", "--dead-code", "0")
    assert columns_of() == (None, "dead")


def test_a_later_death_needs_no_update_but_undoing_one_does(cli):
    for status, exits in [("Alive", 0), ("Expired", 0), ("Alive", 1)]:
        cli("import-patients", "study.db", write_csv("r.csv", ["MRN", "vital_status"], ["p1", status]), exits=exits)
    assert columns_of() == (None, "dead")
    cli("import-patients", "study.db", "r.csv", "--update")
    assert columns_of() == (None, "alive")


def test_death_from_fhir(cli):
    assert columns_of("is_fhir_id") == (0,)
    for said in ({"deceasedDateTime": "2024-04-20T10:00:00Z"}, {"deceasedBoolean": False}):
        write_jsonl("Patient.ndjson", [{"resourceType": "Patient", "id": "p1"} | said])
        cli("import", "study.db", "Patient.ndjson")
        assert columns_of("death_date, vital_status, is_fhir_id") == (*DEAD_ON, 1)


def test_an_upgraded_project_knows_deaths_and_fhir_ids():
    write("old.db", gzip.decompress((Path(__file__).parents[1] / "store/data/format-1.db.gz").read_bytes()))
    with closing(sqlite3.connect("old.db")) as old, old:
        old.execute("update patients set attributes = ? where patient_id = 'p1'", [json.dumps({"dod": "4/20/2024"})])
        old.execute("insert into fhir_notes values ('p1', 'p1-1', 'DocumentReference', 0)")
    assert columns_of("death_date, vital_status, is_fhir_id", "old.db") == (*DEAD_ON, 1)


def test_an_upgraded_project_lists_no_candidate_until_a_coded_vital_status_is_settled(cli):
    write("old.db", gzip.decompress((Path(__file__).parents[1] / "store/data/format-1.db.gz").read_bytes()))
    with closing(sqlite3.connect("old.db")) as old, old:
        old.execute("""update patients set attributes = '{"vital_status": "0"}' where patient_id = 'p1'""")
        old.execute("insert into patient_columns values ('vital_status')")
    cli("add-questions", "old.db", write("adults.txt", "Inclusion Criteria:\n- No history of gout"))
    screen = "trial", "screen", "old.db", "--trial", "adults", "--as-of", "2030-01-01"
    assert "p1 has vital_status 0, which may mean dead" in cli("status", "old.db").stdout
    assert "--dead-code" in cli(*screen, exits=1).stderr
    assert "--dead-code" in cli("trial", "export", "old.db", "out.csv", "--trial", "adults", exits=1).stderr
    table = write_csv("r.csv", ["MRN", "vital_status"], ["p1", "0"])
    cli("import-patients", "old.db", table, "--dead-code", "0", "--update")
    assert "1 excluded" in cli(*screen).output


def test_status_names_every_run_that_newer_rules_could_change(cli):
    write("old.db", gzip.decompress((Path(__file__).parents[1] / "store/data/format-1.db.gz").read_bytes()))
    cli("run", "old.db", "--name", "fresh", "--workers", 1)
    said = cli("status", "old.db").stdout
    assert "than made run pilot" in said
    assert "than made run fresh" not in said


@pytest.mark.parametrize("income", ["52 000", "52\xa0000,50", "52'000"])
def test_a_space_may_mark_thousands(cli, income):
    cli("import-patients", "study.db", write_csv("r.csv", ["MRN", "income"], ["p1", income], ["p2", "900"]))
    assert "1 of 2" in cli("add-cohort", "study.db", "rich", "income >= 2000").stderr


def test_a_two_digit_year_puts_no_birth_in_the_future(cli):
    soon = datetime.date.today() + datetime.timedelta(days=2)
    cli("import-patients", "study.db", write_csv("r.csv", ["MRN", "DOB"], ["p1", f"{soon:%d-%b-%y}"]))
    assert columns_of("birth_date") == (f"{soon.year - 100}-{soon:%m-%d}",)


@pytest.mark.parametrize(
    ("bmi", "income", "read"),
    [
        ("24,5", "52.000", "52000"),
        ("24", "1.250.000", "1250000"),
        ("24", "1.250,5", "1250.5"),
        ("24.5", "1.250", "1.250"),
    ],
)
def test_a_point_may_mark_thousands(cli, bmi, income, read):
    cli("import-patients", "study.db", write("r.csv", f"MRN;bmi;income\np1;{bmi};{income}"))
    with Project("study.db") as project:
        assert find_patient(project, "p1").attributes["income"] == read
