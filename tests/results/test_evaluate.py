from pathlib import Path

import pytest
from model_server import serving
from scoring import FOUND, SILENT, figures, label, screened
from studies import note, write_jsonl

from chartsift.store.project import Project
from chartsift.store.review.samples import get_sample, list_members
from chartsift.store.workflows.results.error_causes import trace_errors
from chartsift.store.workflows.results.evaluate import evaluate


def test_json_figures(study, cli):
    found = figures(cli, "evaluate", study)
    ecog = found["questions"]["ECOG"]
    assert (ecog["n"], ecog["accuracy"]) == (4, 0.75)
    assert ecog["kappa"] == pytest.approx(2 / 3)
    assert ecog["accuracy_ci"] == pytest.approx([0.3006, 0.9544], abs=1e-4)
    assert found["micro_f1"] == found["macro_f1"] == pytest.approx(2 / 3)


def test_the_official_table_is_printed_whole(study, cli):
    row = next(line for line in cli("evaluate", study).stdout.splitlines() if line.startswith("MI-6MOS"))
    assert " ".join(row.split()[1:]) == "1.0000 0.5000 1.0000 0.6667 0.5000 1.0000 0.6667 0.6667 0.7500"


def test_a_label_on_a_chart_that_changed_is_counted_apart(study, cli):
    write_jsonl("more.jsonl", [note("p3", 2, "2019-04-01", "Well.")])
    cli("import", study, "more.jsonl")
    cli("run", study, "--name", "pilot")
    found = figures(cli, "evaluate", study)["questions"]["MI-6MOS"]
    assert (found["n"], found["stale"], found["accuracy"]) == (2, 1, 1)


def members(path, sample):
    with Project(path) as project:
        return list_members(project, get_sample(project, sample))


def causes(path, run=None):
    with Project(path) as project:
        (errors,) = trace_errors(project, evaluate(project, run)).values()
    return {each.case.patient_id: each.cause.value for each in errors}


def test_ecog_by_level_and_by_patient(study, cli):
    ecog = figures(cli, "evaluate", study)["questions"]["ECOG"]
    assert [ecog["levels"]["1"][name] for name in ("sensitivity", "specificity", "ppv", "npv")] == [0.5, 1, 1, 2 / 3]
    assert ecog["levels"]["5"]["sensitivity"] is ecog["levels"]["5"]["sensitivity_ci"] is None
    assert (ecog["both_graded"], ecog["linear_kappa"]) == (3, pytest.approx(4 / 7))
    assert (ecog["reported"]["n"], ecog["reported"]["sensitivity"], ecog["reported"]["specificity"]) == (3, 1, None)


def test_every_case_is_accounted_for(cli):
    path = screened(cli, dict.fromkeys("abcdefg", FOUND))
    label(path, "ana", {"a": "met", "c": "met", "d": "unknown", "e": "met"}, saw=True)
    label(path, "ben", {"a": "met", "b": "not met", "c": "not met"})
    write_jsonl("more.jsonl", [note("e", 2, "2020-02-01", "Well."), note("h", 1, "2020-02-01", "Well.")])
    cli("import", path, "more.jsonl")
    label(path, "ben", {"h": "met"})
    found = figures(cli, "evaluate", path)["questions"]["MI"]
    counts = {"cases": 8, "n": 2, "unlabelled": 2, "saw_prediction": 1}
    counts |= dict.fromkeys(("disputed", "undecided", "stale", "unanswered"), 1)
    assert {name: found[name] for name in counts} == counts
    assert "1 disputed, 1 undecided by gold, 1 stale, 1 not answered by pilot" in cli("evaluate", path).stderr


def test_a_double_review_under_way_gives_nothing_away(cli):
    path = screened(cli, dict.fromkeys("ab", FOUND))
    cli("sample", path, "both", "--double")
    label(path, "ana", {"a": "met", "b": "met"})
    label(path, "ben", {"a": "met"})
    for against in ("gold", "ana"):
        found = figures(cli, "evaluate", path, "--against", against)["questions"]["MI"]
        assert (found["n"], found["waiting"]) == (1, 1)


