"""Notes that their source has retracted, replaced or corrected, and notes that were once misread."""

import json

import pytest
from exports import CLARITY, FIELDS, attachment, document, report, stored, write, write_csv
from studies import exported, write_jsonl

DAY = "2024-01-02"
REPLACES = {"relatesTo": [{"code": "replaces", "target": {"reference": "DocumentReference/old"}}]}


def fhir(name, *resources):
    write_jsonl(name, resources)
    return name


def bundle(name, *resources, **more):
    entries = [{"resource": each} for each in resources]
    return write(name, json.dumps({"resourceType": "Bundle", "entry": entries} | more))


def clarity(name, version, contact, **more):
    return write_csv(name, [*CLARITY, *more], ["p", "n", version, contact, 1, f"Version {version}", *more.values()])


def test_an_addendum_does_not_move_a_note(cli):
    first, second, third = (clarity(f"{n}.csv", n, f"2024-0{n}-02") for n in (1, 2, 3))
    cli("import", "together.db", third, first)
    for file in (first, third, second):
        cli("import", "apart.db", file)
    for file in (third, first):
        cli("import", "late.db", file)
    assert stored("together.db") == stored("apart.db") == [["p", "n", DAY, "Version 3"]]
    assert "1 updated" in cli("import", "late.db", first, third).stderr
    assert "1 updated" in cli("import", "apart.db", clarity("s.csv", 3, DAY, DATE_OF_SERVIC_DTTM="2023-12-30")).stderr
    assert (stored("late.db")[0][2], stored("apart.db")[0][2]) == (DAY, "2023-12-30")


@pytest.mark.parametrize("mark", [{"DELETE_INSTANT_DTTM": "2024-04-21 09:00"}, {"NOTE_STATUS_C_NAME": "Deleted"}])
def test_a_deleted_note_leaves_its_chart_and_only_a_later_version_brings_it_back(cli, mark):
    cli("import", "study.db", clarity("signed.csv", 1, DAY))
    assert "have left their charts: 1" in cli("import", "study.db", clarity("deleted.csv", 1, DAY, **mark)).stderr
    assert "replaced, dropped: 1" in cli("import", "study.db", "signed.csv").stderr
    assert stored() == []
    cli("import", "study.db", clarity("again.csv", 2, DAY))
    cli("import", "study.db", "deleted.csv")
    assert stored() == [["p", "n", DAY, "Version 2"]]


def test_a_note_that_lacked_its_last_line_is_mended(cli):
    lines = [["p", "n", 1, DAY, 1, "No"], ["p", "n", 1, DAY, 2, "infarction"]]
    for rows in (lines[:1], lines):
        cli("import", "study.db", write_csv("a.csv", CLARITY, *rows))
    assert stored() == [["p", "n", DAY, "No infarction"]]


def test_a_row_in_error_is_dropped(cli):
    cli("import", "study.db", write_csv("n.csv", [*FIELDS, "ISERROR"], ["p", 1, DAY, "a", 1], ["p", 2, DAY, "b", ""]))
    assert stored() == [["p", "2", DAY, "b"]]


def test_a_replaced_note_leaves_its_chart_and_old_evidence_still_opens(cli):
    old = fhir("old.ndjson", document("p", "old", DAY, attachment("HbA1c 7.5% today.")))
    new = fhir("new.ndjson", document("p", "new", DAY, attachment("Well."), **REPLACES))
    assert "2 read, 1 added" in cli("import", "fresh.db", old, new).stderr
    cli("import", "study.db", old)
    cli("add-questions", "study.db", "n2c2")
    cli("run", "study.db")
    cli("import", "study.db", new)
    cli("import", "study.db", old)
    assert stored() == stored("fresh.db") == [["p", "new", DAY, "Well."]]
    answer = exported(cli, "rules", "--with-text")["HBA1C", "p"]
    assert (answer["stale"], answer["evidence"][0]["quote"]) == (True, "HbA1c 7.5% today.")


@pytest.mark.parametrize(
    ("written", "day"),
    [("2024-03-21T02:00:00Z", "2024-03-20"), ("2024-02-10T15:00:00Z", "2024-02-10"), ("2025-01-01T00:00:00Z", DAY)],
)
def test_a_note_written_during_a_stay_has_its_own_date(cli, written, day):
    period = {"start": f"{DAY}T09:00:00-05:00", "end": "2024-03-20T22:00:00-05:00"}
    note = document("p", "1", DAY, attachment("Well."))
    cli("import", "study.db", fhir("a.ndjson", note))
    cli("import", "study.db", fhir("a.ndjson", note | {"date": written, "context": {"period": period}}))
    assert stored() == [["p", "1", day, "Well."]]


def test_text_in_a_binary_or_a_conclusion(cli):
    inner = {"resourceType": "Binary", "id": "c"} | attachment("Contained")
    notes = [
        document("p", "1", DAY, {"url": "https://ehr.example/Binary/b"}),
        document("p", "2", DAY, {"url": "#c", "creation": "2024-02-02"}, contained=[inner], context=None)
        | {"date": None},
        report("p", "3", DAY, "") | {"presentedForm": [], "conclusion": "Benign"},
        report("p", "4", DAY, "Malignant") | {"status": "cancelled"},
    ]
    binary = {"resourceType": "Binary", "id": "b"} | attachment("Apart")
    cli("import", "study.db", fhir("a.ndjson", *notes), fhir("b.ndjson", binary))
    assert stored() == [["p", "1", DAY, "Apart"], ["p", "2", "2024-02-02", "Contained"], ["p", "3", DAY, "Benign"]]


