"""A run with a model: what it asks, what it costs, and what it keeps."""

import re
import threading
import time
from pathlib import Path

import pytest
from model_server import Response, completion, error, serving, structured
from studies import exported, note, write_jsonl

from chartsift.engine.llm.endpoint import Endpoint
from chartsift.engine.llm.settings import ModelSettings
from chartsift.store.answers.log import get_answer
from chartsift.store.answers.questions import get_question
from chartsift.store.answers.sources import RunSettings, get_source, latest_run
from chartsift.store.corpus.withdrawal import delete_patient, holdings
from chartsift.store.models.usage import list_transfers, usage_of
from chartsift.store.project import Project
from chartsift.store.review.blinding import Exposure
from chartsift.store.review.samples import Design
from chartsift.store.workflows.review.draw_sample import draw_sample
from chartsift.store.workflows.runs.beside_rules import latest_answers
from chartsift.store.workflows.runs.request import plan_run
from chartsift.store.workflows.runs.run import RunRequest, run

MI = "--question", "MI-6MOS"
CRITERION = '[[criterion]]\nid = "{}"\nquestion = "{}"\nconcepts = ["myocardial infarction"]\n'


@pytest.fixture
def crowd(cli):
    """Forty patients who each need one call."""
    write_jsonl("crowd.jsonl", [note(f"p{n:02}", 1, "2020-01-01", f"NSTEMI in bed {n}.") for n in range(40)])
    cli("import", "study.db", "crowd.jsonl")
    cli("add-questions", "study.db", "n2c2")
    return "study.db"


def values(cli, source="m"):
    return {subject: (row["value"], row["basis"]) for (_, subject), row in exported(cli, source).items()}


def test_a_bare_word_is_an_answer_and_silence_needs_no_call(study, cli, server):
    server.script = lambda call: "Yes." if "NSTEMI" in call.prompt else "no"
    cli("run", study, *MI, *server.options)
    assert values(cli) == {
        "p1": ("met", "model"),
        "p2": ("not met", "model"),
        "p3": ("not met", "model"),
        "p4": ("not met", "silence"),
    }
    assert [(call.path, call.body["temperature"]) for call in server.calls] == [("/v1/chat/completions", 0)] * 3


def test_a_structured_reply_gives_the_reason_and_marks_what_it_cites(study, cli, server):
    server.script = lambda call: structured("no", [2, 2], "The father's.") if "Father" in call.prompt else "no"
    cli("run", study, *MI, *server.options)
    answer = exported(cli, "m", "--with-text")["MI-6MOS", "p1"]
    assert answer["reason"] == "The father's."
    assert [(e["quote"][:6], e["cited"]) for e in answer["evidence"]] == [("Admitt", False), ("Father", True)]


def test_a_failed_answer_is_asked_again(study, cli, server):
    server.script = lambda call: "Perhaps" if "NSTEMI" in call.prompt else "no"
    account = cli("run", study, *MI, *server.options, exits=3).stderr
    assert "1 failed" in account
    assert "1: the reply could not be read" in account
    assert values(cli)["p1"] == ("failed", "model")
    server.script = "yes"
    cli("run", study, *MI, *server.options)
    assert (len(server.calls), values(cli)["p1"], values(cli)["p2"]) == (4, ("met", "model"), ("not met", "model"))


def test_a_repeated_run_sends_nothing_under_any_name(study, cli, server):
    cli("run", study, *MI, *server.options)
    assert "up to date" in cli("run", study, *MI, *server.options).stderr
    assert "3 more came from the cache" in cli("run", study, *MI, *server.options, "--name", "again").stderr
    assert len(server.calls) == 3
    assert values(cli, "again") == values(cli)


def test_another_model_is_not_answered_from_the_cache(study, cli, server):
    cli("run", study, *MI, *server.options)
    cli("run", study, *MI, "--model", "other", "--base-url", server.url)
    with serving() as elsewhere:
        assert "Run m-2" in cli("run", study, *MI, *elsewhere.options).stderr
    assert (len(server.calls), len(elsewhere.calls)) == (6, 3)


def test_editing_one_criterion_pays_for_that_one_alone(study, cli, server):
    for wording in ("Any infarct?", "Ever an infarct?"):
        Path("own.toml").write_text(CRITERION.format("A", "A heart attack?") + CRITERION.format("B", wording))
        cli("add-questions", study, "own.toml")
        server.calls.clear()
        cli("run", study, "--question", "A", "--question", "B", *server.options, "--name", wording)
    assert ["Ever an infarct?" in call.prompt for call in server.calls] == [True] * 3


def test_a_run_keeps_its_method_and_may_change_its_address(study, cli, server):
    assert "made with rules" in cli("run", study, "--name", "pilot", *server.options, exits=1).stderr
    server.script = "Perhaps"
    cli("run", study, *MI, *server.options, "--name", "a", exits=3)
    for other in (("--full-text",), ("--protocol", "paper"), ("--model", "n")):
        assert "made with m " in cli("run", study, *MI, *server.options, "--name", "a", *other, exits=1).stderr
    with serving() as moved:
        cli("run", study, *MI, *moved.options, "--name", "a")


