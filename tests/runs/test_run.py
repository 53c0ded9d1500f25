from pathlib import Path

import pytest
from studies import exported, note, write_jsonl

from chartsift.engine.eligibility.screener import Screener
from chartsift.engine.performance import extractor
from chartsift.store.project import Project
from chartsift.store.workflows.runs.run import RunRequest, run

SEIZURE = '[[criterion]]\nid = "S"\nquestion = "Has the patient had a seizure in the past {}?"\n'


@pytest.fixture
def many(cli):
    write_jsonl(
        "many.jsonl", [note(f"p{n}", 1, "2020-01-01", f"Creatinine 1.{n % 10}. ECOG {n % 5}") for n in range(400)]
    )
    cli("import", "study.db", "many.jsonl")
    cli("add-questions", "study.db", "n2c2")
    cli("add-questions", "study.db", "ps")


def values(cli, source):
    return {key: (row["value"], row["evidence"]) for key, row in exported(cli, source).items()}


def test_only_what_changed_is_answered_again(study, cli):
    assert "up to date" in cli("run", study, "--name", "pilot").stderr
    write_jsonl("more.jsonl", [note("p4", 2, "2019-04-01", "Admitted with STEMI.")])
    cli("import", study, "more.jsonl")
    assert exported(cli, "pilot")["MI-6MOS", "p4"]["stale"]
    assert "14 answers" in cli("run", study, "--name", "pilot").stderr
    assert exported(cli, "pilot")["MI-6MOS", "p4"]["value"] == "met"


def test_an_edited_question_is_a_new_version(study, cli):
    for period, account in (("year", "1 added"), ("year", "1 already there"), ("month", "1 changed")):
        Path("own.toml").write_text(SEIZURE.format(period))
        assert account in cli("add-questions", study, "own.toml").stderr
        assert ("up to date" if "already" in account else "4 answers") in cli("run", study, "--name", "pilot").stderr


def test_as_of_ignores_later_notes_and_counts_them(study, cli):
    assert "1 notes after" in cli("run", study, "--name", "then", "--as-of", "2019-07-01").stderr
    assert exported(cli, "then")["CREATININE", "p1"]["value"] == "not met"
    assert exported(cli, "pilot")["CREATININE", "p1"]["value"] == "met"


def test_an_interrupted_run_continues_to_the_same_answers(many, cli):
    def interrupt(progress):
        if progress.done:
            raise KeyboardInterrupt

    with Project("study.db") as project, pytest.raises(KeyboardInterrupt):
        run(project, RunRequest("broken", workers=1), progress=interrupt)
    kept = len(exported(cli, "broken"))
    assert 0 < kept < 5600
    assert f"{5600 - kept:,} answers" in cli("run", "study.db", "--name", "broken", "--workers", 1).stderr
    cli("run", "study.db", "--name", "whole", "--workers", 2)
    assert values(cli, "broken") == values(cli, "whole")


@pytest.mark.parametrize("name", ["gold", "Reference"])
def test_sources_share_one_namespace(study, cli, name):
    assert "cannot be named" in cli("run", study, "--name", name, exits=1).stderr


def test_a_note_that_breaks_the_rules_fails_alone_without_its_text(study, cli, monkeypatch):
    def breaks(read):
        def reading(*arguments):
            if "Karnofsky 60" in str(arguments):
                raise ValueError(str(arguments))
            return read(*arguments)

        return reading

    with monkeypatch.context() as patch:
        patch.setattr(extractor, "find_scores", breaks(extractor.find_scores))
        patch.setattr(Screener, "screen", breaks(Screener.screen))
        account = cli("run", study, "--name", "broken", exits=3).stderr
    answers = exported(cli, "broken", "--with-text")
    failed = {key: row["reason"] for key, row in answers.items() if row["value"] == "failed"}
    assert {subject for _, subject in failed} == {"p2", "p2-1"}
    assert failed["ECOG", "p2-1"].startswith("The rules broke: ValueError in test_run.py")
    assert "Karnofsky" not in f"{account}{failed}"
    assert "14 answers" in cli("run", study, "--name", "broken").stderr
    assert values(cli, "broken") == values(cli, "pilot")


def test_batches_of_long_notes_are_short(cli):
    text = "ECOG 1. " + "x" * 1_000_000
    write_jsonl("long.jsonl", [note(f"p{n}", 1, "2020-01-01", text) for n in range(7)])
    cli("import", "study.db", "long.jsonl")
    cli("add-questions", "study.db", "ps")
    done = []
    with Project("study.db") as project:
        run(project, RunRequest(workers=1), progress=lambda progress: done.append(progress.done))
    assert done == [0, 3, 6, 7]
