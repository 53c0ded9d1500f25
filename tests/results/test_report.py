import base64
import csv
import re
from pathlib import Path

import pytest
from defusedxml import ElementTree
from markdown_it import MarkdownIt
from scoring import FOUND, SILENT, label, screened

HOSTILE = "<script>alert(1)</script> | [x](http://127.0.0.1/) *y*"
ESCAPED = "&lt;script&gt;alert(1)&lt;/script&gt; | [x](http://127.0.0.1/) *y*"
CHARTS = {"MRN0041": FOUND, "MRN0042": SILENT, "MRN0043": "Mother had a myocardial infarction <b>twice</b>."}


@pytest.fixture
def labelled(cli):
    path = screened(cli, CHARTS)
    label(path, "ana", {"MRN0041": "met", "MRN0042": "not met", "MRN0043": "met"})
    label(path, "ben", {"MRN0041": "met", "MRN0042": "not met"}, saw=True)
    return path


def written(cli, path, name, *options):
    cli("report", path, name, "--force", *options)
    return Path(name).read_text("utf-8")


def sheet(folder, name):
    with Path(folder, f"{name}.csv").open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def test_the_methods_say_what_the_project_recorded(labelled, cli):
    report = written(cli, labelled, "r.md")
    for fact in ("3 notes of 3 patients", "run “pilot”", "built-in", "2 reviewers (ana, ben)", "kappa 1.00"):
        assert fact in report
    assert "2 by rules, 1 by silence" in report
    assert "Of their labels, 2 had a prediction on screen" in report
    assert "| MI | 1 | Infarction? |" in report


@pytest.mark.parametrize("name", ["r.html", "r.md"])
def test_patients_and_their_text_appear_only_when_asked_for(labelled, cli, name):
    reports = [written(cli, labelled, name, *options) for options in ((), ["--with-ids"], ["--with-text"])]
    assert [("MRN004" in each, "Mother had" in each) for each in reports] == [(0, 0), (1, 0), (1, 1)]
    assert "<b>twice" not in reports[-1]


def test_a_name_stays_text(cli):
    path = screened(cli, CHARTS, f'[[criterion]]\nid = "{HOSTILE}"\nquestion = "=1+1"\nconcepts = ["NSTEMI"]\n')
    label(path, HOSTILE, {"MRN0041": "met", "MRN0042": "met"}, question=HOSTILE)
    markdown = MarkdownIt().enable("table")
    markdown.validateLink = lambda _: True
    for page in (written(cli, path, "r.html"), markdown.render(written(cli, path, "r.md"))):
        assert f">{ESCAPED}</td>" in page
        assert "<script" not in page
        assert not re.search(r'(src|href)="(?!#|data:)', page)
    plot = base64.b64decode(re.search(r"base64,(\S+)", Path("r.md").read_text("utf-8"))[1])
    assert any(text.startswith("<script>") for text in ElementTree.fromstring(plot).itertext())
    cli("report", path, "tables")
    assert sheet("tables", "the-questions")[0]["Wording"] == "'=1+1"


def test_csv_holds_numbers_and_the_ends_of_intervals(labelled, cli):
    cli("report", labelled, "tables")
    row = sheet("tables", "accuracy-kappa-and-f1")[0]
    accuracy = [float(row[name]) for name in ("Accuracy", "Accuracy 95% low", "Accuracy 95% high")]
    assert (row["n"], accuracy) == ("3", pytest.approx([2 / 3, 0.20766, 0.93851], abs=1e-5))
    assert "exists" in cli("report", labelled, "tables", exits=1).stderr


def test_a_folder_that_still_names_patients_is_not_passed_off_as_clean(labelled, cli):
    cli("report", labelled, "tables", "--with-ids")
    assert "each-error.csv" in cli("report", labelled, "tables", "--force", exits=1).stderr


@pytest.fixture
def registered(study, cli):
    rows = "p2,2019-02-20,Abara,F\np4,2019-02-20,Brandt,F\n"
    Path("registry.csv").write_text("patient_id,diagnosis_date,surname,sex\n" + rows)
    cli("import-patients", study, "registry.csv")
    cli("run", study, "--name", "pilot")
    return study


def test_the_study_is_given_as_counts_alone(registered, cli):
    report = written(cli, registered, "r.md", "--with-small-counts")
    assert "1 of 2 patients" in report
    assert "Characteristics" in report
    assert not re.search(r"Abara|\bp[1-4]\b", report.split("[plot-1]:")[0])


def test_without_the_stats_extra_the_report_says_what_it_left_out(registered, cli, monkeypatch):
    monkeypatch.setattr("chartsift.store.workflows.study.disparities.find_spec", lambda _: None)
    report = written(cli, registered, "r.html", "--with-small-counts")
    assert "1 of 2 patients" in report
    assert "odds ratios are left out" in report


def test_nothing_is_written_when_it_cannot_be(labelled, cli):
    Path("mine.html").write_text("mine")
    assert "exists" in cli("report", labelled, "mine.html", exits=1).stderr
    assert ".html or .md" in cli("report", labelled, "r.pdf", exits=1).stderr
    assert "no run or reviewer named" in cli("report", labelled, "r.html", "--baseline", "nobody", exits=1).stderr
    cli("import", "empty.db", "charts.jsonl")
    assert "nothing to report" in cli("report", "empty.db", "r.html", exits=1).stderr
    assert Path("mine.html").read_text() == "mine"
    assert not list(Path().glob("r.*"))


def test_the_methods_say_how_performance_status_was_read(study, cli, server):
    assert "read from each note by rules" in written(cli, study, "r.md")
    server.script = "1"
    cli("run", study, "--question", "ECOG", *server.options)
    report = written(cli, study, "r.md")
    assert ("the passages around keywords" in report, "read from each note by rules" in report) == (True, False)
