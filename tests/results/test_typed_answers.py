"""Numbers, dates and lists: as labels, as a model's replies, in evaluation and in exports."""

import json

import pytest
from abstracting import ask, column, dataset, label, read_csv
from model_server import structured
from studies import exported

from chartsift.store.project import Project
from chartsift.store.report.findings import Subject, gather

pytestmark = pytest.mark.usefixtures("valued")

LABELS = """p1,,EF,30
p2,,EF,57.5
p3,,EF,not reported
p1,,STROKE,2015
p2,,STROKE,2020-01-15
p1,,DRUGS,Warfarin;apixaban
p2,,DRUGS,none
p1,,SMOKING,former
p1,p1-1,PAIN,6"""


def values(cli, source="gold"):
    return {key: row["value"] for key, row in exported(cli, source).items()}


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ("p1,,EF,met", "'met' is not a number from 0 to 100 in %"),
        ("p1,,EF,35 kg", "not a number from 0 to 100 in %"),
        ("p1,,EF,1e400", "not a number"),
        ("p1,,EF,30-35", "not a number"),
        ("p1,p1-1,PAIN,11", "from 0 to 10"),
        ("p1,,STROKE,03/04/2019", "YYYY-MM-DD"),
        ("p1,,STROKE,2019-02-30", "YYYY-MM-DD"),
        ("p1,,DRUGS,none; warfarin", "names parted by ;"),
        ("p1,,SMOKING,35", "one of never, former, current"),
    ],
)
def test_a_label_of_the_wrong_type_is_refused_alone(cli, row, cause):
    assert cause in label(cli, f"{row}\np2,,EF,50", exits=1).stderr
    assert values(cli) == {("EF", "p2"): "50"}


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"question": "Weight", "unit": "mg/dL"}, "cannot be measured in mg/dL"),
        ({"question": "Weight", "take": "biggest"}, "line 4, field `take`"),
        ({"question": "Weight", "type": "date", "choices": ["a", "b"]}, "`choices` make a category"),
        ({"question": "Side", "choices": ["Left", "left"]}, "differ only in case"),
        ({"question": "Weight", "units": "kg"}, "Did you mean `unit`"),
        ({"question": "???"}, "names nothing"),
    ],
)
def test_a_mistake_in_a_variable_is_named(cli, fields, cause):
    assert cause in ask(cli, exits=1, id="NEW", **fields)


def test_a_variable_changes_its_type_until_it_has_labels(cli):
    ask(cli, id="EF", question="Ejection fraction", choices=["<40", ">=40"])
    cli("run", "study.db")
    assert column(dataset(cli), "EF") == ["<40", ">=40", ""]
    label(cli, "p1,,EF,<40")
    assert "taken by EF, a category" in ask(cli, exits=1, id="EF", question="Ejection fraction")


def test_what_is_derived_is_shown_with_the_values_found(cli):
    shown = cli("variable", "study.db", "Lowest LVEF")
    assert 'type = "number"\nunit = "%"\nrange = [0.0, 100.0]\ntake = "lowest"' in shown.stdout
    assert "In 3 patients: 2 from 25 to 57.5 (median 25), 1 not reported." in shown.stderr


def test_each_type_has_its_figures(cli):
    label(cli, LABELS)
    figures = json.loads(cli("evaluate", "study.db", "--json").stdout)["questions"]
    ef, stroke, drugs = figures["EF"], figures["STROKE"], figures["DRUGS"]
    assert (ef["accuracy"], ef["agreement"], ef["mean_error"]) == (pytest.approx(2 / 3), 0.5, 2.5)
    assert ef["mean_error_ci"] == [0, 5]
    assert (stroke["agreement"], stroke["mean_error"], stroke["mean_absolute_error"]) == (0.5, -5, 5)
    assert (drugs["precision"], drugs["recall"], drugs["found"]) == (1, 0.5, 0.5)
    assert drugs["precision_ci"][0] < 1
    assert figures["SMOKING"]["levels"]["former"]["sensitivity"] == 1
    cli("report", "study.db", "report.html")
    ask(cli, id="EF", question="Ejection fraction", tolerance=5)
    cli("run", "study.db")
    assert json.loads(cli("evaluate", "study.db", "--json").stdout)["questions"]["EF"]["accuracy"] == 1


