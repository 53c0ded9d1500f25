import json
from pathlib import Path

import pytest
from driving import running
from reviewing import give, patients, sit, turn_to
from studies import exported, note, write_jsonl

from chartsift.engine.errors import ChartsiftError
from chartsift.engine.records import Case
from chartsift.store.review.cases import Show
from chartsift.store.review.samples import Design
from chartsift.store.review.scope import Scope
from chartsift.store.workflows.data.status import status
from chartsift.store.workflows.review.agreement import agreements
from chartsift.store.workflows.review.draw_sample import draw_sample


@pytest.fixture
def double(project):
    """p1 and p2 are in a double review of HBA1C."""
    draw_sample(project, "two", Design(2, questions=("HBA1C",), double=True), among=[("p1", None), ("p2", None)])
    return project


def gold(cli):
    return {case: row["value"] for (question, case), row in exported(cli).items() if question == "HBA1C"}


def test_gold_waits_for_both_reviewers(double, cli):
    give(sit(double, "ana"), p1="met", p3="met")
    assert gold(cli) == {"p3": "met"}
    give(sit(double, "ben"), p1="met")
    assert gold(cli) == {"p1": "met", "p3": "met"}


def test_a_sealed_case_is_blind_in_a_plain_queue_until_both_have_labelled(double):
    ana = sit(double, "ana")
    ana.comment("see note 2")
    ana.toggle_flag()
    ana.label("met")
    ben = sit(double, "ben")
    assert (ben.case.answers, ben.case.others_remarks, ben.history()) == ((None,) * 4, {}, [])
    assert ben.queue.values(Case("p1", None))[:3] == (None,) * 3
    assert turn_to(ben, "p3").answers.prediction
    assert sit(double, "ben", "MI-6MOS").case.answers.prediction
    assert patients(sit(double, "ben", show=Show.FLAGGED)) == []
    give(ben, p1="met")
    assert turn_to(ben, "p1").answers.prediction
    assert [(label.source, label.saw_prediction) for label in ben.history()] == [("ana", False), ("ben", False)]


def test_no_filter_or_list_tells_a_sealed_cases_answer(double):
    value = turn_to(sit(double, "ana"), "p3").answers.prediction.answer.value
    everyone = tuple(Case(f"p{n}", None) for n in (4, 3, 2, 1))
    assert patients(sit(double, "ana", predicted=value)) == ["p3", "p4"]
    assert patients(sit(double, "ana", only=everyone)) == ["p4", "p3"]
    assert patients(sit(double, "ana", only=everyone, found_by="a word")) == ["p4", "p3", "p2", "p1"]
    for telling in ({"predicted": value}, {"only": everyone}, {"show": Show.DISPUTED}, {"rival": "pilot"}):
        with pytest.raises(ChartsiftError, match="give answers away"):
            sit(double, "ana", blind=True, **telling)


def test_earlier_labels_by_others_do_not_unseal_a_case_for_the_samples_reviewer(double):
    for name in ("cy", "dee"):
        give(sit(double, name), p1="met")
    sit(double, "ana", sample="two").remember()
    assert sit(double, "ana").case.answers == (None,) * 4


def test_a_prediction_seen_in_an_earlier_review_is_recorded_on_a_blind_label(project):
    looking = sit(project, "ana")
    looking.queue.values(Case("p2", None))
    looking.remember()
    blind = sit(project, "ana", blind=True)
    give(blind, p1="met", p2="met", p3="met")
    assert [turn_to(blind, p).answers.mine.saw_prediction for p in ("p1", "p2", "p3")] == [True, True, False]


def test_disputes(double, cli):
    def disputed():
        return patients(sit(double, "cy", show=Show.DISPUTED))

    give(sit(double, "ana"), p1="unknown", p2="met", p3="unknown", p4="met")
    assert disputed() == ["p3"]
    give(sit(double, "ben"), p1="unknown", p2="not_met", p4="met")
    assert disputed() == ["p1", "p2", "p3"]
    give(sit(double, "cy", show=Show.DISPUTED), p1="unknown", p2="met")
    assert (disputed(), gold(cli)) == (["p3"], {"p2": "met", "p4": "met"})
    give(sit(double, "ben"), p2="unknown")
    assert disputed() == ["p2", "p3"]


def test_kappa_ignores_a_change_of_mind_after_seeing_the_other_label(project):
    give(sit(project, "ana", blind=True), p1="not_met", p2="met", p3="not_met", p4="not_met")
    give(sit(project, "ana", blind=True), p1="met")
    ben = sit(project, "ben", blind=True)
    give(ben, p1="met", p2="not_met", p3="not_met", p4="not_met")
    ben = sit(project, "ben")
    turn_to(ben, "p2")
    ben.history()
    ben.label("met")
    ((pair,),) = (each.pairs for each in agreements(project, Scope()))
    assert (pair.confusion.n, pair.confusion.accuracy, pair.confusion.kappa) == (4, 0.75, 0.5)


