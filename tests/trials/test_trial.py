from pathlib import Path

import pytest
from studies import note
from trial_study import ELIGIBILITY, NOTES, add_notes, add_trial, label, listed, outlooks, screen, screened_study

from chartsift.engine.records import FAILED, NOT_MET, UNKNOWN, Answer, Basis
from chartsift.store.answers.pending import pending_charts
from chartsift.store.answers.predictions import add_predictions
from chartsift.store.answers.questions import get_question
from chartsift.store.answers.sources import RunSettings, start_run
from chartsift.store.project import Project


@pytest.fixture
def screened(cli):
    return screened_study(cli)


def test_patients_are_ranked_and_the_silent_listed_apart(cli, screened):
    rows = listed(cli)
    assert [(patient, row["outlook"], row["excluded_by"], row["to_check"]) for patient, row in rows.items()] == [
        ("fit", "likely", "", ""),
        ("thin", "likely", "", "I2"),
        ("heart", "excluded", "E1", ""),
        ("frail", "excluded", "I2", ""),
        ("both", "excluded", "I2 E2", ""),
    ]
    assert outlooks(cli, "no-sign") == {"son": "no sign", "ankle": "no sign"}
    assert list(listed(cli, "candidates")) == ["fit", "thin"]
    assert "2 likely, 0 possible, 2 no sign, 3 excluded" in cli("trial", "grid", screened).stderr


def test_silence_on_an_inclusion_excludes_no_one(cli, screened):
    cli("trial", "mark", screened, "ordinary", "I1")
    cli("trial", "disease", screened, "--none")
    screen(cli, "2024-06-01")
    rows = listed(cli)
    assert [(rows[patient]["outlook"], rows[patient]["I1"]) for patient in ("son", "ankle")] == [
        ("possible", "check: not stated")
    ] * 2


def test_silence_on_one_half_of_an_inclusion_or_on_an_absence_excludes_no_one(cli):
    add_notes(cli, NOTES[1], note("denied", 1, "2024-05-01", "Lung cancer. She does not have diabetes."))
    add_trial(cli, "Inclusion:\n* Lung cancer and diabetes\nExclusion:\n* No history of hypertension")
    screen(cli, "2024-06-01")
    assert outlooks(cli) == {"thin": "possible", "denied": "excluded"}
    assert listed(cli)["thin"]["to_check"] == "I1 E1"


@pytest.mark.parametrize("value", [UNKNOWN, FAILED, NOT_MET])
def test_a_model_that_cites_nothing_excludes_no_one(cli, screened, value):
    with Project(screened) as project:
        run, question = start_run(project, "other", RunSettings(), "0"), get_question(project, "NCT00000001-I2")
        tasks = [task for batch in pending_charts(project, run, [question]) for task in batch]
        answers = [(Answer(question.id, t.subject.patient_id, None, value, Basis.MODEL), t.fingerprint) for t in tasks]
        add_predictions(project, run, {question.id: 1}, answers)
    assert "7 possible, 0 no sign, 0 excluded" in cli("trial", "grid", screened, "--source", "other").stderr


def test_a_stale_prediction_excludes_no_one(cli, screened):
    add_notes(cli, note("frail", 2, "2024-05-20", "Much better."))
    assert outlooks(cli)["frail"] == "possible"
    assert "stale for 1 patient" in cli("trial", "grid", screened).stderr


def test_the_funnel(cli, screened):
    steps = [line.split()[:6] for line in cli("trial", "funnel", screened).stdout.splitlines()]
    assert ["I2", "2", "3", "2", "1", "1"] in steps
    assert ["E1", "1", "2", "1", "1", "0"] in steps
    assert ["E2", "0", "2", "1", "0", "0"] in steps


def test_a_label_overrides_the_prediction(cli, screened):
    label(cli, "frail", "I2", "met")
    label(cli, "fit", "E2", "met")
    label(cli, "heart", "E1", "unknown")
    label(cli, "ankle", "I1", "met")
    label(cli, "thin", "E2", "met")
    label(cli, "thin", "E2", "not met", reviewer="ben")
    rows = listed(cli)
    assert [patient for patient, row in rows.items() if row["outlook"] == "excluded"] == ["fit", "both"]
    assert (rows["frail"]["I2"], rows["thin"]["E2"]) == ("fits (label)", "check: unknown (label)")
    assert rows["ankle"]["outlook"] == "likely"


