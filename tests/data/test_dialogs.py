from pathlib import Path

import pytest
from driving import running
from exports import read_csv, stored, write_csv


async def choose(user, field, *keys):
    user.app.screen.query_one(f"#{field}").focus()
    await user.press("enter", *keys, "enter")


async def test_picking_a_file_and_its_columns(study):
    write_csv("in/odd.csv", ["Hosp No", "Letter", "Typed date", "Wording"], ["H1", "7", "01/02/2020", "[b]Well[/]"])
    async with running(study) as user:
        await user.press("ctrl+o", "ctrl+o", "enter", "enter")
        await user.until("Choose a column for: Patient, Note id, Text")
        assert "[b]Well[/]" in user.line_with("H1")
        for field, position in {"patient_id": 1, "note_id": 2, "text": 4, "date": 3}.items():
            await choose(user, field, *["down"] * position)
        await user.until("either way")
        await choose(user, "order", "end")
        await user.until("2020-02-01")

        user.app.screen.query_one("#dry-run").focus()
        await user.press("space", "tab", "enter")
        assert "dry run that changed nothing: 1 read, 1 added" in user.screen
        assert len(stored()) == 5
        await user.press("escape", "shift+tab", "space", "tab", "enter")
    assert stored()[0] == ["H1", "7", "2020-02-01", "[b]Well[/]"]


async def test_rejected_labels_are_shown(study):
    write_csv("wide.csv", ["patient_id", "HBA1C"], ["p1", "yes"], ["p77", "no"])
    async with running(study) as user:
        await user.press("go:labels")
        await user.type("wide.csv")
        await user.press("enter")
        assert "2 read, 1 added, 0 already there, 1 rejected" in user.screen
        assert "p77" in user.line_with("line 3")


async def test_choosing_a_format_names_the_file(study):
    async with running(study) as user:
        await user.press("x")
        await choose(user, "format", "down", "down", "down")
        user.app.screen.query_one("#path").focus()
        await user.press("enter")
    assert read_csv(Path("gold.csv"))[0] == {"patient_id": "p1", "note_id": "", "MI-6MOS": "met", "ECOG": ""}


async def test_withdrawing_asks_for_the_id_twice(study, cli):
    async with running(study) as user:
        await user.press("go:withdraw", *"p1", "enter")
        assert "notes: 2" in user.screen
        await user.press(*"p2", "enter")
        assert "differ" in user.screen
        await user.press("backspace", "1", "enter")
        assert "3 patients, 3 notes" in user.screen
        await user.press("go:readmit", *"p1", "enter")
    assert "2 added" in cli("import", study, "notes.jsonl").stderr


@pytest.mark.parametrize("typed", ["~Desktop/n", "x" * 300 + "/n"], ids=["a tilde without its slash", "too long"])
async def test_a_mistyped_path_is_an_error_in_the_dialog(study, typed):
    async with running(study) as user:
        await user.press("ctrl+o")
        user.app.screen.query_one("#path").value = typed
        await user.press("o", "ctrl+o", "escape", "enter")
        await user.until("There is no file" if "~" in typed else "too long")


async def test_the_home_menu_follows_the_size_of_the_terminal(study):
    async with running(study) as user:
        assert "Add notes" not in user.screen
        await user.pilot.resize_terminal(160, 48)
        await user.settle()
        assert "Add notes from files" in user.line_with("Import notes")
        await user.pilot.resize_terminal(80, 24)
        await user.settle()
        assert "Add notes" not in user.screen
        assert "4 patients, 5 notes" in user.line_with("Data")
