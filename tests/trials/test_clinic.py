import csv
import json
from pathlib import Path

import pytest
from driving import running
from model_server import structured
from studies import exported, note
from trial_study import add_notes, add_trial, label

GOUT = "Inclusion:\n* Gout\nExclusion:\n* History of stroke\n* Myocardial infarction within 6 months"
ASTHMA = "Inclusion:\n* Asthma\n* Speaks fluent Klingon daily at work\nExclusion:\n* History of stroke"
NOTES = [
    note("both", 1, "2024-05-01", "Gout. Asthma. Referred to hospice."),
    note("toe", 1, "2024-05-01", "A 17-year-old boy with gout."),
    note("heart", 1, "2024-01-20", "Gout. Admitted today with an acute myocardial infarction."),
    note("ankle", 1, "2024-05-01", "Sprained ankle."),
]


def screen_all(cli, day):
    return cli("trial", "screen", "study.db", "--all", "--as-of", day, "--workers", 1).stderr


def rows(cli, *options):
    cli("trial", "export", "study.db", "all.csv", "--all", "--force", *options)
    with Path("all.csv").open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def pairs(cli, *options):
    return {(row["patient_id"], row["trial"][-1]) for row in rows(cli, *options)}


@pytest.fixture(autouse=True)
def clinic(cli, own_folders):
    add_notes(cli, *NOTES)
    add_trial(cli, GOUT, title="Gout trial", conditions=["Gout"])
    add_trial(cli, ASTHMA, id_="NCT00000002", title="Asthma trial", conditions=["Asthma"])
    screen_all(cli, "2024-06-01")


def test_each_candidate_and_trial_has_a_row(cli):
    assert pairs(cli) == {("both", "1"), ("both", "2"), ("toe", "1")}
    assert {row["patient_id"] for row in rows(cli) if row["hospice"]} == {"both"}
    assert list(rows(cli)[0])[:3] == ["patient_id", "trial", "outlook"]


def test_a_washout_gives_its_day_and_ends_on_it_though_nothing_is_written(cli):
    (waiting,) = rows(cli, "--show", "waiting")
    assert (waiting["patient_id"], waiting["eligible_from"]) == ("heart", "2024-07-21")
    assert "4 had not changed" in screen_all(cli, "2024-07-20")
    assert ("heart", "1") not in pairs(cli)
    assert "4 had not changed" in screen_all(cli, "2024-07-21")
    assert [(row["patient_id"], row["news"]) for row in rows(cli, "--show", "changes")] == [("heart", "was excluded")]


def test_a_new_note_voids_what_was_foreseen(cli):
    add_notes(cli, note("heart", 2, "2024-06-05", "Admitted today with another acute myocardial infarction."))
    screen_all(cli, "2024-06-08")
    assert "4 had not changed" in screen_all(cli, "2024-07-21")
    (waiting,) = rows(cli, "--show", "waiting")
    assert (waiting["patient_id"], waiting["eligible_from"]) == ("heart", "2024-12-06")


def test_a_day_beyond_those_foreseen_reads_the_candidates_again(cli):
    assert "1 had not changed" in screen_all(cli, "2024-12-01")
    assert ("heart", "1") in pairs(cli)


def test_a_new_note_brings_back_one_who_was_listed_apart(cli):
    add_notes(cli, note("ankle", 2, "2024-06-10", "It is gout."))
    screen_all(cli, "2024-06-08")
    assert ("ankle", "1") not in pairs(cli)
    screen_all(cli, "2024-06-15")
    assert [(row["patient_id"], row["news"]) for row in rows(cli, "--show", "changes")] == [("ankle", "was no sign")]


def test_a_death_imported_later_leaves_every_list(cli):
    Path("dead.csv").write_text("patient_id,death_date\nboth,2024-06-03\nheart,2024-06-03\nankle,2024-06-03\n")
    cli("import-patients", "study.db", "dead.csv")
    assert (pairs(cli), pairs(cli, "--show", "waiting")) == ({("toe", "1")}, set())