def test_a_check_only_criterion_excludes_no_one(cli, screened):
    cli("trial", "mark", screened, "check-only", "i2")
    assert listed(cli, "candidates")["frail"]["I2"] == "check: against"
    assert "only an inclusion" in cli("trial", "mark", screened, "defining", "E1", exits=1).stderr


def test_the_next_screening_shows_who_is_new_or_changed(cli, screened):
    label(cli, "frail", "I2", "met")
    add_notes(cli, note("late", 1, "2024-07-20", "Lung cancer."), note("fit", 2, "2024-07-20", "ECOG 3."))
    for _ in range(2):
        screen(cli, "2024-08-01")
        news = {patient: (row["news"], row["outlook"]) for patient, row in listed(cli, "changes").items()}
        assert news == {
            "late": ("new", "likely"),
            "heart": ("was excluded", "likely"),
            "fit": ("was likely", "excluded"),
        }
    assert ["fit", "likely", "excluded", "I2"] in map(str.split, cli("trial", "changes", screened).stdout.splitlines())


@pytest.mark.parametrize("days", [["2014-06-08"], ["2042-06-08"], ["2024-06-08", "2014-06-08"]])
def test_a_mistyped_day_does_not_lose_the_weeks_news(cli, screened, days):
    add_notes(cli, note("late", 1, "2024-06-05", "Lung cancer."))
    for day in (*days, "2024-06-08"):
        screen(cli, day)
    assert {patient: row["news"] for patient, row in listed(cli, "changes").items()} == {"late": "new"}


def test_a_label_holds_until_there_is_newer_evidence_on_its_criterion(cli, screened):
    label(cli, "thin", "I2", "not met")
    add_notes(cli, note("thin", 2, "2024-06-03", "Parking permit signed."))
    screen(cli, "2024-06-08")
    assert (outlooks(cli)["thin"], listed(cli, "old-labels")) == ("excluded", {})
    add_notes(cli, note("thin", 3, "2024-06-10", "ECOG 0."))
    screen(cli, "2024-06-15")
    assert outlooks(cli, "old-labels") == {"thin": "possible"}
    assert "there is newer evidence" in cli("trial", "changes", screened).stdout


def test_a_label_stops_excluding_when_its_event_leaves_the_window(cli, screened):
    label(cli, "heart", "E1", "met")
    screen(cli, "2024-07-20")
    assert outlooks(cli)["heart"] == "excluded"
    screen(cli, "2024-07-21")
    assert outlooks(cli, "old-labels") == {"heart": "possible"}


def test_a_score_or_denial_that_the_chart_has_outlived_excludes_no_one(cli):
    add_notes(
        cli,
        note("better", 1, "2019-01-01", "Sepsis. ECOG 3."),
        note("better", 2, "2024-05-01", "New diagnosis of lung cancer."),
        note("since", 1, "2021-01-01", "No evidence of lung cancer."),
        note("since", 2, "2024-05-01", "New mass, for biopsy."),
        note("lately", 1, "2023-05-01", "Lung cancer. ECOG 3."),
        note("lately", 2, "2024-05-01", "Seen again."),
        note("lately", 3, "2024-09-01", "Seen after the day of screening."),
        note("stroke", 1, "2015-01-01", "Admitted with a stroke."),
        note("stroke", 2, "2024-05-01", "Lung cancer."),
        note("anemic", 1, "2015-01-01", "Hemoglobin 6.1 g/dL."),
        note("anemic", 2, "2024-05-01", "Lung cancer."),
    )
    add_trial(cli, ELIGIBILITY + "* Has had a hemoglobin below 8 g/dL")
    cli("trial", "disease", "study.db", "--none")
    screen(cli, "2024-06-01")
    rows = listed(cli)
    assert rows["better"]["I2"] == rows["since"]["I1"] == "check: old evidence"
    excluded_by = {patient: row["excluded_by"] for patient, row in rows.items()}
    assert excluded_by == {"better": "", "since": "", "lately": "I2", "stroke": "E2", "anemic": "E3"}


