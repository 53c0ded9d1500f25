import csv
import json
from pathlib import Path

import pytest
from driving import running
from model_server import structured
from studies import exported, write_jsonl

HEADER = "patient_id,date,name,value,unit,end_date,code,kind,normal_range,status\n"


def add_rows(cli, *rows, exits=0, header=HEADER, name="rows.csv"):
    width = header.count(",")
    Path(name).write_text(
        header + "".join(row + "," * (width - len(next(csv.reader([row]))) + 1) + "\n" for row in rows)
    )
    return cli("import-facts", "study.db", name, exits=exits).stderr


def answer(cli, question, more=""):
    Path("q.toml").write_text(f'[[criterion]]\nid = "Q"\nquestion = "{question}"\n{more}')
    cli("add-questions", "study.db", "q.toml")
    cli("run", "study.db", "--name", "r", "--as-of", "2024-06-01", "--workers", 1)
    return exported(cli, "r")["Q", "p"]["value"]


@pytest.mark.parametrize(
    ("row", "question", "value"),
    [
        ("2024-05-01,Creatinine [Mass/volume] in Serum or Plasma,2.4,mg/dL", "Creatinine > 2 mg/dL", "met"),
        ("2024-05-01,CREATININE,150,umol/L", "Creatinine > 2 mg/dL", "not met"),
        ('2024-05-01,"Creatinine, urine",12,mg/dL', "Creatinine > 2 mg/dL", "not met"),
        ("2024-07-01,Creatinine,2.4,mg/dL", "Creatinine > 2 mg/dL", "not met"),
        ("2024-05-01,Platelets [#/volume] in Blood by Automated count,80,10*3/uL", "Platelets < 100,000/uL", "met"),
        ("2024-05-01,Hemoglobin A1c/Hemoglobin.total in Blood,8.1,%", "HbA1c > 7%", "met"),
        ("2024-05-01,Systolic Blood Pressure,170,mm[Hg]", "Systolic blood pressure > 160 mmHg", "met"),
        ("2024-05-01,Glomerular filtration rate/1.73 sq M.predicted,25,mL/min/{1.73_m2}", "eGFR < 30", "met"),
        ("2024-05-01,ALT,130,U/L,,,,10-70", "ALT > 2.5 x ULN", "not met"),
        ("2024-05-01,ALT,90,U/L,,,,5-30", "ALT > 2.5 x ULN", "met"),
        ("2024-05-01,ECOG,3", "ECOG 0 or 1", "not met"),
        ("2020-01-01,DM2 w/o cmp,,,,E11.9", "Type 2 diabetes", "met"),
        ("2020-01-01,Family history of stroke,,,,Z82.3", "History of stroke", "not met"),
        ("2024-04-01,Myocardial infarction (disorder)", "Myocardial infarction within 6 months", "met"),
        ("2020-04-01,Myocardial infarction,,,2024-05-01", "Myocardial infarction within 6 months", "not met"),
        ("2024-04-01,Old myocardial infarction,,,,I25.2", "Myocardial infarction within 6 months", "not met"),
        ("2020-01-01,Warfarin Sodium 5 MG Oral Tablet", "Currently taking warfarin", "met"),
        ("2020-01-01,Warfarin 5 MG Oral Tablet,,,2024-03-01", "Currently taking warfarin", "not met"),
        ("2020-01-01,Warfarin 5 MG Oral Tablet,,,2024-09-01", "Currently taking warfarin", "met"),
        ("2020-01-01,Warfarin 5 MG Oral Tablet,,,2024-05-20", "Warfarin within 4 weeks", "met"),
        ("2020-01-01,Amoxicillin 500 MG Oral Capsule", "Currently taking antibiotics", "not met"),
        ("2020-01-01,Aspirin,,,,,allergy", "Currently taking aspirin", "not met"),
        ("2020-01-01,Aspirin,,,,,allergy", "Allergy to aspirin", "met"),
        ("2024-05-01,Generalized anxiety disorder 7 item total score,0", "Anxiety", "not met"),
        ("2024-05-01,Testosterone,300,ng/dL", "Currently taking testosterone", "not met"),
        ("2024-05-01,HIV,Non-reactive", "HIV infection", "not met"),
        ("2024-05-01,EGFR,L858R mutation detected", "EGFR mutation", "met"),
        ("2024-05-01,Stroke,,,,,,,entered-in-error", "History of stroke", "not met"),
    ],
)
def test_a_row_answers(cli, row, question, value):
    add_rows(cli, "p,2019-01-01,Sprained ankle", f"p,{row}")
    assert answer(cli, question) == value