def test_the_estimate_sends_nothing_and_foretells_the_run(study, cli, server):
    foretold = cli("run", study, *MI, *server.options, "--estimate", "--price", "$1000/2000").stdout
    assert not server.calls
    assert "no run or reviewer named" in cli("evaluate", study, "m", exits=1).stderr
    prompt, reply, cost = re.search(
        r"4 answers will take 3 calls: about (\d+) .* (\d+) reply .* (\S+)", foretold
    ).groups()
    assert float(cost) == pytest.approx(int(prompt) / 1000 + int(reply) / 500, abs=0.006)
    cli("run", study, *MI, *server.options)
    assert int(prompt) == pytest.approx(sum(len(call.prompt) for call in server.calls) / 3.5, abs=4)


@pytest.mark.parametrize("question", ["MI-6MOS", "ECOG"])
def test_a_large_run_is_estimated_from_patients_throughout(cli, server, question):
    texts = ["Feels well."] * 500 + ["NSTEMI. ECOG 1."] * 500
    write_jsonl("many.jsonl", [note(f"p{n:03}", 1, "2020-01-01", text) for n, text in enumerate(texts)])
    cli("import", "study.db", "many.jsonl")
    cli("add-questions", "study.db", "ps" if question == "ECOG" else "n2c2")
    account = cli("run", "study.db", "--question", question, *server.options, "--token-cap", 1, exits=3).stderr
    calls = re.search(r"1,000 answers will take about (\d+) calls.*scaled from a sample of 400\)", account)[1]
    assert 450 <= int(calls) <= 550


def test_the_project_records_what_went_where(study, project, cli, server):
    server.script = completion("yes", prompt_tokens=100)
    account = cli("run", study, *MI, "--question", "CREATININE", *server.options, "--price", "1000/10000").stderr
    assert "Used 4 calls: 400 prompt and 28 reply tokens, costing 0.68" in account
    [sent] = list_transfers(project)
    assert (sent.host, sent.model, sent.patients, sent.calls, sent.estimated) == ("127.0.0.1", "m", 3, 4, False)
    assert usage_of(project, get_source(project, "m")).tokens == 428
    assert usage_of(project, get_source(project, "pilot")) is None
    assert re.search(r"m +127\.0\.0\.1 +m +3 +4 +400 +28", cli("sent", study).stdout)
    assert cli("sent", study, "--patients").stdout.count("127.0.0.1") == 3


def test_the_exact_prompt_and_reply_are_kept(study, cli, server):
    server.script = "Perhaps [/]"
    cli("run", study, *MI, *server.options, exits=3)
    shown = cli("prompt", study, "MI-6MOS", "p1").stdout
    [call] = (call for call in server.calls if "NSTEMI" in call.prompt)
    assert all(message["content"] in shown for message in call.body["messages"])
    assert "Reply\nPerhaps [/]" in shown
    assert "needed no call" in cli("prompt", study, "MI-6MOS", "p4", exits=1).stderr


def test_a_token_cap_is_never_passed_and_the_run_continues(crowd, cli, server):
    server.script = completion("yes", prompt_tokens=143)
    assert "cap of 2,000 tokens" in cli("run", crowd, *MI, *server.options, "--token-cap", 2000, exits=3).stderr
    assert 1400 < len(server.calls) * 150 <= 2000
    cli("run", crowd, *MI, *server.options)
    assert len(server.calls) == 40


def test_a_trial_asks_about_a_few_patients_and_the_run_asks_about_the_rest(crowd, cli, server):
    cli("run", crowd, *MI, *server.options, "--try", 10)
    assert list(values(cli)) == [f"p{n:02}" for n in range(10)]
    cli("run", crowd, *MI, *server.options)
    assert len(server.calls) == 40


def test_calls_go_out_together_up_to_the_bound(crowd, cli, server):
    together = threading.Barrier(20, timeout=30)
    server.script = lambda _: "yes" if together.wait() >= 0 else "no"
    cli("run", crowd, *MI, *server.options, "--workers", 20)
    assert server.most_at_once == 20


def test_a_run_can_be_cancelled_while_no_reply_comes(project, server):
    def cancel(_):
        if len(server.calls) == 3:
            raise InterruptedError

    server.script, started = server.stall, time.monotonic()
    settings = RunSettings(model=ModelSettings(Endpoint("m", server.url)))
    with pytest.raises(InterruptedError):
        run(project, RunRequest(settings=settings, questions=["MI-6MOS"]), progress=cancel)
    assert time.monotonic() - started < 30
    assert [(sent.calls, sent.patients) for sent in list_transfers(project)] == [(3, 3)]
    assert get_source(project, "m").finished_at is None


