import json
import math
import random
import sys
from pathlib import Path

import pytest
from registries import PUBLISHED, build, build_clinic, day, figures, from_counts
from studies import note, write_jsonl

MEASURE = "--cohort", "advanced", "--measure-only"


def by_level(model):
    return {odds["level"]: odds for odds in model["odds"]}


def test_the_published_counts_give_85_percent_and_their_own_odds_ratios(cli):
    build(cli, from_counts(PUBLISHED))
    study = figures(cli)
    assert (study["measure"]["documented"], study["measure"]["denominator"]) == (643, 757)
    assert study["measure"]["share_ci"] == pytest.approx([0.8222, 0.8731], abs=1e-4)
    race, pooled = (by_level(factor["unadjusted"]) for factor in study["odds"])
    for level, (a, b) in {**PUBLISHED, "any other": (482, 89)}.items():
        if level != "White":
            ratio, error = (a / b) / (161 / 25), math.sqrt(1 / a + 1 / b + 1 / 161 + 1 / 25)
            found = (race | pooled)[level]
            assert found["odds_ratio"] == pytest.approx(ratio)
            assert found["interval"] == pytest.approx([ratio * math.exp(z * error) for z in (-1.959964, 1.959964)])
    printed = cli("study", "study.db").stdout
    assert "643 of 757 patients, 85% (95% interval 82.2% to 87.3%)" in printed
    table, plot = (line for line in printed.splitlines() if "0.80 (0.48–1.35)" in line)
    assert table.split()[:2] == ["Black", "315"]
    assert plot.index("■") < plot.index("┼")
    assert printed.count("a performance status documented within 60 days of diagnosis") == 4


def test_an_adjusted_model_recovers_a_planted_effect_that_age_hides(cli):
    chance, patients = random.Random(1), []
    for _ in range(4000):
        spanish = chance.random() < 0.4
        age = round(chance.gauss(68 if spanish else 58, 8))
        odds = 2 * (0.5 if spanish else 1) * 1.08 ** (age - 62)
        patients.append(
            ({"language": "Spanish" if spanish else "English", "age": age}, chance.random() < odds / (1 + odds))
        )
    build(cli, patients)
    language, age = figures(cli, "--factor", "language,age", "--adjust", "age,language")["odds"]
    assert language["unadjusted"]["odds"][0]["interval"][0] > 0.8
    assert language["adjusted"]["odds"][0]["odds_ratio"] == pytest.approx(0.5, abs=0.06)
    assert age["adjusted"]["odds"][0]["odds_ratio"] == pytest.approx(1.08, abs=0.01)


def test_missing_values_are_counted_and_a_level_with_no_estimate_says_why(cli):
    build(
        cli,
        from_counts(
            {"White": (20, 10), "black": (2, 1), "Black": (8, 9), "Asian": (12, 0), "Other": (2, 2), "NA": (3, 4)}
        ),
    )
    study = figures(cli, "--factor", "Race=white")
    assert study["characteristics"][0]["missing"] == {"all": 7, "with_outcome": 3, "without_outcome": 4}
    model = study["odds"][0]["adjusted"]
    assert model["missing"] == 7
    assert {level: (odds["odds_ratio"], odds["problem"]) for level, odds in by_level(model).items()} == {
        "Black": (pytest.approx(0.5), ""),
        "Asian": (None, "separation: all of them had the outcome"),
        "Other": (None, "fewer than 10 patients"),
    }
    assert "(a) Separation: all of them had the outcome. (b) Fewer than 10" in cli("study", "study.db").stdout


@pytest.mark.parametrize("run", [True, False], ids=["from a run", "with no run"])
def test_days_0_to_60_count_whatever_the_index_date(cli, run):
    build_clinic(cli, run=run)
    study = figures(cli, *MEASURE)
    assert [(step["patients"], step["left_out"]) for step in study["flow"]] == [
        (11, {}),
        (9, {"another stage": ["stage2"], "stage is missing": ["unstaged"]}),
        (8, {"no diagnosis date": ["nodate"]}),
    ]
    assert (study["measure"]["share"], study["measure"]["meets_target"]) == (2 / 8, False)
    assert study["measure"]["notes_answered_by"] == {"run" if run else "rules": 6}
    assert study["no_score"] == {
        "absent": ["no notes"],
        "early": ["score before diagnosis"],
        "late": ["notes only outside the window", "score after the window"],
        "recent": ["unfinished window"],
        "scale": ["unmarked scale"],
        "undated": ["notes only outside the window", "score in an undated note"],
    }