def test_a_genotype_does_not_expire(cli):
    add_notes(
        cli, note("p", 1, "2019-01-01", "Lung cancer, EGFR negative."), note("p", 2, "2024-05-01", "Lung cancer.")
    )
    add_trial(cli, "Inclusion:\n* EGFR mutation\nExclusion:\n* Gout")
    screen(cli, "2024-06-01")
    assert outlooks(cli) == {"p": "excluded"}


def test_a_pasted_trial_knows_its_own_cancer(cli):
    add_notes(
        cli, note("own", 1, "2024-05-01", "Lung cancer."), note("other", 1, "2024-05-01", "Lung cancer. Breast cancer.")
    )
    Path("lung.txt").write_text("Inclusion:\n* No melanoma\n* Lung cancer\nExclusion:\n* Another malignancy")
    cli("add-questions", "study.db", "lung.txt")
    screen(cli, "2024-06-01")
    assert outlooks(cli) == {"own": "possible", "other": "excluded"}


def test_an_amendment_keeps_the_ids_labels_and_marks_of_unchanged_items(cli, screened):
    label(cli, "frail", "I2", "met")
    label(cli, "both", "E2", "met")
    assert "0 added, 0 changed, 5 already there" in add_trial(cli).stderr
    amended = ELIGIBILITY.replace("1. Lung", "1. Adult\n1. Lung").replace("History of stroke", "History of gout")
    assert "1 added, 1 changed, 4 already there" in add_trial(cli, amended).stderr
    screen(cli, "2024-06-01")
    rows = listed(cli)
    assert (rows["frail"]["I2"], rows["both"]["E2"]) == ("fits (label)", "check: old label (label)")
    assert set(outlooks(cli, "no-sign")) == {"son", "ankle"}


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("My trial.txt", "Inclusion criteria\r\n• Asthma\r\nExclusion criteria\r\n• Gout".encode("utf-16")),
        ("table.csv", b"ID;Question;Role\nI1;Asthma;Inclusion\nE1;Gout;Exclusion\n"),
        (
            "criteria.toml.txt",
            b'[[criterion]]\nid="I1"\nquestion="Asthma"\n[[criterion]]\nid="E1"\nquestion="Gout"\nrole="exclusion"',
        ),
    ],
)
def test_other_files_make_a_trial(cli, name, content):
    add_notes(cli, note("=1+1", 1, "2024-05-01", "Asthma."), note("b", 1, "2024-05-01", "Asthma and gout."))
    Path(name).write_bytes(content)
    cli("add-questions", "study.db", name, "--trial", "Wheeze 2")
    screen(cli, "2024-06-01")
    assert outlooks(cli) == {"'=1+1": "likely", "b": "excluded"}
    assert "Wheeze-2" in cli("trial", "list", "study.db").stdout


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ('{"protocolSection": {', "line 1: this is not JSON"),
        ('{"FullStudiesResponse": {}}', "API version 2"),
        ('{"studies": []}', "holds no studies"),
        ('{"protocolSection": {"identificationModule": {"nctId": "NCT1"}}}', "NCT1 has no eligibility criteria"),
    ],
)
def test_a_bad_file_adds_nothing(cli, content, cause):
    add_notes(cli, *NOTES)
    Path("bad.json").write_text(content)
    assert cause in cli("add-questions", "study.db", "bad.json", exits=1).stderr
    assert "no trials" in cli("trial", "grid", "study.db", exits=1).stderr


def test_screening_asks_for_its_day(cli, screened):
    assert "--as-of" in cli("trial", "screen", screened, exits=2).stderr


def test_a_mistyped_run_does_not_fall_back_to_the_rules(cli, screened):
    assert "no run" in cli("trial", "screen", screened, "--as-of", "2024-06-01", "--run", "lokal", exits=1).stderr


def test_a_table_may_have_remarks_but_not_roles_under_another_heading(cli):
    add_notes(cli, *NOTES)
    Path("table.csv").write_text("id,question,remarks\nA,Gout,ask Ben\n")
    assert "1 added" in cli("add-questions", "study.db", "table.csv").stderr
    Path("table.csv").write_text("id,question,type\nB,Gout,Exclusion\n")
    assert "column type would be ignored" in cli("add-questions", "study.db", "table.csv", exits=1).stderr