@pytest.mark.parametrize("options", [(), ("--sample", "halves")], ids=["unnamed", "named"])
def test_a_stratified_sample_is_weighted_back_even_when_part_labelled(cli, options):
    path = screened(cli, {f"p{n}": FOUND if n < 10 else SILENT for n in range(100)})
    cli("sample", path, "halves", "--size", 20, "--stratify", "--question", "MI")
    drawn = members(path, "halves")
    label(path, "ana", {member.patient_id: "met" for member in drawn if member.stratum == "met"})
    assert figures(cli, "evaluate", path, *options)["questions"]["MI"]["unscored_strata"] == ["not met"]
    silent = [member.patient_id for member in drawn if member.stratum == "not met"]
    label(path, "ana", {silent[0]: "met", **dict.fromkeys(silent[1:5], "not met")})
    found = figures(cli, "evaluate", path, *options)["questions"]["MI"]
    assert (found["n"], found["weighted_by"]) == (15, "halves")
    assert (found["accuracy"], found["sensitivity"], found["met_recall"]) == pytest.approx((0.82, 10 / 28, 10 / 28))


def test_a_cohort_and_a_split(study, cli):
    Path("registry.csv").write_text("patient_id,site,split\np1,north,test\np2,north,dev\np3,south,test\n")
    cli("import-patients", study, "registry.csv")
    cli("add-cohort", study, "north", "site = north")
    for options, expected in ((("--cohort", "north"), (2, 1)), (("--split", "test"), (2, 0.5))):
        found = figures(cli, "evaluate", study, *options)["questions"]["MI-6MOS"]
        assert (found["cases"], found["accuracy"]) == expected


def test_the_ablation_and_rules_against_model(cli):
    path = screened(cli, {"a": FOUND, "b": "No myocardial infarction.", "c": "The LAD closed off.", "d": FOUND + " "})
    label(path, "ana", {"a": "met", "b": "not met", "c": "met", "d": "met"})
    assert "needs one model run twice" in cli("compare", path, "--ablation", exits=1).stderr
    with serving() as server:
        server.script = lambda call: "yes"
        cli("run", path, *server.options, "--name", "whole", "--full-text")
        server.script = lambda call: "yes" if "NSTEMI" in call.prompt else "no"
        cli("run", path, *server.options, "--name", "short")
    found = figures(cli, "compare", path, "--ablation")
    assert (found["first"]["name"], found["second"]["name"]) == ("whole", "short")
    assert found["first"]["usage"]["calls"] > found["second"]["usage"]["calls"] > 0
    assert [found["questions"]["MI"][name] for name in ("fixed", "broken", "difference", "p_value")] == [1, 1, 0, 1]
    found = figures(cli, "compare", path, "--rules-and-model")
    assert (found["first"]["name"], found["first"]["usage"], found["second"]["name"]) == ("pilot", None, "short")
    assert causes(path, "whole") == {"b": "wrong decision"}


def test_two_runs_are_compared_on_the_cases_that_both_answered(cli):
    path = screened(cli, {"a": FOUND, "b": FOUND})
    write_jsonl("more.jsonl", [note("c", 1, "2020-01-01", FOUND)])
    cli("import", path, "more.jsonl")
    cli("run", path, "--name", "late", "--as-of", "2022-01-01")
    label(path, "ana", dict.fromkeys("abc", "met"))
    found = figures(cli, "compare", path)
    assert (found["unpaired"], found["questions"]["MI"]["broken"], found["questions"]["MI"]["difference"]) == (1, 2, -1)
    assert "Name two runs" in cli("compare", path, "pilot", exits=2).stderr


def test_a_failed_call_is_scored_as_wrong(cli):
    path = screened(cli, {"a": FOUND, "b": "Father had a myocardial infarction."})
    label(path, "ana", {"a": "met", "b": "not met"})
    with serving() as server:
        server.script = lambda call: "Perhaps." if "Father" in call.prompt else "yes"
        cli("run", path, *server.options, exits=3)
    found = figures(cli, "evaluate", path)["questions"]["MI"]
    assert (found["n"], found["failed"], found["accuracy"], found["specificity"]) == (2, 1, 0.5, 0)
    assert causes(path) == {"b": "call failed"}