@pytest.mark.parametrize(("codes", "value"), [('["Z99"]', "met"), ('["Z99.2"]', "not met")])
def test_a_criterion_lists_codes(cli, codes, value):
    add_rows(cli, "p,2024-01-01,Dep on machine,,,,Z99.89")
    assert answer(cli, "On the register", f"codes = {codes}") == value


def test_the_account_and_a_second_import(cli):
    rows = "p,2024-01-01,Gout", "p,2024-01-01,Zorb index,4", "p,2024-01-02,Zorb index,5", "p,someday,Gout"
    first = add_rows(cli, *rows, exits=1)
    assert "4 read, 3 added, 0 already there, 1 rejected" in first
    assert "2: Zorb index" in first
    assert "0 added, 3 already there" in add_rows(cli, *rows[:3])


def test_a_retraction_takes_a_stored_row_out_for_good(cli):
    rows = "p,2024-01-01,Stroke", "p,2024-01-01,Gout"
    add_rows(cli, *rows)
    assert answer(cli, "History of stroke") == "met"
    add_rows(cli, "p,2024-01-01,Stroke,,,,,,,Deleted")
    assert exported(cli, "r", "--with-text")["Q", "p"]["stale"]
    add_rows(cli, *rows)
    assert answer(cli, "History of stroke") == "not met"


def test_withdrawal_removes_rows_and_keeps_them_out(cli):
    add_rows(cli, "WDX991,2024-01-01,Zorb index,4", "p,2024-01-01,Gout")
    cli("withdraw", "study.db", "WDX991", "--yes")
    assert "withdrawn: 1" in add_rows(cli, "WDX991,2024-01-01,Zorb index,4", exits=1)
    assert b"Zorb" not in Path("study.db").read_bytes()


def test_clarity(cli):
    header = (
        "PAT_ID,RESULT_DATE,COMPONENT_NAME,ORD_VALUE,REFERENCE_UNIT,REFERENCE_LOW,REFERENCE_HIGH,LAB_STATUS_C_NAME\n"
    )
    add_rows(
        cli, "p,5/20/2024,ALT (SGPT),90,U/L,5,30,Final", "p,5/21/2024,ALT (SGPT),9,U/L,5,30,Canceled", header=header
    )
    assert answer(cli, "ALT > 2.5 x ULN") == "met"
    coded = "PAT_ID,NOTED_DATE,DX_NAME,PROBLEM_STATUS_C\n"
    assert "status in words" in add_rows(cli, "p,2024-01-01,Gout,3", header=coded, exits=1)


def test_omop_with_its_concepts_and_people(cli):
    Path("omop").mkdir()
    tables = {
        "CONCEPT": "concept_id\tconcept_name\tvocabulary_id\tconcept_code\n"
        "7\tCreatinine [Mass/volume] in Serum\tLOINC\t2160-0"
        "\n8\tmicromole per liter\tUCUM\tumol/L\n",
        "measurement": "person_id,measurement_concept_id,measurement_date,value_as_number,unit_concept_id\n"
        "p,7,2024-05-01,250,8",
        "person": "person_id,gender_concept_id,birth_datetime\np,8532,1950-01-01 00:00:00",
    }
    for name, text in tables.items():
        Path(f"omop/{name}.csv").write_text(text)
    cli("import-facts", "study.db", "omop")
    assert (answer(cli, "Creatinine > 2.5 mg/dL"), answer(cli, "Age over 70")) == ("met", "met")


