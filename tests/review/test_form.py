"""Reviewing variables: typing a value, choosing one, and a patient's whole form."""

from abstracting import label
from driving import running
from reviewing import sit
from studies import exported

from chartsift.store.project import Project
from chartsift.store.workflows.review.request import ReviewRequest


def labels(cli):
    return {key: row["value"] for key, row in exported(cli, "ana").items()}


async def test_a_form_goes_through_a_patient_s_questions_and_then_to_the_next_patient(valued, cli):
    async with running(valued, review=ReviewRequest()) as user:
        await user.press("w")
        assert "apixaban" in user.line_with("DRUGS")
        await user.press("a")
        assert "Use the [b]echo report." in user.screen
        await user.press("3", "2", "full_stop", "5", "enter")
        assert "2\xa0former" in user.screen
        await user.press("3", "minus", "a")
        assert "2 of 3" in user.screen
        assert "▸HF" in user.screen
        await user.press("z")
        assert "▸DRUGS" in user.screen
    given = {"HF": "met", "EF": "32.5", "SMOKING": "current", "STROKE": "not reported"}
    assert labels(cli) == {(id_, "p1"): value for id_, value in given.items()}


async def test_a_value_of_the_wrong_type_is_kept_for_correction(valued, cli):
    async with running(valued, review=ReviewRequest("STROKE")) as user:
        await user.press("2", "0", "1", "enter")
        assert "'201' is not a date as YYYY-MM-DD" in user.told[-1]
        await user.press("4", "enter", "1", "escape", "j")
        assert "3 of 3" in user.screen
    assert labels(cli) == {("STROKE", "p1"): "2014"}


async def test_another_value_in_the_chart_is_one_key_away(valued, cli):
    async with running(valued, review=ReviewRequest("EF")) as user:
        await user.press("o")
        assert "2020-01-10" in user.line_with("2  25")
        await user.press("2")
    assert labels(cli) == {("EF", "p1"): "25"}


async def test_a_blind_form_shows_no_answer(valued, cli):
    label(cli, "p1,,EF,41")
    async with running(valued, review=ReviewRequest("DRUGS", blind=True, form=True), blind=True) as user:
        await user.press("o", "enter")
        assert not any(answer in user.screen for answer in ("apixaban", "41", "former", "2015-03"))
        assert "Eliquis" in user.screen


async def test_predictions_on_a_form_count_as_seen(valued, cli):
    async with running(valued, review=ReviewRequest("HF", form=True)):
        pass
    with Project(valued) as project:
        sit(project, "ana", "EF", blind=True).label("35")
    assert "1 of 1 label had a prediction on screen" in cli("evaluate", valued).output


def test_typed_labels_travel_in_a_packet(valued, cli):
    cli("sample", valued, "s", "--size", 3, "--question", "EF", "--stratify")
    cli("packet", valued, "s", "ana.db", "--reviewer", "ana")
    with Project("ana.db") as packet:
        worklist = sit(packet, "ana", "EF", sample="s", blind=True)
        patient = worklist.case.case.patient_id
        worklist.label("42.50")
    cli("merge", valued, "ana.db")
    assert labels(cli) == {("EF", patient): "42.5"}


async def test_the_editor_adds_a_variable_and_shows_its_values(valued):
    async with running(valued) as user:
        await user.press("go:variables", "plus")
        await user.type("LOW")
        await user.press("tab")
        await user.type("Lowest LVEF")
        await user.press("enter")
        await user.until("2 from 25 to 57.5")
        assert 'take = "lowest"' in user.screen
