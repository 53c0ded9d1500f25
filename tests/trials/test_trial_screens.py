from pathlib import Path

from driving import running
from studies import note
from textual import events
from trial_study import ELIGIBILITY, NOTES, add_notes, add_trial, screen, screened_study


def row(user, patient):
    return user.line_with(f"{patient} ").lstrip("▸ ").split()


async def test_from_pasted_text_to_a_list_to_call(cli):
    add_notes(cli, *NOTES)
    async with running(Path("study.db")) as user:
        await user.press("t")
        assert "no trials" in user.screen
        await user.press("plus", "2")
        user.app.post_message(events.Paste(ELIGIBILITY))
        await user.press("tab", *"LUNG", "enter")
        user.app.clear_notifications()
        await user.press("do:as defining", "ctrl+r", "enter")
        assert "YYYY-MM-DD" in user.screen
        await user.type("2024-06-01")
        await user.press("enter")
        assert "2 likely, 0 possible, 2 no sign, 3 excluded" in user.screen
        assert row(user, "frail")[3:5] == ["✓", "✗"]

        await user.press("j", "j", "j", "right")
        assert "ECOG 3" in user.screen
        await user.press("enter")
        assert "Lung cancer. ECOG 3." in user.screen
        await user.press("y", "escape")
        assert row(user, "frail")[:2] == ["frail", "likely"]

        await user.press("x", "enter")
    lines = Path("LUNG-2024-06-01.csv").read_text("utf-8-sig").splitlines()
    assert [line.split(",")[1] for line in lines] == ["patient_id", "fit", "frail", "thin"]


async def test_the_silent_are_a_list_of_their_own_and_the_funnel_opens_its_cases(cli):
    async with running(screened_study(cli)) as user:
        await user.press("t")
        assert "ankle" not in user.screen
        await user.press("f", "end", "up", "enter")
        assert row(user, "ankle")[1:3] == ["no", "sign"]
        await user.press("v", "down", "down", "right", "right", "right", "right", "enter")
        assert "1 of 1" in user.screen
        assert "ECOG 3" in user.screen


async def test_every_criterion_of_a_long_trial_can_be_reached_on_a_small_screen(cli):
    add_notes(cli, note("[/]p", 1, "2024-05-01", "Has gout [bold]."))
    add_trial(cli, "Inclusion:\n" + "".join(f"* Has read leaflet {n}\n" for n in range(70)) + "Exclusion:\n* Gout")
    cli("trial", "disease", "study.db", "--none")
    screen(cli, "2024-06-01")
    async with running(Path("study.db")) as user:
        await user.press("t", "[")
        assert user.line_with("[/]p").rstrip().endswith(" ✗")
        assert "Has gout [bold]." in user.screen


async def test_a_case_under_double_review_shows_nothing(cli):
    screened_study(cli)
    cli("sample", "study.db", "pair", "--size", 7, "--double", "--question", "NCT00000001-I2")
    async with running(Path("study.db")) as user:
        await user.press("t", "right")
        assert row(user, "frail")[1:5:3] == ["likely", "b"]
        assert "Hidden while under double review" in user.screen


async def test_an_age_from_the_notes_is_shown_with_its_sentence_under_whole_headings(cli):
    add_notes(cli, note("girl", 1, "2024-05-01", "A 15-year-old girl. Lung cancer."))
    add_trial(cli, minimumAge="18 Years")
    screen(cli, "2024-06-01")
    async with running(Path("study.db")) as user:
        await user.press("t")
        assert user.line_with("Inclusions").split()[::2] == ["Inclusions", "Exclusions"]
        assert "✗ excludes  Age 15" in user.screen
        assert "2024-05-01 A 15-year-old girl." in user.screen


async def test_a_settled_criterion_shows_its_proof_and_review_counts_notes_apart_from_rows(cli):
    add_notes(cli, note("p", 1, "2024-05-01", "Stage IV NSCLC. Lungs clear."))
    Path("labs.csv").write_text("patient_id,date,name,value,unit\np,2024-05-01,Hemoglobin,12,g/dL\n")
    Path("LUNG.txt").write_text("Inclusion Criteria:\n- Stage IV non-small cell lung cancer\n")
    cli("import-facts", "study.db", "labs.csv")
    cli("add-questions", "study.db", "LUNG.txt")
    screen(cli, "2024-06-01")
    async with running(Path("study.db")) as user:
        await user.press("t")
        assert "2024-05-01 Stage IV NSCLC." in user.screen
        assert "Lungs clear" not in user.screen
        await user.press("enter")
        assert "note 1 of 1" in user.screen
        await user.press("left")
        assert "structured row 1 of 1" in user.screen
        await user.press("escape", "g")
        assert "none is left to check" in user.screen
