"""A whole double review, by keyboard."""

import asyncio
import json
import os
import select
import subprocess
import sys
from pathlib import Path

import pytest
from driving import running
from reviewing import give, sit
from studies import exported

from chartsift.store.project import Project
from chartsift.store.review.scope import Scope
from chartsift.store.workflows.review.request import ReviewRequest
from chartsift.tui.groups import GROUPS
from chartsift.tui.shell import SECONDS_TO_READ

WIDE = (120, 24)
IN_SAMPLE = ReviewRequest(scope=Scope("two"))


def patient_at_hand(user):
    return next(line[1:3] for line in user.screen.splitlines() if line.startswith("▸p"))


def figures(user):
    cells = user.line_with("ana, ben").split()
    return cells[3:6] + cells[-2:]


async def label_next(user, keys):
    await user.press(keys[patient_at_hand(user)])


async def test_sample_two_blind_reviewers_kappa_adjudication_gold_and_export(files, cli):
    cli("import", "study.db", "notes.jsonl")
    Path("q.toml").write_text('[[criterion]]\nid = "MI"\nquestion = "Has the patient had a myocardial infarction?"\n')
    cli("add-questions", "study.db", "q.toml")
    cli("run", "study.db")
    study = Path("study.db")
    async with running(study, reviewer="cy") as cy:
        await cy.press("go:samples", "plus", *"two", *["tab"] * 7, "space", "shift+tab", "enter")
        assert cy.line_with("double").split()[:4] == ["two", "4", "patients", "MI"]

    async with running(study, reviewer="ana") as ana:
        await ana.press("go:samples", "enter")
        assert "reviewer ana, blind" in ana.screen
        for _ in range(4):
            if patient_at_hand(ana) == "p2":
                await ana.press("e", "c", *"misread", "enter")
            await label_next(ana, {"p1": "y", "p2": "y", "p3": "y", "p4": "n"})
    assert "gold has no answers" in cli("export", study, "gold.jsonl", exits=1).output

    for starts_at in ("1 of 4", "3 of 4"):
        async with running(study, reviewer="ben", review=IN_SAMPLE) as ben:
            assert starts_at in ben.screen
            for _ in range(2):
                await label_next(ben, {"p1": "y", "p2": "n", "p3": "y", "p4": "n"})
    (pair,) = json.loads(cli("agreement", study, "--json").stdout)["questions"]["MI"]["pairs"]
    assert (pair["n"], pair["agreement"], pair["kappa"]) == (4, 0.75, 0.5)

    async with running(study, reviewer="cy") as cy:
        await cy.press("go:adjudicate")
        assert figures(cy) == ["4", "0.750", "0.500", "1", "0"]
        await cy.press("enter")
        assert cy.line_with("ana  met").split() == ["ana", "met", "ben", "not", "met"]
        assert "“misread”" in cy.screen
        assert "+ No myocardial infarction." in cy.screen
        assert "Predicted" not in cy.screen
        await cy.press("n", "escape")
        assert figures(cy) == ["4", "0.750", "0.500", "0", "1"]
    gold = {case: row["value"] for (_, case), row in exported(cli).items()}
    assert gold == {"p1": "met", "p2": "not met", "p3": "met", "p4": "not met"}


async def test_two_people_label_at_once(study, cli):
    cli("sample", study, "two", "--question", "HBA1C", "--double")
    async with running(study, review=IN_SAMPLE) as ana, running(study, reviewer="ben", review=IN_SAMPLE) as ben:
        for user, key in ((ana, "y"), (ben, "n"), (ana, "y"), (ben, "y"), (ana, "z")):
            await user.press(key)
    assert [len(exported(cli, name)) for name in ("ana", "ben")] == [1, 2]


def coloured_text(user):
    return [[(part.text.strip(), str(part.style)) for part in strip if part.text.strip()] for strip in user.strips]