def test_a_figure_opens_the_cases_that_lower_it(cli):
    label(cli, LABELS)
    with Project("study.db") as project:
        tables = {table.title: {row[0].text: row for row in table.rows} for table in gather(project, Subject()).tables}
        for question, figure in (("EF", "Agreement"), ("DRUGS", "Recall")):
            assert tables[f"{question}: agreement"][figure][2].opens(project).case_filter.only == (("p1", None),)


def test_reviewers_agree_as_the_type_has_it(cli):
    ask(cli, id="EF", question="Ejection fraction", tolerance=2)
    label(cli, "p1,,EF,35\np2,,EF,50\np1,,STROKE,2015", "--reviewer", "ana")
    label(cli, "p1,,EF,36\np2,,EF,60\np1,,STROKE,2015-03", "--reviewer", "robert")
    assert values(cli) == {("EF", "p1"): "36"}
    found = json.loads(cli("agreement", "study.db", "--json").stdout)
    ef, stroke = (found.get("questions", found)[id_] for id_ in ("EF", "STROKE"))
    assert (ef["pairs"][0]["agreement"], ef["to_adjudicate"], stroke["to_adjudicate"]) == (0.5, 1, 1)


def test_a_model_answers_each_type_and_a_reply_of_the_wrong_type_fails(cli, server):
    replies = {"Ejection": 35.0, "Smoking": "Former", "stroke": "last spring", "anticoagulants": "Warfarin; apixaban"}
    replies |= {"Pain": "6", "Heart failure": "yes"}
    server.script = lambda call: structured(
        next(v for k, v in replies.items() if k in call.prompt.split("</chart>")[1])
    )
    cli("sample", "study.db", "all", "--size", 3)
    account = cli("run", "study.db", *server.options, "--sample", "all", exits=3).stderr
    assert "could not be read as a date as YYYY-MM-DD" in account
    said = exported(cli, "m")
    given = [said[id_, "p1"]["value"] for id_ in ("EF", "SMOKING", "STROKE", "DRUGS")]
    assert given == ["35", "former", "failed", "apixaban; warfarin"]
    assert (said["PAIN", "p1-1"]["value"], said["PAIN", "p1-3"]["basis"]) == ("6", "silence")
    assert said["EF", "p1"]["evidence"][0]["cited"]
    assert any("Use the [b]echo report." in call.prompt and "EF 25%" in call.prompt for call in server.calls)
    assert not any("Phone call" in call.prompt for call in server.calls)
    assert dataset(cli)["p1"]["EF_source"] == "model"


@pytest.mark.parametrize(
    ("name", "format_"),
    [("a.csv", "csv"), ("a.xlsx", "xlsx-wide"), ("a.csv", "redcap"), ("a.json", "label-studio"), ("a.jsonl", "jsonl")],
)
def test_typed_labels_come_back_from_an_export(cli, name, format_):
    ask(cli, id="ABO", question="Blood type", choices=["A+", "A-", "O, rare"])
    label(cli, f'{LABELS}\np1,,ABO,A-\np2,,ABO,"O, rare"')
    cli("export", "study.db", name, "--format", format_, "--with-text")
    cli("import-labels", "study.db", name, "--reviewer", "copy")
    assert values(cli, "copy") == values(cli, "reference")


def test_redcap_s_fields_are_typed(cli):
    label(cli, LABELS)
    cli("export", "study.db", "a.csv", "--format", "redcap")
    validation = "Text Validation Type OR Show Slider Number"
    fields = read_csv("a-dictionary.csv")
    assert [fields[name][validation] for name in ("ef", "stroke", "drugs")] == ["number", "date_ymd", ""]
    assert (fields["smoking"]["Field Type"], fields["pain"]["Text Validation Max"]) == ("radio", "10")
    assert (read_csv("a.csv")["p3"]["ef"], read_csv("a.csv")["p3"]["ef_value_is"]) == ("", "not_reported")
