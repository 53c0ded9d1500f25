"""A real llama.cpp server. Set LLAMA_SERVER to its program and LLAMA_MODEL to a GGUF file, such as SmolLM2-135M's."""

import os
import socket
import subprocess
import time

import httpx2
import pytest
from click.testing import CliRunner
from studies import exported, note, write_jsonl

from chartsift.store.models.usage import list_transfers
from chartsift.tui.commands import main

PROGRAM, MODEL = os.environ.get("LLAMA_SERVER"), os.environ.get("LLAMA_MODEL")
MI = "--question", "MI-6MOS"

pytestmark = pytest.mark.skipif(
    not (PROGRAM and MODEL), reason="needs llama.cpp: set LLAMA_SERVER to llama-server and LLAMA_MODEL to a GGUF file"
)


@pytest.fixture(scope="module")
def llama():
    """The options that name a server with a context of 1,024 tokens and the key `open-sesame`."""
    with socket.socket() as free:
        free.bind(("127.0.0.1", 0))
        port = free.getsockname()[1]
    small = "--threads", "1", "--parallel", "1", "--ctx-size", "1024", "--api-key", "open-sesame"
    command = [PROGRAM, "--model", MODEL, "--host", "127.0.0.1", "--port", str(port), *small]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as server:
        try:
            while not is_healthy(port):
                assert server.poll() is None, "llama-server did not start"
                time.sleep(0.2)
            yield "--model", "smol", "--base-url", f"http://127.0.0.1:{port}/v1", "--key-variable", "LLAMA_KEY"
        finally:
            server.terminate()


def is_healthy(port):
    try:
        return httpx2.get(f"http://127.0.0.1:{port}/health", trust_env=False).is_success
    except httpx2.TransportError:
        return False


@pytest.fixture(autouse=True)
def key(monkeypatch):
    monkeypatch.setenv("LLAMA_KEY", "open-sesame")


def test_its_replies_are_read_counted_and_cached(study, project, cli, llama):
    cli("run", study, *MI, "--question", "ECOG", *llama)
    answers = [row for row in exported(cli, "smol", "--with-text").values() if row["basis"] == "model"]
    assert len(answers) == 6
    assert all(row["reason"] for row in answers)
    cli("run", study, *MI, *llama, "--name", "again")
    assert [(sent.calls, sent.estimated) for sent in list_transfers(project)] == [(6, False)]


def test_a_prompt_too_long_for_it_fails_until_the_context_is_given(study, cli, llama):
    write_jsonl("long.jsonl", [note("p4", 2, "2019-04-01", "The patient walks to the shops daily. " * 300)])
    cli("import", study, "long.jsonl")
    assert "1: the prompt is too long" in cli("run", study, *MI, *llama, "--full-text", exits=3).stderr
    assert "1 had the chart cut" in cli("run", study, *MI, *llama, "--full-text", "--context-tokens", 1024).stderr


@pytest.mark.parametrize("wording", ["Prior stroke or a seizure disorder", "Platelets of at least 100"])
def test_its_reading_of_a_criterion_fits_the_schema(study, project, cli, llama, wording):
    cli("criterion", "edit", study, "MI-6MOS", "--wording", wording, "--reread")
    shown = CliRunner().invoke(main, ["criterion", "read", str(study), "MI-6MOS", *llama]).stdout
    assert "The model's reading" in shown
    assert "could not be read" not in shown
    assert {sent.patients for sent in list_transfers(project)} == {0}


def test_a_wrong_key_stops_the_run(study, cli, llama, monkeypatch):
    monkeypatch.setenv("LLAMA_KEY", "wrong")
    assert "refused the key" in cli("run", study, *llama, exits=1).stderr
