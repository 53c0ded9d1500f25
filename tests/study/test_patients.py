import datetime
import json
from pathlib import Path

import pytest
from studies import note, write_jsonl

from chartsift.engine.study.cells import as_number
from chartsift.store.answers.members import in_cohort
from chartsift.store.corpus.cohorts import get_cohort
from chartsift.store.corpus.patients import Patient, find_patient, iter_patients, patient_columns
from chartsift.store.project import Project

CLEAN = """patient_id,diagnosis_date,birth_date,sex,stage,site,bmi
007,2019-06-11,1950-06-12,female,IVA,head and neck,24.5
p2,2019-01-02,1960-01-02,male,iv,"Lung, NOS",31
p3,2019-03-25,1940-12-25,U,II,Côlon,
"""
SAVED_BY_EXCEL = """Tumour registry, 2019;;;;;;
;;;;;;
MRN;Date of Diagnosis;DOB;Gender; Stage ;Site;BMI
007;11.06.2019;12/06/1950;F;IVA;head and neck;24,5

p2;02.01.2019;02/01/1960;M;iv;Lung, NOS;31
p3;25.03.2019;25/12/1940;U;II;Côlon;NULL
"""


@pytest.fixture
def load(cli):
    write_jsonl("notes.jsonl", [note("007", 1, "2019-06-12", "ECOG 1."), note("p2", 1, "2019-06-12", "Well.")])
    cli("import", "study.db", "notes.jsonl")

    def load(text, *options, exits=0, encoding="utf-8"):
        Path("registry.csv").write_text(text, encoding)
        return cli("import-patients", "study.db", "registry.csv", *options, exits=exits).stderr

    return load


def stored(patient_id):
    with Project("study.db") as project:
        return find_patient(project, patient_id)


@pytest.mark.parametrize(
    ("text", "encoding"), [(CLEAN, "utf-8"), (SAVED_BY_EXCEL, "cp1252"), (SAVED_BY_EXCEL, "utf-16")]
)
def test_a_registry_as_people_save_it(load, text, encoding):
    account = load(text, encoding=encoding)
    assert "3 read, 3 added, 0 already there, 0 rejected" in account
    assert "Patients with no notes in the project: 1" in account
    cells = {"stage": "IVA", "site": "head and neck", "bmi": "24.5"}
    diagnosed, born = datetime.date(2019, 6, 11), datetime.date(1950, 6, 12)
    assert stored("007") == Patient("007", 1, diagnosed, None, born, "female", None, cells)
    assert [stored(id_).cell("age") for id_ in ("007", "p2")] == ["68", "59"]
    assert stored("p3").attributes == {"sex": "U", "stage": "II", "site": "Côlon"}
    assert "0 added, 3 already there" in load(CLEAN)


def test_a_second_file_adds_columns_and_changes_a_value_only_when_told(load):
    load(CLEAN)
    second = "patient_id,stage,insurance,death date\n007,,None,3/25/2020\np2,III,private,1/2/2021\n"
    assert "line 3: patient p2 already has stage 'iv', not 'III'" in load(second, exits=1)
    assert [stored("007").cell(name) for name in ("stage", "insurance", "death_date")] == ["IVA", "None", "2020-03-25"]
    assert stored("p2").cell("insurance") == ""
    assert "1 updated, 1 already there" in load(second, "--update", "--dry-run")
    assert stored("p2").cell("stage") == "iv"
    load(second, "--update")
    assert [stored("p2").cell(name) for name in ("stage", "bmi", "death_date")] == ["III", "31", "2021-01-02"]


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ("7,2019-01-01,", "patient 7 is new, but the project has 007. Leading zeros"),
        ("1.23E+11,2019-01-01,", "rounded by Excel"),
        (",2019-01-01,", "patient_id is empty"),
        ("p5,2019-02-30,", "in diagnosis_date, the date '2019-02-30' is no day"),
        ("p5,2019-02-03,2025-01-01", "birth date, read as 2025-01-01, is after the diagnosis"),
        ("p2,2019-05-05,", "line 2 gives patient p2 diagnosis_date '2019-01-02', not '2019-05-05'"),
    ],
)
def test_a_bad_row_is_named_and_the_others_are_kept(load, row, cause):
    account = load(f"patient_id,diagnosis_date,birth_date\np2,2019-01-02,\n{row}\n", "--update", exits=1)
    assert cause in account
    assert "2 read, 1 added, 0 already there, 1 rejected" in account
    assert stored("p2").diagnosis_date == datetime.date(2019, 1, 2)


