import json
from pathlib import Path

import pytest
from driving import running
from studies import exported, note
from trial_study import add_notes

from chartsift.engine.llm.endpoint import Endpoint
from chartsift.store.models.setup import ModelSetup, save_setup
from chartsift.store.project import Project

TRIAL = """Inclusion Criteria:
- Able to sign a consent form
- Able to recall a bout of the disease of kings, with platelets of no less than 100
Exclusion Criteria:
- Stroke or zorbly wugs
"""
GOUT = {"kind": "chart", "name": "gout", "terms": ["royal toe"]}
PLATELETS = {"kind": "chart", "name": "platelets", "when": "now", "limits": [{"test": "at_least", "number": 100}]}


def reply(*groups):
    return json.dumps({"all_of": groups})


@pytest.fixture
def path(cli, server):
    texts = ["Secret: royal toe. Plt 200.", "Secret: gout. Plt 40. Had a stroke."]
    add_notes(cli, *(note(f"p{number}", 1, "2024-05-01", text) for number, text in enumerate(texts, 1)))
    Path("T.txt").write_text(TRIAL)
    cli("add-questions", "study.db", "T.txt")
    cli("run", "study.db")
    server.script = reply([GOUT], [PLATELETS])
    return Path("study.db")


def read(cli, server, *options, exits=0):
    return cli("criterion", "read", "study.db", *server.options, *options, exits=exits)


def values(cli, question):
    return [row["value"] for (asked, _), row in sorted(exported(cli, "rules").items()) if asked == question]


def test_a_reading_is_shown_with_its_counts_and_saved_only_once_accepted(cli, server, path):
    shown = read(cli, server, "T-I2").stdout
    assert "The model's reading  1 met, 1 not met, 0 unknown" in shown
    assert "gout or “royal toe”, ever" in shown
    assert values(cli, "T-I2")[0] == "unknown"
    read(cli, server, "T-I2", "--accept")
    assert values(cli, "T-I2") == ["met", "not met"]
    (call,) = server.calls
    assert "disease of kings" in call.prompt
    assert "Secret" not in call.prompt
    assert "(criteria only)" in cli("sent", path).stdout
    assert "127.0.0.1" not in cli("sent", path, "--patients").stdout


def test_a_trial_is_read_but_for_what_is_asked_at_the_visit(cli, server, path):
    server.script = reply([GOUT])
    read(cli, server, "--trial", "T")
    assert len(server.calls) == 2
    assert {row["basis"] for (asked, _), row in exported(cli, "rules").items() if asked == "T-I1"} == {"ask"}


@pytest.mark.parametrize(
    ("script", "fault"),
    [
        ("Gout, I think.", "could not be read"),
        (reply(), "named nothing"),
        (reply([PLATELETS | {"limits": [{"test": "above", "number": 150}]}]), "a number that the criterion does not"),
        (reply([PLATELETS | {"unit": "kg"}]), "a unit that does not fit"),
        (reply([GOUT | {"within": "a while"}]), "is not a period"),
    ],
)
def test_a_reply_that_does_not_fit_is_neither_saved_nor_cached(cli, server, path, script, fault):
    server.script = script
    for _ in range(2):
        assert fault in read(cli, server, "T-I2", "--accept", exits=3).stdout
    assert (len(server.calls), values(cli, "T-I2")[0]) == (2, "unknown")


def test_a_server_that_would_pass_it_on_needs_consent(cli, server, path):
    server.ollama_models = [{"name": "m:latest", "remote_host": "https://ollama.com:443"}]
    assert "--allow-host" in read(cli, server, "T-I2", exits=1).stderr
    assert not server.calls


def test_a_rewording_keeps_the_protocols_words_and_says_what_is_not_understood(cli, path):
    said = cli("criterion", "edit", path, "T-E1", "--wording", "Stroke or able to wug")
    assert "Not understood: “able to wug”" in said.output
    assert "The protocol says: Stroke or zorbly wugs" in cli("criterion", "show", path, "T-E1").stdout


async def test_a_reading_is_accepted_in_the_editor(cli, server, path):
    server.script = reply([GOUT])
    with Project(path) as project:
        save_setup(project, ModelSetup(Endpoint("m", server.url)))
    async with running(path) as user:
        await user.press("go:criteria", "do:Have a model", "2")
        await user.until("1 of 2")
        await user.press("y", "n")
        assert "Saved 1 reading" in user.told
    assert (values(cli, "T-I2"), values(cli, "T-E1")[1]) == (["met", "met"], "met")
