from pathlib import Path

import pytest
from driving import running
from registries import CLINIC_REGISTRY, build, build_clinic, from_counts

from chartsift.store.demo.build import COHORT, build_demo
from chartsift.store.project import Project
from chartsift.store.workflows.study.disparities import study as whole_study
from chartsift.store.workflows.study.plan import saved_plan


@pytest.fixture
def clinic(cli):
    return build_clinic(cli)


def words(user):
    return " ".join(user.screen.replace("▌", " ").split())


async def test_a_count_leads_to_its_patients_and_their_note_and_a_label_changes_the_measure(clinic):
    async with running(clinic) as user:
        await user.press("go:performance", "f", "down", "enter")
        assert "2 of 8 patients, 25%" in words(user)
        await user.press("3", *["down"] * 5)
        assert "unmarked scale" in user.styled("cursor")
        await user.press("enter")
        assert "No score in the window: unmarked scale" in user.screen
        await user.press("enter")
        assert "[ ] 2 - Ambulatory" in user.screen
        await user.press("2", "escape")
        assert "◆" in user.line_with(" 2 ┤")
        await user.press("escape")
        assert "3 of 8 patients, 38%" in words(user)
        await user.press("ctrl+e")
        await user.type("soon")
        await user.press("enter")
        assert "whole number of days" in user.screen
        await user.type("61")
        await user.press("enter", "]")
        assert "left out: stage is missing 1" in words(user)
        await user.press("]")
        assert "4 of 8 patients, 50%" in words(user)


async def test_enter_on_the_timeline_opens_the_chosen_scores_note(clinic):
    async with running(clinic) as user:
        await user.press("go:performance", "1", "slash")
        await user.type("FIRST")
        await user.press("enter", "right")
        assert "Karnofsky 60" in user.styled("cursor")
        await user.press("enter")
        assert "KPS 60%" in user.styled("deciding")
        await user.press("escape", "r")
        assert "1 of 5" in user.screen


async def test_a_double_review_stays_blind_on_the_timeline(clinic, cli):
    cli("sample", clinic, "pair", "--size", "50", "--question", "ECOG", "--any-note", "--double")
    async with running(clinic) as user:
        await user.press("go:performance", "1", "down")
        assert user.screen.count("hidden for double review") == 3
        assert "Karnofsky" not in user.screen
        assert not any("●" in line for line in user.screen.splitlines() if "┤" in line)


async def test_a_branch_opens_its_notes_once_they_are_answered(cli):
    async with running(build_clinic(cli, run=False)) as user:
        await user.press("go:performance", "2", "enter")
        assert "once performance status is a question" in user.told[-1]
        await user.press("escape", "5", "2", "down", "down")
        assert "kps # % 1" in words(user)
        assert "For example KPS 60%" in words(user)
        await user.press("enter")
        assert "1 of 1" in user.screen
        assert "KPS 60%" in user.styled("deciding")


async def test_the_disparities_fit_a_small_terminal_and_show_levels_as_text(cli):
    build(cli, from_counts({"White": (20, 10), "[/]x": (15, 15)}))
    async with running(Path("study.db")) as user:
        await user.press("go:performance", "4")
        assert "[/]x 30 (50%) 15 (43%) 15 (60%)" in words(user)
        await user.press("down", "down", "right", "right", "right", "enter")
        assert "race [/]x, with no score" in user.screen
        assert "1 of 15" in user.screen
        await user.press("escape", "]")
        assert "[/]x 30 0.50 (0.18–1.42) 0.193" in words(user)
        await user.press("]")
        assert "■" in user.line_with("0.50 (0.18–1.42)")


async def test_a_registry_is_imported_and_a_cohort_made_edited_and_removed(study):
    Path("registry.csv").write_text(CLINIC_REGISTRY)
    async with running(study) as user:
        await user.press("go:patients", "ctrl+o")
        await user.type("registry.csv")
        await user.press("enter")
        assert "15 patients, 11 with no notes" in user.screen
        await user.press("plus")
        await user.type("advanced")
        await user.press("tab")
        await user.type("stage = 4")
        await user.press("enter")
        assert "No patient has stage = 4" in user.screen
        await user.type("stage = IV")
        await user.press("enter")
        assert "8 patients, 8 with no notes. stage = IV" in user.screen
        await user.press("ctrl+e", "tab")
        await user.type("stage = IV*")
        await user.press("enter", "v")
        assert "stage, 0 missing: IV (8), IVA (1)" in user.screen
        await user.press("escape", "delete", "down", "enter")
        assert "15 patients, 11 with no notes. 0 cohorts" in user.screen


async def test_each_part_opens_on_an_empty_project():
    Project("empty.db", create=True).close()
    async with running(Path("empty.db")) as user:
        await user.press("go:performance")
        for key, said in {"1": "has a score", "2": "0 mentions", "3": "No patient has a diagnosis date"}.items():
            await user.press(key, "enter")
            assert said in user.screen
            await user.press("escape")


def test_the_demo_shows_its_planted_disparity_and_is_built_once(cli):
    path = build_demo()
    with Project(path) as project:
        found = whole_study(project, saved_plan(project))
    assert found.quality.plan.cohort == COHORT
    assert {"no notes", "unfinished window", "unmarked scale"} <= set().union(*found.quality.gaps.values())
    spanish = next(odds for factor in found.odds for odds in factor.adjusted.odds if odds.level == "Spanish")
    assert spanish.interval[0] < 0.3 < spanish.interval[1] < 1
    cli("remove-cohort", path, COHORT)
    assert COHORT not in cli("patients", build_demo()).stdout