def test_an_ambiguous_date_order_is_asked_for_before_anything_is_stored(load):
    registry = "id,first seen,stage\n007,2019-01-01,IV\np2,01/02/2019,IV\n"
    options = "--patient-column", "id", "--diagnosis-column", "First Seen"
    assert "--date-order" in load(registry, *options, exits=1)
    assert stored("007").attributes == {}
    load(registry, *options, "--date-order", "dmy")
    assert stored("p2").diagnosis_date == datetime.date(2019, 2, 1)


def test_a_comma_is_read_by_its_column_and_a_total_is_no_patient(load):
    account = load("patient_id;score;income\n007;1,250;1,250\np2;0,5;980\nTotal;1,75;2,230\n")
    assert [as_number(stored("007").cell(column)) for column in ("score", "income")] == [1.25, 1250]
    assert "3 read, 2 added" in account
    assert "Rows of totals: 1" in account


def test_a_file_of_notes_is_refused(load, cli):
    assert "holds notes or labels" in cli("import-patients", "study.db", "notes.jsonl", exits=1).stderr
    with Project("study.db") as project:
        assert patient_columns(project) == []


@pytest.mark.parametrize(
    ("definition", "members"),
    [
        ("Stage = iv*", ["007", "p2"]),
        ("stage=IV", ["p2"]),
        ("stage in (II, IVA) AND age ≥ 70", ["p3"]),
        ("site = head and neck and sex is female", ["007"]),
        ('site = "Lung, NOS", côlon', ["p2", "p3"]),
        ("site = Lung, NOS", ["p2"]),
        ("site contains lung; bmi > 24,6", ["p2"]),
        ("bmi != 31.0", ["007"]),
        ("bmi is missing", ["p3"]),
        ("diagnosis date < 2019-03-25", ["p2"]),
    ],
)
def test_a_cohort_is_a_filter_as_people_type_it(load, cli, definition, members):
    load(CLEAN)
    assert f"{len(members)} of 3 patients" in cli("add-cohort", "study.db", "mine", definition).stderr
    with Project("study.db") as project:
        cohort = get_cohort(project, "Mine")
        assert [patient.patient_id for patient in cohort.among(iter_patients(project))] == members
    # What the app shows for editing means the same.
    cli("add-cohort", "study.db", "mine", cohort.definition)


@pytest.mark.parametrize(
    ("definition", "cause"),
    [
        ("stage = IV, 4", "No patient has stage = 4. They have: IVA (1), iv (1), II (1)"),
        ("stage >= III", "needs a number, or a date"),
        ("stage > 2", "cannot be tested"),
        ("grade = 2", "no column 'grade'"),
        ("stage IV", "compares nothing"),
        ("stage = II or sex = male", "joined only by and"),
    ],
)
def test_a_filter_that_cannot_be_meant_is_refused(load, cli, definition, cause):
    load(CLEAN)
    assert cause in cli("add-cohort", "study.db", "mine", definition, exits=1).stderr


def test_a_cohort_follows_the_table_and_is_replaced_only_when_told(load, cli):
    load(CLEAN)
    cli("add-cohort", "study.db", "mine", "stage = II")
    assert "is already stage = II" in cli("add-cohort", "study.db", "mine", "stage = IV", exits=1).stderr
    awkward = "o'neil:question?"
    load(f"patient_id,stage\n{awkward},II\n")
    with Project("study.db") as project:
        sql = f"select json_group_array(patient_id) from patients subject where {in_cohort(project, 'mine')}"
        assert json.loads(project.execute(sql).fetchone()[0]) == [awkward, "p3"]
    assert "mine 2 0 stage = II" in " ".join(cli("patients", "study.db").stdout.split())
    cli("remove-cohort", "study.db", "mine")
    assert "mine" not in cli("patients", "study.db").stdout