def test_fhir_rows_come_with_import_and_a_later_version_replaces_one(cli):
    about = {"subject": {"reference": "Patient/p"}, "effectiveDateTime": "2024-05-01"}
    systolic = {"code": {"text": "Systolic blood pressure"}, "valueQuantity": {"value": 170, "unit": "mm[Hg]"}}
    drug = {
        "resourceType": "MedicationStatement",
        "id": "s",
        "medicationReference": {"reference": "Medication/m"},
        **about,
    }
    resources = [
        {"resourceType": "Observation", "id": "o", "code": {"text": "Panel"}, "component": [systolic], **about},
        drug | {"status": "active"},
        {"resourceType": "Medication", "id": "m", "code": {"text": "Warfarin"}},
    ]
    write_jsonl("all.ndjson", resources)
    assert "Rows: 2 read, 2 added" in cli("import", "study.db", "all.ndjson").stderr
    assert (answer(cli, "Systolic blood pressure > 160 mmHg"), answer(cli, "Taking warfarin")) == ("met", "met")
    write_jsonl("all.ndjson", [drug | {"status": "entered-in-error"}])
    cli("import", "study.db", "all.ndjson")
    assert answer(cli, "Taking warfarin") == "not met"


@pytest.fixture
def answered(cli):
    add_rows(cli, "p,2024-05-01,Creatinine,2.4,mg/dL")
    answer(cli, "Creatinine > 2 mg/dL")


def test_exports_keep_rows_apart_from_spans(cli, answered):
    record = exported(cli, "r", "--with-text")["Q", "p"]
    assert record["evidence"] == []
    assert record["rows"] == [{"row_id": 1, "date": "2024-05-01", "cited": True, "quote": "Creatinine: 2.4 mg/dL"}]
    assert "Creatinine" not in json.dumps(exported(cli, "r")["Q", "p"])
    cli("export", "study.db", "out.csv", "--source", "r")
    (row,) = csv.DictReader(Path("out.csv").read_text("utf-8-sig").splitlines())
    assert (row["evidence"], row["rows"]) == ("", "1")
    cli("export", "study.db", "omop.csv", "--source", "r", "--format", "omop", "--with-text")
    assert len(Path("omop.csv").read_text().splitlines()) == 1
    cli("export", "study.db", "tasks.json", "--source", "r", "--format", "label-studio", "--with-text")
    assert "Creatinine: 2.4" in json.loads(Path("tasks.json").read_text())[0]["data"]["text"]


@pytest.mark.parametrize("options", [(), ("--full-text",)])
def test_a_model_is_shown_the_row(cli, answered, server, options):
    server.script = lambda call: structured("met")
    cli("run", "study.db", "--name", "m", *server.options, *options)
    assert "Creatinine: 2.4 mg/dL" in server.calls[0].prompt


async def test_rows_are_imported_in_the_app(cli, answered):
    Path("more.csv").write_text("patient_id,date,name\np,2024-05-02,Gout\n")
    async with running(Path("study.db")) as user:
        await user.press("go:facts")
        await user.type("more.csv")
        await user.press("enter")
    assert answer(cli, "Gout") == "met"


async def test_review_shows_the_row_and_so_does_a_packet(cli, answered):
    async with running(Path("study.db")) as user:
        await user.press("r")
        assert "Creatinine: 2.4 mg/dL" in user.screen
    cli("sample", "study.db", "s", "--size", 1)
    cli("packet", "study.db", "s", "packet.db", "--reviewer", "dee")
    async with running(Path("packet.db")) as user:
        assert "Creatinine: 2.4 mg/dL" in user.screen
        await user.press("y")
    assert "1 added" in cli("merge", "study.db", "packet.db").output
    assert not exported(cli)["Q", "p"]["stale"]
