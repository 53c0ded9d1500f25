"""What someone who has read nothing meets."""

from pathlib import Path

import pytest
from click.testing import CliRunner
from driving import running
from studies import exported, note, read_jsonl, write_jsonl

from chartsift.store.workflows.review.request import ReviewRequest
from chartsift.tui.app import Chartsift
from chartsift.tui.commands import main


@pytest.mark.parametrize(("answer", "is_made"), [("y", True), ("n", False)])
def test_a_project_that_is_not_there_is_offered(monkeypatch, answer, is_made):
    monkeypatch.setattr("chartsift.tui.commands.data.open.has_terminal", lambda: True)
    monkeypatch.setattr(Chartsift, "launch", lambda _: None)
    assert "Create it?" in CliRunner().invoke(main, ["new.db"], input=answer).output
    assert Path("new.db").exists() == is_made


async def test_the_name_is_asked_for_once_and_can_be_changed(study, cli):
    async with running(study, reviewer=None, review=ReviewRequest("HBA1C")) as user:
        await user.press(*"Ben", "enter", "y")
    async with running(study, reviewer=None) as user:
        assert "reviewer Ben" in user.screen
        await user.press("go:reviewer", *"Bem", "enter")
        assert "Did you mean 'Ben'" in user.screen
        await user.type("cy")
        await user.press("enter", "r", "n")
    assert (list(exported(cli, "Ben")), list(exported(cli, "cy"))) == ([("HBA1C", "p1")], [("ABDOMINAL", "p1")])


async def test_caps_lock_labels_and_still_types_capitals(study, cli):
    async with running(study) as user:
        await user.press("R", "Y", "N", "C", *"OK", "enter")
        assert "You: OK" in user.screen
    assert [row["value"] for row in exported(cli, "ana").values()] == ["met", "not met"]


async def test_a_key_too_many_changes_nothing(study, cli):
    async with running(study) as user:
        await user.press("r")
        assert "y yes n no u unknown a accept z undo space scroll → next note" in user.screen
        await user.press("end", "y", "n", "u", "a", "s", "j", "enter", "n")
        assert "That was the last case" in user.screen
        assert exported(cli, "ana")["ABDOMINAL", "p4"]["value"] == "met"
        await user.press("z", "n")
    assert exported(cli, "ana")["ABDOMINAL", "p4"]["value"] == "not met"


async def test_a_packet_returns_to_its_queue(study, cli):
    cli("sample", study, "two", "--size", 2, "--question", "HBA1C")
    cli("packet", study, "two", "ben.db", "--reviewer", "ben")
    async with running(Path("ben.db"), reviewer=None) as user:
        await user.press("y")
        for way in (["escape", "escape"], ["go:samples", "escape"], ["go:search", "escape", "escape"], ["go:review"]):
            await user.press(*way)
            assert ("sample two" in user.screen, "2 of 2" in user.screen) == (True, True)
        await user.press("n")
        assert "You have finished this sample" in user.screen


async def test_a_message_neither_covers_the_note_nor_scrolls_it(cli):
    write_jsonl("long.jsonl", [note("p1", 1, "2020-01-01", "\n".join(f"Line {n} ends." for n in range(99)))])
    cli("import", "study.db", "long.jsonl")
    cli("add-questions", "study.db", "n2c2")
    async with running(Path("study.db")) as user:
        await user.press("r", "space", "space")
        before = [line[31:70] for line in user.screen.splitlines()[:-2]]
        await user.press("z")
        assert [line[31:70] for line in user.screen.splitlines()[:-2]] == before
        assert "Nothing to undo" in user.screen.splitlines()[-2]


async def test_home_shows_trials_and_the_study_once_they_are_in_use(files, cli):
    cli("import", "study.db", "notes.jsonl")
    async with running(Path("study.db")) as user:
        assert ("Trials" in user.screen, "Study" in user.screen) == (False, False)
        await user.press("enter", "2")
        assert ("Trials" in user.screen, "Study" in user.screen) == (False, True)


def test_errors_and_report_pass_over_a_run_with_no_labels(study, cli):
    cli("run", study, "--name", "later", "--question", "KETO-1YR")
    assert "pilot against gold" in cli("errors", study).output
    cli("report", study, "report.md")
    assert "pilot" in Path("report.md").read_text("utf-8")


def test_own_criteria_open_on_sensitivity_and_an_undefined_f1_is_not_a_half(files, cli):
    Path("own.toml").write_text('[[criterion]]\nid = "GOUT"\nquestion = "History of gout"\n')
    Path("own.csv").write_text("patient_id,question,value\np1,GOUT,no\np2,GOUT,no\n")
    for command in (["import", "notes.jsonl"], ["add-questions", "own.toml"], ["import-labels", "own.csv"], ["run"]):
        cli(command[0], "study.db", *command[1:])
    printed = cli("evaluate", "study.db").stdout
    assert printed.startswith("Criteria: sensitivity and PPV")
    sensitivity, overall, *_ = (line.split() for line in printed.splitlines() if line.strip().startswith("GOUT"))
    assert (sensitivity[1], overall[-1]) == ("–", "–")


def test_a_sample_is_exported_with_its_own_questions(study, cli):
    cli("sample", study, "two", "--size", 2, "--question", "HBA1C")
    cli("export", study, "two.jsonl", "--source", "pilot", "--sample", "two")
    assert [row["question"] for row in read_jsonl("two.jsonl")] == ["HBA1C", "HBA1C"]


async def test_dialogs_do_what_their_commands_do(study, cli):
    async with running(study) as user:
        await user.press("go:samples", "plus", *"two", "tab", "tab")
        await user.type("HBA1C, MI-6MOS")
        await user.press("tab", "tab", "2", "enter", "go:review", "do:Keep to a sample", "2")
        assert "HBA1C  sample two" in user.screen
        await user.press("tab")
        assert "MI-6MOS  sample two" in user.screen