CROWDED = " ".join(f"No myocardial infarction was seen on tracing {chr(97 + n) * 9} of the ward." for n in range(26))
MISSES = {
    "unfound": ("The LAD closed off. Father had a myocardial infarction.", "The LAD closed off."),
    "negated": ("No myocardial infarction.", "No myocardial infarction."),
    "family": ("Mother had a myocardial infarction.", "myocardial infarction"),
    "old": ("Myocardial infarction in 2009.", "Myocardial infarction in 2009."),
    "copied": ("Denies NSTEMI.\n\nSeen again.\n\nDenies NSTEMI.", "Denies NSTEMI."),
}


def test_a_marked_passage_shows_the_step_that_lost_it(cli):
    path = screened(cli, {"wrong": FOUND} | {patient: text for patient, (text, _) in MISSES.items()})
    for patient, (_, mark) in MISSES.items():
        label(path, "ana", {patient: "met"}, marks=[mark])
    label(path, "ana", {"wrong": "not met"}, marks=[FOUND])
    label(path, "ben", {"unfound": "met"})
    assert causes(path) == {
        "unfound": "nothing found",
        "negated": "set aside as negated",
        "family": "set aside as family",
        "old": "set aside as out of window",
        "copied": "set aside as negated",
        "wrong": "wrong decision",
    }


def test_a_passage_that_the_summary_had_no_room_for(cli):
    path = screened(cli, {"a": CROWDED})
    label(path, "ana", {"a": "met"}, marks=[f"tracing {letter * 9}" for letter in "at"])
    assert causes(path) == {"a": "dropped from the summary"}


def test_without_marks_only_what_the_summary_shows_is_claimed(cli):
    path = screened(cli, {"silent": SILENT, "negated": "No myocardial infarction.", "crowded": CROWDED, "wrong": FOUND})
    label(path, "ana", {"silent": "met", "negated": "met", "crowded": "met", "wrong": "not met"})
    assert causes(path) == {
        "silent": "nothing found",
        "negated": "set aside as negated",
        "crowded": "not traced",
        "wrong": "wrong decision",
    }
    assert "silent" not in cli("errors", path).stdout
    assert figures(cli, "errors", path, "--with-ids")["MI"]["not_found"] == [{"patient_id": "silent", "note_id": None}]


def test_an_unknown_that_rests_on_a_hedge_is_traced_to_it(cli):
    hedge = "Possible myocardial infarction."
    path = screened(cli, {"bare": f"{hedge} Myocardial perfusion scan is booked.", "marked": hedge})
    label(path, "ana", {"bare": "met"})
    label(path, "ana", {"marked": "met"}, marks=[hedge])
    assert causes(path) == {"bare": "set aside as uncertain", "marked": "set aside as uncertain"}


def test_a_question_that_the_rules_could_not_read(cli):
    path = screened(cli, {"a": FOUND}, '[[criterion]]\nid = "MI"\nquestion = "Able to zorble the frumious quux"\n')
    label(path, "ana", {"a": "met"})
    assert causes(path) == {"a": "question not understood"}


def test_an_audit_estimates_the_misses_of_the_run_as_it_was(cli):
    path = screened(cli, {f"p{n}": FOUND if n < 5 else SILENT for n in range(205)})
    assert "--sample audit-MI" in cli("audit", path, "--draw", "mi", "--size", 20).stderr
    assert figures(cli, "audit", path)["audit-MI"]["estimate"] is None
    drawn = [member.patient_id for member in members(path, "audit-MI")]
    assert not {f"p{n}" for n in range(5)} & set(drawn)
    label(path, "ana", {drawn[0]: "met", **dict.fromkeys(drawn[1:], "not met")})
    Path("criteria.toml").write_text(Path("criteria.toml").read_text() + 'if_silent = "met"\n')
    cli("add-questions", path, "criteria.toml")
    cli("run", path, "--name", "pilot")
    found = figures(cli, "audit", path)["audit-MI"]
    assert [found[name] for name in ("population", "missed", "right", "estimate", "at_most")] == [200, 1, 19, 10, 41]


def test_an_audit_of_a_run_with_no_silence_names_the_run(cli):
    refusal = cli("audit", screened(cli, {"a": FOUND}), "--draw", "MI", exits=1).stderr
    assert "Run pilot answered no case of MI by silence" in refusal