async def everything_a_blind_reviewer_can_see(path):
    """Each screen and dialog, with its colours."""
    seen = []
    async with running(path, WIDE, blind=True) as user:

        async def look(*keys):
            for key in keys:
                await user.press(key)
                for box in user.app.screen.query("Input"):
                    box.cursor_blink = False
                # A table measures its columns a moment after it is filled.
                drawn = None
                while drawn != (drawn := coloured_text(user)):
                    await user.pilot.pause()
                seen.append(drawn)
                seen.append([command.title for command in user.app.get_system_commands(user.app.screen)])

        home = user.app.screen
        await look("m", "escape")
        for place in (place for group in GROUPS for place in group.destinations):
            user.app.action_go(place.id)
            if user.app.screen is home:
                continue
            await user.settle()
            await look("question_mark", "escape")
            if place.id == "review":
                user.app.screen.action_turn_question(-1)
                await look("h", "escape", "a", "p", "r", "f", "down", "enter", "v", "q", "end", "enter", "j")
            elif place.id == "samples":
                await look("g", "enter", "j")
            elif place.id == "search":
                await user.type("infarction")
                await look("enter", "enter", "end", "up", "enter")
            user.app.action_go("home")
            await user.settle()
    return seen


async def test_blind_screens_are_the_same_whatever_anyone_else_has_answered(study, cli, monkeypatch):
    """A leak by value, order, count, colour or highlight would make the two differ."""
    monkeypatch.setitem(SECONDS_TO_READ, "information", 3600)
    Path("bare").mkdir()
    cli("import", "bare/study.db", "notes.jsonl")
    for questions in ("n2c2", "ps"):
        cli("add-questions", "bare/study.db", questions)
    paths = Path("bare/study.db"), Path("study.db")
    for path, value in zip(paths, ("not_met", "met"), strict=True):
        cli("sample", path, "one", "--question", "MI-6MOS")
        cli("search", path, "infarction")
        with Project(path) as project:
            ben = sit(project, "ben", "MI-6MOS")
            ben.comment(value)
            give(ben, p1=value, p2="unknown" if value == "met" else value)
    bare, answered = await asyncio.gather(*map(everything_a_blind_reviewer_can_see, paths))
    assert "Admitted with" in str(bare)
    for without, with_answers in zip(bare, answered, strict=True):
        for line, other in zip(without, with_answers, strict=True):
            assert line == other


@pytest.mark.skipif(os.name != "posix", reason="needs a pseudo-terminal")
def test_a_label_shown_as_saved_survives_a_kill_and_keys_typed_ahead_label_nothing(study, cli, tmp_path):
    near, far = os.openpty()
    command = [sys.executable, "-c", "from chartsift.tui.commands import main; main()", "review", study]
    environment = {**os.environ, "HOME": str(tmp_path), "XDG_STATE_HOME": str(tmp_path), "COLUMNS": "80", "LINES": "24"}
    app = subprocess.Popen([*command, "--reviewer", "ana"], stdin=far, stdout=far, stderr=far, env=environment)

    def wait_for(text, then_quiet=0):
        seen = b""
        while text not in seen:
            assert select.select([near], [], [], 60)[0], text
            seen += os.read(near, 1 << 16)
        while then_quiet and select.select([near], [], [], then_quiet)[0]:
            os.read(near, 1 << 16)

    try:
        wait_for(b"1 of 4", then_quiet=0.5)
        os.write(near, b"ynjy")
        wait_for(b"3 of 4", then_quiet=0.5)
        os.write(near, b"n")
        wait_for(b"4 of 4")
    finally:
        app.kill()
        app.wait()
        os.close(near)
        os.close(far)
    assert {case: row["value"] for (_, case), row in exported(cli, "ana").items()} == {"p1": "met", "p3": "not met"}


async def test_a_packet_opens_blind_on_its_sample_for_its_reviewer(study, cli):
    cli("sample", study, "two", "--question", "MI-6MOS")
    cli("packet", study, "two", "ben.db", "--reviewer", "ben")
    async with running(Path("ben.db"), reviewer=None) as user:
        assert "sample two  reviewer ben, blind" in user.screen
        await user.press("l")
        assert "Patient" not in user.screen
        await user.press("y")
    assert "Labels by ben: 1 added" in cli("merge", study, "ben.db").output