def test_a_patient_withdrawn_during_a_run_is_neither_sent_nor_stored(crowd, cli, server):
    def withdraw_two(_):
        with Project(crowd) as project:
            for patient_id in ("p00", "p30"):
                delete_patient(project, patient_id)
        server.script = "yes"
        return "yes"

    server.script = withdraw_two
    cli("run", crowd, *MI, "--question", "CREATININE", *server.options, "--workers", 1)
    assert len(server.calls) == 39
    with Project(crowd) as project:
        assert holdings(project, "p00") == holdings(project, "p30") == {}


@pytest.mark.parametrize(
    ("script", "calls"),
    [(Response(b"<html>Welcome</html>"), 5), ("Perhaps", 9), (error(400, code="content_filter"), 40)],
)
def test_a_run_gives_up_on_a_server_that_always_fails_but_not_on_blocked_charts(
    crowd, cli, server, monkeypatch, script, calls
):
    monkeypatch.setattr("chartsift.store.workflows.runs.ask_model.MOST_UNANSWERED_IN_A_ROW", 5)
    monkeypatch.setattr("chartsift.store.workflows.runs.ask_model.MOST_UNUSABLE_IN_A_ROW", 9)
    server.script = script
    account = cli("run", crowd, *MI, *server.options, "--workers", 1, exits=3).stderr
    assert (len(server.calls), "failures in a row" in account) == (calls, calls < 40)


def test_a_mistyped_model_stops_at_once_and_leaves_its_name_free(crowd, cli, server):
    cli("run", crowd, *MI)
    server.script = lambda call: "yes" if call.body["model"] == "m" else error(404, code="model_not_found")
    assert (
        "no model named mm" in cli("run", crowd, *MI, *server.options, "--model", "mm", "--name", "a", exits=1).stderr
    )
    assert len(server.calls) <= 8
    with Project(crowd) as project:
        assert latest_run(project).name == "rules"
    assert "40 answers in" in cli("run", crowd, *MI, *server.options, "--name", "a").stderr


def test_a_wrong_key_leaves_no_silent_answers_to_pass_for_the_latest_run(study, project, cli, server):
    cli("run", study, "--name", "second")
    server.script = lambda _: time.sleep(0.3) or error(401)
    cli("run", study, *server.options, exits=1)
    assert latest_run(project).name == "second"
    assert "A is pilot and B is second" in cli("compare", study).stdout


def test_full_text_is_cut_to_the_context_and_the_cut_recorded(study, project, cli, server):
    write_jsonl("long.jsonl", [note("p4", 2, "2019-04-01", "Walks daily. " * 1000 + "The end.")])
    cli("import", study, "long.jsonl")
    account = cli("run", study, *MI, *server.options, "--full-text", "--context-tokens", 2000).stderr
    assert "1 had the chart cut" in account
    assert sum("Feels well" in call.prompt for call in server.calls) == 1
    [prompt] = (call.prompt for call in server.calls if "The end." in call.prompt)
    answer = get_answer(project, get_source(project, "m full-text"), get_question(project, "MI-6MOS"), "p4", None)
    kept = len(re.search(r'04-01">\n(.*)', prompt)[1])
    assert len(prompt) < 6000
    assert answer.answer.trace.cut_characters == len("Sprained ankle.") + 13008 - kept


def test_the_papers_protocol_asks_every_pair_for_one_word(study, cli, server):
    cli("run", study, *MI, *server.options, "--protocol", "paper")
    assert len(server.calls) == 4
    assert not any("response_format" in call.body for call in server.calls)
    assert not any(re.search("negated|family|window", call.prompt) for call in server.calls)


def test_a_model_reads_performance_status_from_passages(study, cli, server):
    server.script = lambda call: structured(2) if "Karnofsky 60" in call.body["messages"][1]["content"] else "1"
    cli("run", study, "--question", "ECOG", *server.options)
    assert values(cli) == {
        "p1-1": ("1", "model"),
        "p1-2": ("not reported", "silence"),
        "p2-1": ("2", "model"),
        "p3-1": ("1", "model"),
        "p4-1": ("not reported", "silence"),
    }


@pytest.mark.parametrize("options", [("--model", "m"), ("--full-text",), ("--token-cap", 5), ("--key-variable", "K")])
def test_an_option_for_a_model_is_never_ignored(study, cli, options):
    assert "--base-url" in cli("run", study, *options, exits=2).stderr


def test_answers_beside_the_rules_keep_a_double_review_blind_and_count_as_seen(study, project, cli, server):
    cli("run", study, *MI, *server.options)
    draw_sample(project, "two", Design(1, questions=("MI-6MOS",), double=True), among=[("p1", None)])
    plan = plan_run(project, RunRequest("m", get_source(project, "m").settings, ["MI-6MOS"]))
    shown = [(row.model.patient_id, row.model.value, row.rules) for row in latest_answers(project, plan, "ana")]
    assert shown == [("p2", "met", "not met"), ("p3", "met", "not met")]
    seen = Exposure(project, get_source(project, "ana"), get_question(project, "MI-6MOS"))
    assert [seen.saw_prediction((patient_id, None)) for patient_id in ("p1", "p2")] == [False, True]