def test_screening_leaves_the_latest_run_and_home_knows_of_it(cli):
    cli("add-questions", "study.db", "n2c2")
    cli("run", "study.db", "--name", "mine", "--question", "MI-6MOS")
    cli("trial", "screen", "study.db", "--trial", "NCT00000001", "--as-of", "2024-06-08")
    said = cli("status", "study.db").output
    assert "2 trials screened, last as of 2024-06-08" in said
    label(cli, "toe", "I1", "met")
    Path("gold.csv").write_text("patient_id,note_id,question,value\nheart,,MI-6MOS,met\n")
    cli("import-labels", "study.db", "gold.csv")
    assert "MI-6MOS" in json.loads(cli("evaluate", "study.db", "--json").stdout)["questions"]
    assert {patient for _, patient in exported(cli, "NCT00000001")} == {"both", "toe", "heart"}


def test_settled_patients_leave_the_list_until_their_day(cli):
    log = "trial", "log", "study.db", "--trial", "NCT00000001", "--reviewer", "ana"
    assert "Give the day" in cli(*log, "toe", "look-again", exits=1).stderr
    cli(*log, "toe", "look-again", "--on", "2024-06-15")
    cli(*log, "both", "approached")
    assert pairs(cli) == {("both", "1"), ("both", "2")}
    assert "ana  both     NCT00000001  declined" in cli(*log, "both", "declined").stdout
    screen_all(cli, "2024-06-15")
    assert pairs(cli) == {("toe", "1"), ("both", "2")}
    assert pairs(cli, "--show", "settled") == {("both", "1")}


def test_this_week_keeps_to_those_with_an_appointment(cli):
    Path("due.csv").write_text("MRN,Appt date\ntoe,2024-05-30\ntoe,2024-06-07\ntoe,2024-07-01\nboth,2024-06-08\n")
    cli("import-appointments", "study.db", "due.csv")
    assert [(r["patient_id"], r["appointments"]) for r in rows(cli, "--this-week")] == [
        ("toe", "2024-06-07 2024-07-01")
    ]
    Path("due.csv").write_text("MRN,Appt date,Status\ntoe,2024-06-07,Canceled\n")
    cli("import-appointments", "study.db", "due.csv")
    assert pairs(cli, "--this-week") == set()


def test_only_the_investigators_sheet_has_quotes(cli):
    assert "boy with gout" not in str(rows(cli))
    line = next(row for row in rows(cli, "--with-text") if row["patient_id"] == "toe")
    assert [line[key] for key in ("criterion", "finding", "date", "quote")] == [
        "I1",
        "fits",
        "2024-05-01",
        "A 17-year-old boy with gout.",
    ]


def test_a_rewording_is_shown_with_the_protocols_words(cli):
    Path("edit.toml").write_text('[[criterion]]\nid = "NCT00000002-I2"\nquestion = "Hay fever"')
    cli("add-questions", "study.db", "edit.toml")
    assert "Hay fever [protocol: Speaks fluent Klingon daily at work]" in {
        row["wording"] for row in rows(cli, "--with-text")
    }


async def test_enter_walks_through_open_items_and_offers_a_shared_label(cli):
    async with running(Path("study.db")) as user:
        await user.press("t", "g")
        assert "3 patients for 2 trials" in user.screen
        await user.press("j", "enter")
        assert "Inclusion: no rules this patient out" in user.screen
        await user.press("y", "escape", "escape", "right", "right", "enter")
        assert "Exclusion: yes rules this patient out" in user.screen
        await user.press("y")
        assert "1 other trial with this criterion" in user.screen
        await user.press("y")
    assert pairs(cli) == {("toe", "1")}


def test_a_model_is_not_asked_about_those_listed_apart_or_about_death(cli, server):
    server.script = lambda call: structured("met")
    cli("run", "study.db", "--name", "local", "--question", "NCT00000002-I1", *server.options)
    cli("trial", "screen", "study.db", "--trial", "NCT00000001", "--as-of", "2024-06-08", "--run", "local")
    asked = {case for case in exported(cli, "local") if case[0] != "NCT00000002-I1"}
    assert asked == {(f"NCT00000001-{c}", p) for c in ("I1", "E1", "E2") for p in ("both", "toe", "heart")}
    assert pairs(cli, "--show", "no-sign") >= {("ankle", "1")}
