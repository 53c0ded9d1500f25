"""From typed answers to one row for each patient."""

import json
from pathlib import Path

import pytest
from abstracting import ask, column, dataset, label, read_csv
from driving import running
from openpyxl import load_workbook
from studies import exported, note, write_jsonl

pytestmark = pytest.mark.usefixtures("valued")


def cells(row, name):
    return row[name], row[f"{name}_date"], row[f"{name}_source"]


def test_a_row_has_gold_where_there_is_gold_and_predictions_elsewhere(cli):
    label(cli, "p1,,EF,25.0 %\np2,,SMOKING,not reported")
    account = cli("dataset", "study.db", "data.csv").stderr
    rows = read_csv("data.csv")
    assert cells(rows["p1"], "EF") == ("25", "2020-01-10", "label")
    assert cells(rows["p2"], "EF") == ("57.5", "2020-02-01", "rules")
    assert cells(rows["p3"], "EF") == ("", "", "")
    assert cells(rows["p1"], "PAIN") == ("2", "2020-06-10", "rules")
    assert column(rows, "HF") == ["1", "0", "1"]
    assert column(rows, "SMOKING") == ["former", "", "current"]
    assert column(rows, "STROKE") == ["2015-03", "2020-01-05", ""]
    assert column(rows, "DRUGS") == ["apixaban", "", ""]
    assert "Empty: 6 not reported, 1 unknown" in account
    codebook = read_csv("data-codebook.csv")
    assert list(codebook) == list(rows["p1"])
    assert [codebook["EF"][name] for name in ("type", "unit", "filled", "not_reported")] == ["number", "%", "2", "1"]


def test_stale_answers_are_empty_and_counted(cli):
    label(cli, "p2,,EF,60")
    ask(cli, id="EF", question="Ejection fraction", take="lowest")
    assert "3 stale" in cli("dataset", "study.db", "data.csv").stderr
    cli("run", "study.db")
    assert column(dataset(cli), "EF") == ["25", "", ""]


def test_numbers_stay_numbers_and_text_stays_text(cli):
    ask(cli, id="T", question="T-score")
    ask(cli, id="KIND", question="Kind", choices=["=1+1", "other"])
    label(cli, "p1,,T,-2.5\np1,,KIND,'=1+1")
    assert (dataset(cli)["p1"]["T"], dataset(cli)["p1"]["KIND"]) == ("-2.5", "'=1+1")
    cli("dataset", "study.db", "data.xlsx")
    row = {head.value: cell for head, cell in zip(*list(load_workbook("data.xlsx").active)[:2], strict=True)}
    assert (row["T"].value, row["HF"].value, row["KIND"].data_type) == (-2.5, 1, "s")
    assert Path("data-codebook.xlsx").exists()


def test_a_name_that_is_a_question_and_a_column_is_refused(cli):
    Path("patients.csv").write_text("patient_id,smoking\np1,yes\n")
    cli("import-patients", "study.db", "patients.csv")
    for command in (("dataset", "study.db", "data.csv"), ("add-cohort", "study.db", "c", "smoking = yes")):
        assert "question SMOKING and the column smoking" in cli(*command, exits=1).stderr
    assert not Path("data.csv").exists()


@pytest.mark.parametrize(
    ("filters", "members"),
    [
        (["HF = met", "EF < 40"], ["p1"]),
        (["hf = 0"], ["p2"]),
        (["EF is missing"], ["p3"]),
        (["SMOKING != never"], ["p1", "p3"]),
        (["STROKE < 2020"], ["p1"]),
        (["STROKE = 2020"], ["p2"]),
        (["STROKE > 2015-03-10"], ["p2"]),
        (["DRUGS contains apixaban", "PAIN <= 2"], ["p1"]),
    ],
)
def test_a_cohort_tests_values_in_the_dataset(cli, filters, members):
    cli("add-cohort", "study.db", "c", *filters)
    assert list(dataset(cli, "--cohort", "c")) == members


@pytest.mark.parametrize(
    ("wrong", "cause"),
    [("EF < low", "not a number"), ("HF = unknown", "HF is missing"), ("SMOKING > never", "no order")],
)
def test_a_filter_that_its_question_cannot_answer_is_refused(cli, wrong, cause):
    assert cause in cli("add-cohort", "study.db", "c", wrong, exits=1).stderr


def test_a_cohort_follows_labels_and_a_run_keeps_to_it(cli):
    cli("add-cohort", "study.db", "low", "EF < 40")
    label(cli, "p3,,EF,20")
    cli("run", "study.db", "--name", "few", "--cohort", "low")
    assert {row["patient_id"] for row in exported(cli, "few").values()} == {"p1", "p3"}
    assert column(dataset(cli), "EF") == ["35", "57.5", "20"]
    assert column(dataset(cli, "--run", "few"), "EF") == ["35", "", "20"]
    assert "give answers away" in cli("review", "study.db", "--cohort=low", "--question=EF", "--blind", exits=1).stderr


def test_a_removed_question_keeps_its_labels(cli):
    label(cli, "p1,,EF,30")
    cli("add-cohort", "study.db", "low", "EF < 40")
    assert "cohort low" in cli("remove-question", "study.db", "ef", exits=1).stderr
    cli("remove-cohort", "study.db", "low")
    assert "kept its 1 label" in cli("remove-question", "study.db", "ef").stderr
    assert "EF" not in dataset(cli)["p1"]
    assert "1 added" in cli("add-questions", "study.db", "questions.toml").stderr
    assert column(dataset(cli), "EF") == ["30", "57.5", ""]


def test_any_question_is_an_outcome_or_a_factor(cli):
    # Of 20 smokers 15 have a low EF, and of 20 others 5: an odds ratio of 9.
    texts = [("Smokes daily.", 30 if n < 15 else 60) for n in range(20)]
    texts += [("Never smoker.", 30 if n < 5 else 60) for n in range(20)]
    write_jsonl(
        "more.jsonl", [note(f"q{n}", 1, "2020-01-01", f"{text} EF {ef}%.") for n, (text, ef) in enumerate(texts)]
    )
    cli("import", "study.db", "more.jsonl")
    cli("run", "study.db")
    cli("add-cohort", "study.db", "q", "patient_id = q*, p3")
    options = "study", "study.db", "--cohort=q", "--outcome=EF < 40", "--factor=smoking", "--describe=smoking"
    found = json.loads(cli(*options, "--json").stdout)
    assert found["flow"][-1]["left_out"] == {"EF is missing": ["p3"]}
    assert (found["measure"]["with_outcome"], found["measure"]["denominator"]) == (20, 40)
    assert found["odds"][0]["adjusted"]["odds"][0]["odds_ratio"] == pytest.approx(9)
    assert "20 of 40 patients, 50%" in cli(*options).stdout
    assert "2 of 43 patients" in cli("study", "study.db", "--outcome=HF", "--measure-only").stdout


async def test_the_app_writes_a_dataset_and_removes_a_question(valued):
    async with running(valued) as user:
        await user.press("delete", "enter", "go:dataset")
        await user.type("app.csv")
        await user.press("enter")
        await user.until("Wrote 3 patients and 5 questions")
    assert "HF" not in read_csv("app.csv")["p1"]
