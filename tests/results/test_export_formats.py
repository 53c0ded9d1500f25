import base64
import json
from pathlib import Path
from xml.etree import ElementTree

import openpyxl
import pytest
from exports import FIELDS, read_csv, stored, write_csv
from fhir.resources.R4B.observation import Observation
from studies import exported, read_jsonl, write_jsonl

from chartsift.store.answers.log import get_answer, retract_label
from chartsift.store.answers.questions import get_question
from chartsift.store.answers.sources import get_source

ODD_ID = "=1+1"
ROUND_TRIPS = {
    "jsonl": "out.jsonl",
    "csv": "out.csv",
    "xlsx": "out.xlsx",
    "label-studio": "out.json",
    "csv-wide": "out.csv",
    "xlsx-wide": "out.xlsx",
    "redcap": "out.csv",
}


@pytest.fixture
def ana(study, cli):
    """Labels of every value, with a comment and marks, on a patient whose id looks like a formula."""
    notes = [[ODD_ID, "007", "2020-01-01", "- ECOG 3 ≥ 😀\x0c\r\nWell ]]>"], [ODD_ID, "008", "2020-02-01", "An MI."]]
    cli("import", study, write_csv("odd.csv", FIELDS, *notes))
    labels = [
        (ODD_ID, "007", "ECOG", "3", "=SUM(A1)", [{"note_id": "007", "start": 0, "end": 16}]),
        (ODD_ID, None, "MI-6MOS", "met", "", [{"note_id": "008", "start": 3, "end": 5}]),
        ("p1", None, "MI-6MOS", "unknown", "", []),
        ("p1", None, "HBA1C", "not met", "", []),
        ("p4", "p4-1", "ECOG", "not reported", "", []),
    ]
    keys = "patient_id", "note_id", "question", "value", "comment", "evidence"
    write_jsonl("ana.jsonl", [dict(zip(keys, label, strict=True)) for label in labels])
    cli("import-labels", study, "ana.jsonl", "--reviewer", "ana")


@pytest.mark.parametrize("format_", ROUND_TRIPS)
def test_what_goes_out_comes_back_equal(ana, cli, format_):
    cli("export", "study.db", ROUND_TRIPS[format_], "--source", "ana", "--format", format_, "--with-text")
    cli("import-labels", "study.db", ROUND_TRIPS[format_], "--reviewer", "ben")
    kept = ["value"] if format_.endswith(("wide", "redcap")) else ["value", "comment", "evidence"]
    first, second = (
        {case: [row[key] for key in kept] for case, row in exported(cli, who, "--with-text").items()}
        for who in ("ana", "ben")
    )
    assert len(first) == 5
    assert first == second


def test_no_cell_of_a_workbook_is_a_formula_or_a_number(ana, cli):
    cli("export", "study.db", "out.xlsx", "--source", "ana", "--with-text")
    cells = [cell for row in openpyxl.load_workbook("out.xlsx").active for cell in row if cell.value is not None]
    assert {cell.data_type for cell in cells} == {"s"}
    assert {ODD_ID, "007", "=SUM(A1)"} <= {cell.value for cell in cells}


@pytest.mark.parametrize("format_", ["jsonl", "csv", "csv-wide", "n2c2", "redcap", "mcode", "omop", "label-studio"])
def test_no_note_text_leaves_unasked(study, cli, format_):
    Path("out").mkdir()
    needs_text = format_ in ("omop", "label-studio")
    said = cli("export", study, "out/file", "--source", "pilot", "--format", format_, exits=int(needs_text)).stderr
    written = "".join(file.read_text("utf-8") for file in Path("out").rglob("*") if file.is_file())
    assert ("--with-text" in said and not written) if needs_text else (written and "Admitted" not in written)


def test_n2c2_leaves_out_unknown_and_says_so(ana, cli):
    said = cli("export", "study.db", "xml", "--source", "ana", "--format", "n2c2", "--with-text").stderr
    assert "Left out 1, as n2c2 XML cannot hold unknown" in said
    assert "Left out 2, as n2c2 holds only criteria" in said
    tags = ElementTree.parse("xml/p1.xml").find("TAGS")
    assert [(tag.tag, tag.get("met")) for tag in tags] == [("HBA1C", "not met")]

    cli("import", "back.db", "xml")
    assert [(row[0], row[2]) for row in stored("back.db")] == [(row[0], row[2]) for row in stored()[:4]]
    assert exported(cli, "reference", project="back.db")["MI-6MOS", ODD_ID]["value"] == "met"
    cli("import-labels", "study.db", "xml", "--reviewer", "ben")
    assert set(exported(cli, "ben")) == {("MI-6MOS", ODD_ID), ("HBA1C", "p1")}


def test_redcap_codes_are_in_its_dictionary_and_a_withdrawn_label_has_one(project, cli):
    reference = get_source(project, "reference")
    retract_label(project, get_answer(project, reference, get_question(project, "ECOG"), "p1", "p1-1").id)
    assert "replaces all" in cli("export", project.path, "out.csv", "--format", "redcap").stderr
    data, fields = read_csv("out.csv"), {row["Variable / Field Name"]: row for row in read_csv("out-dictionary.csv")}
    assert next(iter(data[0])) == next(iter(fields)) == "record_id"
    for name in ("mi_6mos", "ecog"):
        codes = {
            choice.split(",")[0].strip()
            for choice in fields[name]["Choices, Calculations, OR Slider Labels"].split("|")
        }
        assert {row[name] for row in data} - {""} <= codes
    of_p1 = [(row["redcap_repeat_instance"], row["mi_6mos"], row["ecog"]) for row in data if row["record_id"] == "p1"]
    assert of_p1 == [("", "1", ""), ("1", "", "withdrawn"), ("2", "", "not_reported")]


