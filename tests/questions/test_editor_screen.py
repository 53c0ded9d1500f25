from pathlib import Path

import pytest
from driving import running
from studies import exported, note
from trial_study import add_notes

from chartsift.tui.screens.questions.add_term import AddTerm


@pytest.fixture
def path(cli):
    texts = ["Had a heart attack [/].", "NSTEMI last week.", "Had a ticker blowout."]
    add_notes(cli, *(note(f"p{number}", 1, "2024-05-01", text) for number, text in enumerate(texts, 1)))
    return Path("study.db")


@pytest.fixture
def asked(cli, path):
    Path("mi.toml").write_text('[[criterion]]\nid = "MI"\nquestion = "History of myocardial infarction"')
    Path("labels.csv").write_text("patient_id,note_id,question,value\np1,,MI,met\np3,,MI,met\n")
    cli("add-questions", path, "mi.toml")
    cli("import-labels", path, "labels.csv")
    cli("run", path)
    return path


def met(cli):
    return [patient for (_, patient), row in exported(cli, "rules").items() if row["value"] == "met"]


async def go_to(user, text):
    for _ in range(10):
        if user.line_with(text).startswith("▸"):
            return
        await user.press("j")
    raise AssertionError(user.screen)


async def test_a_typed_criterion_is_read_counted_and_saved(cli, path):
    async with running(path) as user:
        await user.press("plus", "3")
        user.app.focused.insert("Heart attack in the past 6 months")
        await user.until("within 6 months")
        assert "Had a heart attack [/]." in user.screen
        await user.press("enter", "ctrl+s", *"MI", "enter")
        assert "version 1" in user.line_with("study.db")
    assert met(cli) == ["p1", "p2"]


async def test_ticking_off_shows_what_broke(cli, asked):
    async with running(asked) as user:
        await user.press("go:criteria")
        await go_to(user, "“heart attack”")
        await user.press("enter")
        assert "[ ] “heart attack”" in user.screen
        assert "1 of 2" in user.screen
        await user.press("enter")
        assert "not saved" not in user.screen
        await user.press("z", "plus")
        await user.type("ticker blowout")
        await user.press("enter", "ctrl+s")
        assert "1 fixed, 1 broke" in user.screen
        await user.press("enter")
        assert "Had a heart attack" in user.screen
    assert met(cli) == ["p2", "p3"]


async def test_a_branch_is_ticked_off_and_changes_are_not_lost_by_leaving(cli, asked):
    async with running(asked) as user:
        await user.press("go:criteria", "j", "j", "enter", "escape")
        assert "There are changes" in user.screen
        await user.press("1")
    assert met(cli) == ["p1"]


async def test_the_fields_are_edited_as_toml(cli, asked):
    async with running(asked) as user:
        await user.press("go:criteria", "v")
        box = user.app.focused
        box.text += 'withn = "1 day"\n'
        await user.press("tab", "enter")
        assert "within" in user.screen
        box.text = box.text.replace('withn = "1 day"', "absent = true")
        await user.pilot.pause(user.app.focused.active_effect_duration)
        await user.press("enter", "ctrl+s")
    assert met(cli) == ["p3"]


async def test_a_term_is_added_from_a_missed_sentence(cli, asked):
    async with running(asked) as user:
        user.app.push_screen(AddTerm("MI", "Had a ticker blowout."))
        await user.settle()
        await user.press(*"ticker b", "right", "enter")
        assert "1 fixed, 0 broke" in user.screen
    assert met(cli) == ["p1", "p2", "p3"]
