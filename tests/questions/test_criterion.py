from pathlib import Path

import pytest
from studies import exported, note
from trial_study import add_notes

from chartsift.store.workflows.questions import term_counts

LABELS = "patient_id,note_id,question,value\np1,,MI,met\np2,,MI,met\np3,,MI,not met\n"


@pytest.fixture(autouse=True)
def infarcts(cli):
    texts = ["Had a heart attack.", "Had a ticker blowout.", "The ticker blowout was at the stock exchange.", "NSTEMI."]
    add_notes(cli, *(note(f"p{number}", 1, "2024-05-01", text) for number, text in enumerate(texts, 1)))
    Path("mi.toml").write_text('[[criterion]]\nid = "MI"\nquestion = "History of myocardial infarction"')
    Path("labels.csv").write_text(LABELS)
    cli("add-questions", "study.db", "mi.toml")
    cli("import-labels", "study.db", "labels.csv")
    cli("run", "study.db", "--name", "pilot")


def edit(cli, *options, exits=0):
    return cli("criterion", "edit", "study.db", "MI", *options, exits=exits)


def met(cli):
    return [patient for (_, patient), row in exported(cli, "pilot").items() if row["value"] == "met"]


def test_show_gives_the_reading_counts_and_sentences(cli):
    shown = cli("criterion", "show", "study.db", "Myocardial infarction in the past 2 years").stdout
    assert "within 2 years" in shown
    assert "all 4 notes" in shown
    line = next(line for line in shown.splitlines() if "“heart attack”" in line)
    assert " ".join(line.split()) == "[✓] “heart attack” 1 p1 Had a heart attack."


def test_a_large_corpus_is_counted_on_a_stated_sample(cli, monkeypatch):
    monkeypatch.setattr(term_counts, "SAMPLE_NOTES", 2)
    assert "a sample of 2 of the 4 notes" in cli("criterion", "show", "study.db", "mi").stdout
    assert "all 4 notes" in cli("criterion", "show", "study.db", "mi", "--all-notes").stdout


def test_an_edit_lists_what_it_fixed_and_broke(cli):
    result = edit(cli, "--add-term", "ticker blowout", "--leave-out-term", "NSTEMI")
    assert "version 2, and ran it in pilot. 1 fixed, 1 broke, 1 otherwise changed" in result.stderr
    rows = [line.split()[:2] for line in result.stdout.splitlines()]
    assert [row for row in rows if row[1:] and row[1][0] == "p"] == [
        ["broke", "p3"],
        ["fixed", "p2"],
        ["unlabelled", "p4"],
    ]
    assert met(cli) == ["p1", "p2", "p3"]
    assert "unchanged" in edit(cli, "--add-term", "Ticker Blowout").stderr


def test_new_notes_are_not_credited_to_the_edit(cli):
    add_notes(cli, note("p3", 2, "2024-05-02", "Heart attack."))
    assert "0 fixed, 0 broke, 1 otherwise changed" in edit(cli, "--leave-out-term", "NSTEMI").stderr


def test_a_test_split_stays_unseen(cli):
    Path("patients.csv").write_text("patient_id,split\np2,development\np3,test\n")
    cli("import-patients", "study.db", "patients.csv")
    result = edit(cli, "--add-term", "ticker blowout")
    assert "1 fixed, 0 broke" in result.stderr
    assert "p3" not in result.output


def test_rewording_keeps_the_ticks_and_marks_the_labels(cli):
    edit(cli, "--leave-out-term", "NSTEMI")
    assert "marked stale (3)" in edit(cli, "--wording", "Myocardial infarction or gout").stderr
    assert met(cli) == ["p1"]
    assert [row["stale"] for row in exported(cli).values()] == [True] * 3


def test_a_tick_does_not_make_the_rules_answer_what_they_did_not_understand(cli):
    edit(cli, "--wording", "Myocardial infarction while snorkelling")
    edit(cli, "--leave-out-term", "NSTEMI")
    assert {row["value"] for row in exported(cli, "pilot").values()} == {"unknown", "not met"}


def test_an_unknown_concept_saves_nothing(cli):
    assert "has no 'tickeritis'" in edit(cli, "--leave-out", "tickeritis", exits=1).stderr
    assert "tickeritis" not in cli("criterion", "show", "study.db", "MI", "--toml").stdout