@pytest.mark.parametrize(("source", "status"), [("pilot", "preliminary"), ("gold", "final")])
def test_mcode_is_valid_fhir_and_keeps_a_karnofsky_score(study, cli, source, status):
    assert "not reported" in cli("export", study, "ps.ndjson", "--source", source).stderr
    by_patient = {o.subject.identifier.value: o for o in map(Observation.model_validate, read_jsonl("ps.ndjson"))}
    ecog, karnofsky = by_patient["p1"], by_patient["p2"]
    assert (ecog.code.coding[0].code, ecog.valueInteger, str(ecog.effectiveDateTime)) == ("89247-1", 1, "2019-06-11")
    assert (karnofsky.code.coding[0].code, karnofsky.valueInteger, karnofsky.status) == ("89243-0", 60, status)
    assert (karnofsky.subject.reference, karnofsky.derivedFrom[0].reference) == (None, None)
    assert karnofsky.derivedFrom[0].identifier.value == "p2-1"


def test_mcode_refers_to_a_servers_own_ids_as_such(project, cli):
    attachment = {"contentType": "text/plain", "data": base64.b64encode(b"ECOG 1.").decode()}
    document = {"resourceType": "DocumentReference", "id": "d7", "subject": {"reference": "Patient/f9"}}
    write_jsonl("fhir.ndjson", [document | {"status": "current", "content": [{"attachment": attachment}]}])
    cli("import", "study.db", "fhir.ndjson")
    cli("run", "study.db", "--name", "pilot")
    cli("export", "study.db", "ps.ndjson", "--source", "pilot")
    first = read_jsonl("ps.ndjson")[0]
    assert (first["subject"], first["derivedFrom"]) == (
        {"reference": "Patient/f9"},
        [{"reference": "DocumentReference/d7"}],
    )


def test_a_note_nlp_row_has_an_id_of_its_own_in_every_export(study, cli):
    def rows(*options):
        cli("export", study, "nlp.csv", "--format", "omop", "--with-text", "--force", *options)
        return {row["note_nlp_id"]: row for row in read_csv("nlp.csv")}

    cli("run", study, "--name", "second")
    cli("add-cohort", study, "third", "patient_id = p3")
    pilot, part = rows("--source", "pilot"), rows("--source", "pilot", "--cohort", "third")
    assert not pilot.keys() & rows("--source", "second").keys()
    assert part == {id_: row for id_, row in pilot.items() if row["note_id"] == "p3-1"}
    assert {row["term_temporal"] for row in pilot.values()} == {"", "past"}
    old = next(row for row in part.values() if "question=MI-6MOS" in row["term_modifiers"])
    assert (old["term_temporal"], "date=2009" in old["term_modifiers"]) == ("past", True)


def test_note_nlp_marks_what_does_not_exist(study, cli):
    cli("export", study, "nlp.csv", "--source", "pilot", "--format", "omop", "--with-text")
    rows = [row for row in read_csv("nlp.csv") if "question=MI-6MOS" in row["term_modifiers"]]
    found = [(row["note_id"], row["lexical_variant"], row["offset"], row["term_exists"]) for row in rows]
    assert found[:3] == [
        ("p1-1", "NSTEMI", "14", "Y"),
        ("p1-1", "myocardial infarction", "35", "N"),
        ("p2-1", "myocardial infarction", "3", "N"),
    ]


def test_a_run_becomes_label_studio_predictions(study, cli):
    cli("export", study, "tasks.json", "--source", "pilot", "--with-text")
    controls = {element.get("name") for element in ElementTree.parse("tasks-interface.xml").iter()}
    results = [
        (task["data"]["text"], result)
        for task in json.loads(Path("tasks.json").read_bytes())
        for result in task["predictions"][0]["result"]
    ]
    assert {result["from_name"] for _, result in results} <= controls
    spans = [(text, result["value"]) for text, result in results if result["type"] == "labels"]
    assert spans
    assert all(text[span["start"] : span["end"]] == span["text"] for text, span in spans)


def test_by_split(study, cli):
    cli("import", study, write_csv("test.csv", FIELDS, stored()[2]), "--split", "test")
    assert set(exported(cli, "gold", "--split", "test")) == {("MI-6MOS", "p2"), ("ECOG", "p2-1")}


def test_an_input_is_never_replaced(study, cli):
    for name in ("notes.jsonl", "labels.csv"):
        before = Path(name).read_bytes()
        assert "imports from" in cli("export", study, name, "--force", exits=1).stderr
        assert Path(name).read_bytes() == before
    Path("mine").mkdir()
    Path("mine/thesis.txt").write_text("mine")
    assert "other files" in cli("export", study, "mine", "--format", "n2c2", "--force", exits=1).stderr


def test_an_export_that_fails_leaves_the_old_file(study, cli, monkeypatch):
    monkeypatch.setattr("chartsift.store.writers.tables.EXCEL_ROW_LIMIT", 3)
    Path("out.xlsx").write_text("old")
    before = sorted(Path().iterdir())
    assert "at most 3 rows" in cli("export", study, "out.xlsx", "--force", exits=1).stderr
    assert (sorted(Path().iterdir()), Path("out.xlsx").read_text()) == (before, "old")