def test_the_gold_total_leaves_out_a_double_review_under_way(double):
    def total():
        return next(row.gold for row in status(double).questions if row.question.id == "HBA1C")

    give(sit(double, "ana"), p1="met", p2="met", p3="met")
    ben = sit(double, "ben", sample="two")
    for value in ("not_met", "met"):
        give(ben, p1=value)
        assert total() == 1
    give(ben, p2="met")
    assert total() == 3


def test_a_label_changed_after_leaving_review_does_not_raise_agreement(double):
    give(sit(double, "ana", sample="two"), p1="not_met", p2="met")
    give(sit(double, "ana", sample="two"), p1="met")
    ben = sit(double, "ben", sample="two")
    give(ben, p1="not_met", p2="not_met")
    give(ben, p1="met")
    give(sit(double, "ben", sample="two"), p2="met")
    ((pair,),) = (each.pairs for each in agreements(double, Scope()))
    assert (pair.confusion.n, pair.confusion.accuracy) == (2, 0.5)


def test_no_one_settles_a_case_that_they_reviewed(double, cli):
    give(sit(double, "ana"), p1="met")
    give(sit(double, "ben"), p1="not_met")
    with pytest.raises(ChartsiftError, match="someone else must settle it"):
        give(sit(double, "Ana", show=Show.DISPUTED), p1="met")
    assert gold(cli) == {}
    give(sit(double, "cy", show=Show.DISPUTED), p1="met")
    cli("report", "study.db", "r.md")
    assert "Adjudication was by cy. Before" in Path("r.md").read_text("utf-8")


@pytest.mark.parametrize("typed", ["mria", "mariaa", "marai", "naria", "ma ria", "rater-1", "ratr 1"])
def test_a_mistyped_name_is_not_taken_for_a_new_reviewer(double, cli, typed):
    for name in ("maria", "rater 1"):
        cli("import-labels", "study.db", "labels.csv", "--reviewer", name)
    packet = "packet", "study.db", "two", "out.db"
    for command in (("review", "study.db"), ("import-labels", "study.db", "labels.csv"), packet):
        assert "Did you mean" in cli(*command, "--reviewer", typed, exits=1).stderr
    assert f"for {typed}." in cli(*packet, "--reviewer", typed, "--new-reviewer").stderr


def test_a_new_reviewer_is_told_so(project, cli):
    for name in ("maria", "MARIA", "rater 1", "rater 2", "coder_a", "coder_b"):
        cli("import-labels", "study.db", "labels.csv", "--reviewer", name)
    assert sit(project, "Maria").greeting == ""
    assert sit(project, "mlopez").greeting.startswith("mlopez is a new reviewer. Labels so far are by")


def test_a_label_on_a_chart_that_changed_while_on_screen_is_stale(project, cli):
    ana = sit(project, "ana")
    write_jsonl("more.jsonl", [note("p1", 3, "2019-09-01", "HbA1c 7.")])
    cli("import", "study.db", "more.jsonl")
    ana.label("not met")
    assert patients(sit(project, "ana", show=Show.STALE, blind=True)) == ["p1"]


def test_cases_where_two_runs_differ(project, cli):
    cli("run", "study.db", "--name", "a year on", "--as-of", "2020-08-02")
    worklist = sit(project, "ana", "MI-6MOS", rival="pilot")
    assert patients(worklist) == ["p1"]
    assert (worklist.case.answers.prediction.answer.value, worklist.case.answers.rival.answer.value) == (
        "not met",
        "met",
    )


def test_kappas_interval_is_near_the_textbook_one(cli):
    """Cells of 40, 10, 10 and 40 give a kappa of 0.6, with a standard error of 0.08."""
    write_jsonl("many.jsonl", [note(f"p{n}", 1, "2020-01-01", "Well.") for n in range(100)])
    cli("import", "many.db", "many.jsonl")
    cli("add-questions", "many.db", "n2c2")
    for name, met in (("ana", range(50)), ("ben", range(10, 60))):
        rows = "".join(f"p{n},,HBA1C,{'met' if n in met else 'not met'}\n" for n in range(100))
        Path("labels.csv").write_text(f"patient_id,note_id,question,value\n{rows}")
        cli("import-labels", "many.db", "labels.csv", "--reviewer", name)
    found = json.loads(cli("agreement", "many.db", "--json").stdout)["questions"]["HBA1C"]
    assert (found["pairs"][0]["kappa"], found["to_adjudicate"]) == (pytest.approx(0.6), 20)
    assert found["pairs"][0]["kappa_ci"] == pytest.approx([0.443, 0.757], abs=0.03)


async def test_a_message_in_review_has_its_own_line_and_covers_nothing(project, cli):
    cli("import-labels", "study.db", "labels.csv", "--reviewer", "maria")
    async with running(project.path, reviewer="mlopez", toasts=True) as user:
        await user.press("r")
        await user.until("is a new reviewer")
        await user.pilot.pause(0.1)
        assert user.screen.count("is a new reviewer") == 1
