from functools import partialmethod
from pathlib import Path

import pytest
from driving import running
from studies import exported, note, read_jsonl, write_jsonl

from chartsift.tui.app import Chartsift


async def test_the_whole_loop_by_keyboard(files, cli):
    async with running() as user:
        await user.press("2", "enter")
        assert "Next: import some notes" in user.screen

        await user.press("enter")
        await user.type("notes.jsonl")
        await user.press("enter")
        assert "4 patients, 5 notes" in user.screen

        await user.press("enter", "1", "plus", "2", "go:labels")
        await user.type("labels.csv")
        await user.press("enter")
        assert "Next: run" in user.screen

        await user.press("enter")
        await user.type("pilot")
        await user.press("enter", "go:runs")
        assert user.line_with("pilot").split()[-4:] == ["57", "0", "0", "0"]

        await user.press("go:review", "q", "end", "up", "enter", "end")
        assert "4 of 4" in user.screen
        await user.press("n", "go:evaluate")
        assert "on 4 cases" in user.screen
        assert user.line_with("MI-6MOS").split()[1:3] == ["1.00", "0.50"]

        await user.press("go:export")
        await user.type("gold.jsonl")
        await user.press("enter")

    gold = {row["patient_id"]: row["value"] for row in read_jsonl("gold.jsonl") if row["question"] == "MI-6MOS"}
    assert gold == {"p1": "met", "p2": "not met", "p3": "met", "p4": "not met"}
    assert list(exported(cli, "ana")) == [("MI-6MOS", "p4")]


async def test_the_palette_reaches_a_screen(study):
    async with running(study) as user:
        await user.press("ctrl+p", *"runs")
        await user.until("See and continue")
        await user.press("enter")
        await user.until("To do")
        assert "pilot" in user.screen


async def test_the_demo_says_what_it_is():
    async with running() as user:
        await user.press("1")
        await user.until("BRAIN-METS")
        assert "synthetic" in user.screen
    async with running() as user:
        assert "demo.db" in user.screen


async def test_a_dialog_keeps_its_fields_after_an_error(study):
    Path("gold.csv").write_text("mine")
    async with running(study) as user:
        await user.press("x")
        await user.type("gold.csv")
        await user.press("enter")
        assert "gold.csv exists" in user.screen
        await user.press("shift+tab", "shift+tab", "space", "tab", "enter")
    assert Path("gold.csv").read_text(encoding="utf-8-sig").startswith("patient_id")


async def test_a_backup_holds_the_label_just_saved(study, cli):
    async with running(study) as user:
        await user.press("r", "y", "go:backup")
        await user.type("copy.db")
        await user.press("enter")
        assert list(exported(cli, "ana", project="copy.db")) == [("ABDOMINAL", "p1")]


async def test_a_crash_prints_no_note_text(study, monkeypatch, capsys):
    def crash(text, width):
        raise ValueError(text)

    monkeypatch.setattr("chartsift.tui.widgets.note_view.wrap", crash)
    with pytest.raises(ValueError, match="Creatinine"):
        async with running(study) as user:
            await user.press("r")
    printed = "".join(capsys.readouterr())
    assert "ValueError at" in printed
    assert "Creatinine" not in printed


async def test_a_run_goes_on_behind_review_and_can_be_cancelled(cli):
    text = "Aspirin daily. No myocardial infarction. Creatinine 1.1. " * 40
    write_jsonl("many.jsonl", [note(f"p{number:05}", 1, "2020-01-01", text) for number in range(6000)])
    cli("import", "study.db", "many.jsonl")
    cli("add-questions", "study.db", "n2c2")
    async with running(Path("study.db")) as user:
        await user.pilot.press("ctrl+r", "enter")
        await user.until("left")
        assert "of 78,000" in user.screen
        await user.pilot.press("r")
        await user.until("1 of 6,000")
        await user.pilot.press("y")
        await user.press("ctrl+x")
        assert "cancel" not in user.screen
    assert exported(cli, "ana")["ABDOMINAL", "p00000"]["value"] == "met"
    assert 0 < len(exported(cli, "rules")) < 78_000


@pytest.mark.parametrize("keys", [[], ["go:performance"], ["m"], ["ctrl+p"], ["r", "f"], ["x", "tab", "enter"]])
async def test_paging_a_list_that_has_no_room(study, keys):
    async with running(study) as user:
        await user.press(*keys)
        before = user.screen
        await user.pilot.resize_terminal(3, 2)
        await user.press("pagedown", "pageup")
        await user.pilot.resize_terminal(80, 24)
        await user.settle()
        assert user.screen.split()[:4] == before.split()[:4]


@pytest.mark.parametrize("command", ["open", "review"])
def test_a_crash_exits_1(study, cli, monkeypatch, command):
    monkeypatch.setattr(Chartsift, "run", partialmethod(Chartsift.run, headless=True))
    monkeypatch.setattr("chartsift.tui.shell.cover_of", lambda *_: 1 / 0)
    room = "data" if command == "open" else "review"
    monkeypatch.setattr(f"chartsift.tui.commands.{room}.{command}.has_terminal", lambda: True)
    assert "ZeroDivisionError" in cli(command, study, exits=1).output


async def test_a_read_only_project_can_be_browsed(study, monkeypatch):
    monkeypatch.setattr("chartsift.store.project.is_writable", lambda _: False)
    async with running(study, reviewer="visitor") as user:
        await user.press("r", "q", "down", "enter")
        assert ("1 of 4" in user.screen, user.told) == (True, [])
        await user.press("y")
        assert "read-only" in " ".join(user.told) + user.screen