def test_the_window_and_target_can_be_set(cli):
    build_clinic(cli)
    measure = figures(cli, *MEASURE, "--window", "61", "--target", "37.5%")["measure"]
    assert (measure["documented"], measure["target"], measure["meets_target"]) == (3, 0.375, True)
    assert figures(cli, *MEASURE, "--window", "0")["measure"]["documented"] == 1


def test_gold_overrules_the_run_both_ways(cli):
    build_clinic(cli)
    labels = "patient_id,note_id,question,value\nscale,scale-1,ECOG,1\nlast,last-1,ECOG,not reported\n"
    Path("labels.csv").write_text(labels + "first,first-1,ECOG,unknown\n")
    cli("import-labels", "study.db", "labels.csv")
    study = figures(cli, *MEASURE)
    assert {"scale", "last", "first"} & set(study["no_score"]) == {"last"}
    assert study["measure"]["notes_answered_by"] == {"gold": 2, "run": 4}


def test_notes_added_since_the_run_are_read_and_a_later_run_of_criteria_is_passed_over(cli):
    build_clinic(cli)
    write_jsonl("more.jsonl", [note("absent", 1, day(4), "ECOG 2.")])
    cli("import", "study.db", "more.jsonl")
    Path("one.toml").write_text('[[criterion]]\nid = "FIT"\nquestion = "Has the patient had a seizure?"\n')
    cli("add-questions", "study.db", "one.toml")
    cli("run", "study.db", "--name", "other", "--question", "FIT")
    study = figures(cli, *MEASURE)
    assert (study["run"], study["measure"]["documented"]) == ("pilot", 3)
    assert study["measure"]["notes_answered_by"] == {"run": 6, "rules": 1}


def test_a_share_just_under_the_target_is_not_rounded_up_to_it(cli):
    build(cli, from_counts({"White": (150, 51)}))
    assert "74.6% (95% interval" in cli("study", "study.db", "--measure-only").stdout
    printed = cli("study", "study.db", "--measure-only", "--target", "74").stdout
    assert "That meets the target of 74%, though the interval includes it" in printed


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--cohort", "lung"], "no cohort 'lung'. The project has: advanced"),
        (["--window", "-3"], "whole number of days"),
        (["--target", "nan"], "percentage above 0"),
        (["--factor", "race"], "no column 'race'. It has: diagnosis_date, index_date, stage"),
        (["--factor", "stage=V"], "has stage 'V'. They have: IV,"),
        (["--run", "gold"], "gold is not a run"),
    ],
)
def test_a_mistaken_option_is_named(cli, options, cause):
    build_clinic(cli, run=False)
    assert cause in cli("study", "study.db", *options, exits=1).stderr


def test_the_measure_is_printed_without_the_stats_extra(cli, monkeypatch):
    build_clinic(cli, run=False)
    monkeypatch.setitem(sys.modules, "statsmodels", None)
    result = cli("study", "study.db", "--cohort", "advanced", exits=1)
    assert "2 of 8 patients, 25%" in result.stdout
    assert ".[stats]" in result.stderr


def test_a_timeline_has_every_score_in_order(cli):
    build_clinic(cli)
    scores = json.loads(cli("timeline", "study.db", "first", "--json").stdout)["scores"]
    assert [(score["date"], score["grade"]) for score in scores] == [(day(0), 0), (day(40), 2), (day(200), 3)]
    chart = [line for line in cli("timeline", "study.db", "first").stdout.splitlines() if "┤" in line]
    assert [line.find("●") for line in chart] == [8, -1, 21, 71, -1, -1]
    assert "no patient 'nobody'" in cli("timeline", "study.db", "nobody", exits=1).stderr


@pytest.mark.parametrize("run", [True, False], ids=["from a run", "with no run"])
def test_the_phrase_tree_counts_a_cohorts_phrases(cli, run):
    build_clinic(cli, run=run)
    roots = json.loads(cli("phrases", "study.db", "--cohort", "advanced", "--json").stdout)["branches"]
    assert {root["phrase"]: [(b["phrase"], b["mentions"]) for b in root["branches"]] for root in roots} == {
        "Score read": [("ecog #", 6), ("kps # %", 1)],
        "Set aside": [("a scale with nothing marked", 1)],
        "No score read": [("performance status not assessed today", 1)],
    }
