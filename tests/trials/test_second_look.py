import csv
from pathlib import Path

import pytest
from studies import note
from trial_study import add_notes, add_trial, listed, outlooks, screen

from chartsift.engine.llm.endpoint import Endpoint
from chartsift.engine.llm.settings import ModelSettings
from chartsift.engine.records import MET, Answer, Basis, Evidence
from chartsift.store.answers.pending import pending_charts
from chartsift.store.answers.predictions import add_predictions
from chartsift.store.answers.questions import get_question
from chartsift.store.answers.sources import RunSettings, start_run
from chartsift.store.project import Project
from chartsift.store.workflows.trials import ranking

TRIAL = "Inclusion:\n* Lung cancer\n* ECOG 0-1\nExclusion:\n* Chronic lung disease\n* Concurrent anticancer therapy"


@pytest.fixture
def study(cli):
    texts = {"well": "Pneumonia in 2015. Takes osimertinib.", "ill": "COPD."}
    add_notes(cli, *(note(id_, 1, "2024-05-30", f"Lung cancer. {text}") for id_, text in texts.items()))
    add_trial(cli, TRIAL)
    return Path("study.db")


def test_the_export_says_why_a_criterion_did_not_exclude(cli, study):
    add_notes(cli, note("well", 2, "2022-01-05", "ECOG 3."))
    cli("trial", "mark", study, "check-only", "E1")
    screen(cli, "2024-06-01")
    why = "I2: its evidence is more than 12 months old; E1: it is check-only; E2: the treatment could be stopped"
    assert listed(cli)["well"]["why_not_excluded"] == why
    for option, expected in (("--all", why), ("--with-text", "the treatment could be stopped")):
        cli("trial", "export", study, "more.csv", option, "--force")
        rows = csv.DictReader(Path("more.csv").read_text("utf-8-sig").splitlines())
        assert expected in [row["why_not_excluded"] for row in rows]


def test_a_reason_is_carried_to_the_next_week_and_keeps_to_its_criterion(cli, study):
    first = "E1: it may not mean what the chart names; E2: the treatment could be stopped"
    for day in ("2024-06-01", "2024-06-08"):
        screen(cli, day)
        assert listed(cli)["well"]["why_not_excluded"] == first
    add_trial(cli, TRIAL.replace("* Chronic lung disease\n", ""))
    assert listed(cli)["well"]["why_not_excluded"].endswith(": the treatment could be stopped")


def test_a_run_that_was_no_screening_excludes_only_on_sound_grounds(cli, study):
    cli("run", study, "--name", "pilot", "--workers", 1)
    assert outlooks(cli) == {"well": "possible", "ill": "excluded"}
    assert listed(cli)["well"]["why_not_excluded"].startswith("E1: it may not mean what the chart names")


def test_too_many_answers_to_weigh_wait_for_a_screening(cli, study, monkeypatch):
    monkeypatch.setattr(ranking, "MOST_CHARTS_READ", 1)
    cli("run", study, "--name", "pilot", "--workers", 1)
    assert listed(cli, "candidates")["ill"]["E1"] == "check: not screened"


@pytest.mark.parametrize(
    ("item", "excluded"),
    [
        ("Cohort B: prior surgery", 0),
        ("Concurrent chemotherapy", 0),
        ("Lung disease", 0),
        ("Gout, unless it is mild", 1),
    ],
)
def test_a_model_is_trusted_on_the_chart_but_not_on_whom_a_criterion_binds(cli, item, excluded):
    add_notes(cli, note("p", 1, "2024-05-30", "Lung cancer."))
    add_trial(cli, f"Inclusion:\n* Lung cancer\nExclusion:\n* {item}")
    with Project(Path("study.db")) as project:
        run = start_run(project, "model", RunSettings(model=ModelSettings(Endpoint("m", "http://127.0.0.1:1/v1"))), "0")
        question = get_question(project, "NCT00000001-E1")
        ((task,),) = pending_charts(project, run, [question])
        answer = Answer(question.id, "p", None, MET, Basis.MODEL, "", (Evidence("1", 0, 4, cited=True),))
        add_predictions(project, run, {question.id: 1}, [(answer, task.fingerprint)])
    assert f"{excluded} excluded" in cli("trial", "grid", "study.db", "--source", "model").stderr


@pytest.mark.parametrize(
    ("role", "item", "day"),
    [
        ("Inclusion", "At least 2 weeks since radiotherapy", "2024-06-11"),
        ("Inclusion", "No radiotherapy for at least 14 days", "2024-06-11"),
        ("Inclusion", "More than 2 weeks since radiotherapy", "2024-06-12"),
        ("Exclusion", "Radiotherapy less than 2 weeks before enrollment", "2024-06-11"),
        ("Exclusion", "Radiotherapy within 2 weeks", "2024-06-12"),
    ],
)
def test_a_washout_ends_on_the_day_that_its_words_give(cli, role, item, day):
    add_notes(cli, note("p", 1, "2024-05-30", "Lung cancer. Completed radiotherapy on 5/28/2024."))
    add_trial(cli, f"Inclusion:\n* Lung cancer\n{role}:\n* {item}")
    screen(cli, "2024-06-01")
    assert listed(cli, "waiting")["p"]["eligible_from"] == day