@pytest.mark.parametrize("by", ["link", "total"])
def test_a_search_needs_all_of_its_pages(cli, by):
    total, own = ({"total": 2}, []) if by == "total" else ({}, [{"relation": "self", "url": "page2"}])
    first = bundle("1.json", report("p", "1", DAY, "a"), link=[{"relation": "next", "url": "page2"}], **total)
    assert "one page of more" in cli("import", "study.db", first, exits=1).stderr
    cli("import", "study.db", first, bundle("2.json", report("p", "2", DAY, "b"), link=own, **total))
    assert len(stored()) == 2


def test_a_misspelt_resource_is_not_passed_over(cli):
    file = fhir("a.ndjson", report("p", "1", DAY, "a") | {"resourceType": "diagnosticReport"})
    assert "none of FHIR's" in cli("import", "study.db", file, exits=1).stderr


def test_a_page_of_a_trial_search_says_that_there_are_more(study, cli):
    section = {"identificationModule": {"nctId": "NCT1"}, "eligibilityModule": {"eligibilityCriteria": "* Gout"}}
    page = {"studies": [{"protocolSection": section}]}
    first = json.dumps(page | {"nextPageToken": "x"})
    assert "one page of more" in cli("add-questions", study, write("1.json", first), exits=1).stderr
    assert "1 already there" in cli("add-questions", study, write("all.json", first + json.dumps(page))).stderr


def test_an_id_holds_no_control_character(study, cli):
    write("c.toml", '[[criterion]]\nid = "\\u001b[31mRED"\nquestion = "History of gout"')
    assert "control character" in cli("add-questions", study, "c.toml", exits=1).stderr


@pytest.mark.parametrize(
    ("misread", "body", "text"),
    [
        ("ECOG 31", r"{\rtf1 ECOG {\strike 3}1}", "ECOG 1"),
        ("ECOG 31", "<p>ECOG <del>3</del>1</p>", "ECOG 1"),
        ("Labs:", "Labs:\nHgb 9.1", "Labs:\nHgb 9.1"),
        ("Awful he says.\np2,n2,2024-01-15,Stroke", '"Awful he says.', '"Awful he says.'),
    ],
)
def test_importing_again_mends_what_was_misread_and_nothing_else(cli, misread, body, text):
    cli("import", "study.db", write_csv("a.csv", FIELDS, ["p", "n", DAY, misread]))
    for other in (r"{\rtf1 ECOG {\strike 3}2}", misread[:3], misread + " or not"):
        assert (
            "other text"
            in cli("import", "study.db", write_csv("a.csv", FIELDS, ["p", "n", DAY, other]), exits=1).stderr
        )
    write_csv("a.csv", FIELDS, ["p", "n", DAY, body])
    assert "1 updated" in cli("import", "study.db", "a.csv", "--dry-run").stderr
    assert "1 updated" in cli("import", "study.db", "a.csv").stderr
    assert stored() == [["p", "n", DAY, text]]


WRONG = "Acute stroke."
IN_ERROR = document("p", "d", DAY, attachment(WRONG), status="entered-in-error")
TWINS = [document("p", "d", DAY, attachment(WRONG)), report("p", "r", DAY, WRONG)]


@pytest.mark.parametrize(
    "imports",
    [
        [[IN_ERROR, TWINS[1]]],
        [[TWINS[1], IN_ERROR]],
        [[TWINS[1]], [IN_ERROR], TWINS],
        [TWINS, [IN_ERROR | {"content": []}, TWINS[1]]],
        [TWINS[::-1], [IN_ERROR | {"content": []}]],
        [TWINS, [TWINS[1] | {"status": "entered-in-error"}], TWINS],
    ],
)
def test_a_retraction_takes_the_same_text_in_the_other_resource(cli, imports):
    cli("import", "study.db", fhir("first.ndjson", report("p", "years-before", "2020-01-02", "Well.")))
    for resources in imports:
        cli("import", "study.db", fhir("next.ndjson", *resources))
    assert [text for *_, text in stored()] == ["Well."]


@pytest.mark.parametrize("order", [1, -1])
def test_a_text_that_is_filed_again_outlives_its_retraction(cli, order):
    cli("import", "study.db", fhir("first.ndjson", *TWINS[::-1]))
    cli("import", "study.db", fhir("next.ndjson", *[IN_ERROR, TWINS[0] | {"id": "again"}][::order]))
    assert [text for *_, text in stored()] == [WRONG]


def test_the_same_words_of_another_year_are_not_retracted(cli):
    cli("import", "study.db", fhir("both.ndjson", report("p", "r", "2020-01-02", WRONG), IN_ERROR))
    assert stored() == [["p", "r", "2020-01-02", WRONG]]


@pytest.mark.parametrize(
    ("text", "diabetes", "ecog"),
    [
        ("\uf0a8 Diabetes \uf0fe Asthma\nECOG: \uf06f 0 \uf06f 1 \uf078 2", "not met", "2"),
        ("\uf0fe Diabetes\n\uf0a8 Asthma\nECOG: \uf0fd 0 \uf071 1 \uf071 2", "met", "0"),
        ("\uf0a3 Diabetes \uf052 Asthma\nECOG: \uf0a3 0 \uf054 1 \uf0a3 2", "not met", "1"),
        ("\uf0b7 Diabetes\n\uf0b7 ECOG 3", "met", "3"),
    ],
)
def test_boxes_pasted_into_plain_text_are_read(cli, text, diabetes, ecog):
    cli("import", "study.db", write_csv("notes.csv", FIELDS, ["p", "n", DAY, text]))
    cli("add-questions", "study.db", write("dm.toml", '[[criterion]]\nid = "DM"\nquestion = "History of diabetes"'))
    cli("add-questions", "study.db", "ps")
    cli("run", "study.db", "--workers", 1)
    answers = {question: row["value"] for (question, _), row in exported(cli, "rules").items()}
    assert answers == {"DM": diabetes, "ECOG": ecog}
