"""Models that think before they answer, with and without a token cap."""

import pytest
from model_server import Response, error
from studies import exported, note, write_jsonl

from chartsift.store.models.usage import list_transfers
from chartsift.store.project import Project

PATIENTS = 20


class Thinker:
    """Thinks for 1,000 tokens, which count against the limit and show only in the total, as Gemini's do."""

    def __init__(self, rejected):
        self.rejected, self.bills = rejected, []

    def __call__(self, call):
        if name := next((name for name in self.rejected if name in call.body), None):
            return error(400, f"Unsupported parameter: '{name}'. Use 'max_completion_tokens' instead.")
        reply = min(1001, call.body.get("max_tokens") or call.body.get("max_completion_tokens") or 1001)
        asked = len(call.prompt) // 4
        self.bills.append(asked + reply)
        text, ending = ("yes", "stop") if reply > 1000 else ("{", "length")
        usage = {"prompt_tokens": asked, "completion_tokens": 1, "total_tokens": asked + reply}
        return Response({"choices": [{"message": {"content": text}, "finish_reason": ending}], "usage": usage})


@pytest.fixture
def run(cli, server):
    write_jsonl("notes.jsonl", [note(f"p{n}", 1, "2020-01-01", "Admitted with NSTEMI.") for n in range(PATIENTS)])
    cli("import", "study.db", "notes.jsonl")
    cli("add-questions", "study.db", "n2c2")
    return lambda *more, exits=0: cli("run", "study.db", "--question", "MI-6MOS", *server.options, *more, exits=exits)


def recorded():
    with Project("study.db") as project:
        return sum(sent.prompt_tokens + sent.reply_tokens for sent in list_transfers(project))


@pytest.mark.parametrize("rejected", [(), ("max_tokens",)])
@pytest.mark.parametrize("cap", [(), ("--token-cap", 100_000)])
def test_thinking_is_given_room_and_counted(run, cli, server, rejected, cap):
    server.script = thinker = Thinker(rejected)
    run(*cap)
    assert [answer["value"] for answer in exported(cli, "m").values()] == ["met"] * PATIENTS
    assert recorded() == sum(thinker.bills)


@pytest.mark.parametrize("rejected", [(), ("max_tokens",)])
def test_thinking_stays_under_the_cap(run, cli, server, rejected):
    server.script = thinker = Thinker(rejected)
    assert "short of the cap" in run("--token-cap", 5000, exits=3).stderr
    assert recorded() == sum(thinker.bills) <= 5000
    assert [answer["value"] for answer in exported(cli, "m").values()] == ["met"] * 4


def test_a_cap_that_cannot_be_kept_stops_the_run(run, server):
    server.script = thinker = Thinker(("max_tokens", "max_completion_tokens"))
    assert "cap cannot be kept" in run("--token-cap", 5000, exits=1).stderr
    assert not thinker.bills
