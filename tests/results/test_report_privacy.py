"""A report names no patient, and gives away no small count of them."""

import csv
from itertools import count
from pathlib import Path

import pytest
from driving import running
from studies import note, write_jsonl

HIDDEN = "hidden"


def register(cli, groups, *, ask=True):
    """From each (race, hiv) to how many such patients have a score, and how many have none."""
    notes, rows, ids = [], ["patient_id,surname,record,diagnosis_date,race,hiv,weight"], count(100)
    for (race, hiv), sizes in groups.items():
        for text, size in zip(("ECOG 1.", "Seen."), sizes, strict=True):
            for _, n in zip(range(size), ids, strict=False):
                notes.append(note(f"PX{n}", 1, "2024-01-15", text))
                rows.append(f"PX{n},Name{n},77{n},2023-12-31,{race},{hiv},{60 + n % 9 * 3}")
    write_jsonl("notes.jsonl", notes)
    Path("registry.csv").write_text("\n".join(rows))
    cli("import", "study.db", "notes.jsonl")
    cli("import-patients", "study.db", "registry.csv")
    if ask:
        cli("add-questions", "study.db", "ps")


def score(cli):
    """With a label and a run, the report has methods too."""
    Path("labels.csv").write_text("patient_id,note_id,question,value\nPX100,PX100-1,ECOG,1\n")
    cli("import-labels", "study.db", "labels.csv")
    cli("run", "study.db")


def report(cli, *options):
    cli("report", "study.db", "r.md", "--force", *options)
    return Path("r.md").read_text("utf-8").split("[plot-1]:")[0].replace("\\", "")


def tables(cli, *options):
    cli("report", "study.db", "tables", "--force", *options)
    return {
        path.stem: {row[0]: row[1:] for row in csv.reader(path.read_text("utf-8-sig").splitlines())}
        for path in Path("tables").iterdir()
    }


def counts(row):
    return [cell.split()[0] for cell in row[:3]]


def test_a_small_count_is_hidden_with_all_that_would_give_it_away(cli):
    races = {"White": (40, 30), "Black": (20, 20), "Asian": (15, 12), "Other": (20, 3)}
    register(cli, {(race, "negative"): sizes for race, sizes in races.items()} | {("White", "positive"): (1, 0)})
    found = tables(cli)
    rows = found["characteristics"]
    assert [counts(rows[name]) for name in ("Patients", "White", "Black", "Asian", "Other")] == [
        ["161", "96", "65"],
        ["71", "41", "30"],
        ["40", "20", "20"],
        ["27", HIDDEN, HIDDEN],
        ["23", HIDDEN, HIDDEN],
    ]
    assert (counts(rows["pooled values"]), "negative" in rows) == (["161", "96", "65"], False)
    assert (rows["race"][3], rows["hiv"][3], "positive" in rows) == (HIDDEN, HIDDEN, False)
    assert HIDDEN not in rows["weight"]
    assert list(found["odds-of-a-documented-score"]) == ["", "race", "White", "Black", "any other"]
    rows = tables(cli, "--with-small-counts")["characteristics"]
    assert (counts(rows["positive"]), counts(rows["Other"])) == (["1", "1", "0"], ["23", "20", "3"])


def test_a_few_missing_values_are_not_counted_under_the_odds(cli):
    register(cli, {("White", ""): (40, 30), ("Black", ""): (20, 20), ("Asian", ""): (15, 12), ("", ""): (2, 1)})
    assert "3 with missing values" in report(cli, "--with-small-counts")
    assert "with missing values" not in report(cli)
    found = tables(cli)
    assert list(found["odds-of-a-documented-score"]) == ["", "race", "White", "Black"]
    assert counts(found["characteristics"]["pooled values"]) == ["30", "17", "13"]


def test_a_few_without_a_score_hide_the_measure(cli):
    register(cli, {("White", ""): (30, 4), ("Black", ""): (20, 0)})
    found = tables(cli)
    assert found["quality-measure"]["With a score"] == [HIDDEN, HIDDEN]
    assert [counts(found["characteristics"][name]) for name in ("Patients", "Black")] == [
        ["54", HIDDEN, HIDDEN],
        ["20", HIDDEN, HIDDEN],
    ]
    assert "odds-of-a-documented-score" not in found
    assert "50" not in report(cli)


def test_a_flow_does_not_count_a_few_who_leave(cli):
    register(cli, {("White", "negative"): (20, 20), ("White", "positive"): (2, 1)})
    cli("add-cohort", "study.db", "most", "hiv = negative")
    text = report(cli, "--cohort", "most")
    assert "project: **hidden**\n    - hidden left out\n2. hiv = negative: **40**" in text
    score(cli)
    assert "hiv" not in report(cli, "--cohort", "most")
    text = report(cli, "--cohort", "most", "--with-small-counts")
    assert "notes: **43**\n    - 3 outside the cohort\n2. In the cohort most (hiv = negative): **40**" in text


@pytest.mark.parametrize(
    ("condition", "named"),
    [
        ("patient_id = PX100, PX101", "PX101"),
        ("patient_id != PX102", "PX102"),
        ("surname contains Name100", "Name100"),
        ("record <= 77105", "77105"),
    ],
)
def test_a_cohorts_conditions_and_name_give_no_patient_away(cli, condition, named):
    register(cli, {("White", ""): (6, 6)})
    score(cli)
    cli("add-cohort", "study.db", "like PX111", condition, "weight >= 60")
    options = "--cohort", "like PX111", "--with-small-counts"
    text = report(cli, *options)
    assert (named in text, "PX" in text, "weight &gt;= 60" in text) == (False, False, True)
    assert named in report(cli, *options, "--with-ids")


def test_a_project_that_never_asked_for_performance_status_reports_none(cli):
    register(cli, {("White", ""): (0, 22)}, ask=False)
    assert "nothing to report" in cli("report", "study.db", "r.md", exits=1).stderr
    cli("add-questions", "study.db", "n2c2")
    Path("labels.csv").write_text("patient_id,note_id,question,value\nPX100,,HBA1C,not met\n")
    cli("import-labels", "study.db", "labels.csv")
    cli("run", "study.db")
    assert "performance status" not in report(cli).lower()


async def test_the_app_shows_small_counts_when_asked(cli):
    register(cli, {("White", ""): (6, 6)})
    score(cli)
    async with running(Path("study.db")) as user:
        await user.press("go:evaluate", "do:Write the report", "tab", "tab", "space", "shift+tab", "shift+tab", "enter")
    assert "6 of 12 patients" in Path("report.html").read_text("utf-8")
