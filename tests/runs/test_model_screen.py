import asyncio

from driving import running
from model_server import error, structured

from chartsift.engine.llm.endpoint import Endpoint
from chartsift.store.answers.sources import list_runs
from chartsift.store.models.setup import ModelSetup, agreed_hosts, get_setup, save_setup


async def choose_the_infarction(user):
    await user.press("q", "end", "up", "enter")
    assert "MI-6MOS" in user.line_with("Question")


async def test_set_up_test_try_and_ask_all(study, project, server):
    server.script = structured("yes", reason="It says [b]so.")
    async with running(study) as user:
        await user.press("go:model", "1")
        await user.type("m")
        await user.press("tab")
        await user.type(server.url)
        await user.press("enter", "2")
        assert "answered correctly" in user.screen

        await choose_the_infarction(user)
        await user.press("3")
        assert "4 answers will take 3 calls" in user.screen
        assert len(server.calls) == 1
        await user.press("enter")
        assert user.line_with("p2").split()[:7] == ["p2", "met", "≠", "not", "met", "not", "met"]
        assert "It says [b]so." in user.line_with("p2")

        await user.press("p")
        assert "Admitted with" in user.screen
        await user.press("escape", "4", "enter")
        assert len(server.calls) == 4
        assert [run.name for run in list_runs(project)] == ["m", "rules", "pilot"]

        await user.press("r")
        assert ("p2" in user.screen, "p3" in user.screen, "p4" in user.screen) == (True, True, False)


async def test_a_key_typed_in_place_of_its_variable_is_not_saved(study, project, server):
    async with running(study) as user:
        await user.press("go:model", "1")
        for typed in ("m", server.url, "sk-secret"):
            await user.type(typed)
            await user.press("tab")
        await user.press("enter")
        assert "is not set" in user.screen
    assert get_setup(project) is None


async def test_a_wrong_model_is_said_on_the_screen(study, project, server):
    save_setup(project, ModelSetup(Endpoint("m", server.url)))
    server.script = error(404, "model 'm' not found")
    async with running(study) as user:
        await user.press("go:model", "2")
        assert "has no model named m" in user.screen


async def test_an_outcome_that_comes_as_the_screen_is_left_is_told(study):
    async with running(study) as user:
        await user.press("go:model")
        screen = user.app.screen
        user.app.pop_screen()
        await screen.query("#outcome").remove()
        screen._ended("It answered")
        await user.settle()
        assert user.told == ["It answered"]


async def test_another_host_is_agreed_to_once_with_its_proxy_named(study, project, server, monkeypatch):
    """The scripted server stands as the proxy, so nothing connects to the host itself."""
    monkeypatch.setenv("http_proxy", f"http://127.0.0.1:{server.server_port}")
    monkeypatch.setenv("no_proxy", "")
    save_setup(project, ModelSetup(Endpoint("m", "http://models.invalid/v1")))
    async with running(study, size=(120, 30)) as user:
        await user.press("go:model")
        await choose_the_infarction(user)
        await user.press("3", "enter")
        assert "proxy 127.0.0.1" in " ".join(user.screen.replace("│", " ").split())
        await user.press("enter", "enter", "escape")
        assert (server.calls, agreed_hosts(project)) == ([], [])

        await user.press("2", "space", "enter", "2")
        assert (len(server.calls), agreed_hosts(project)) == (2, ["127.0.0.1", "models.invalid"])
        await user.press("do:what was sent")
        by_run = user.screen
        await user.press("v")
        assert "Patient  Host" in user.screen and "Patient  Host" not in by_run
        await user.press("delete")
        assert agreed_hosts(project) == []


async def test_a_run_begun_on_the_command_line_continues_with_its_own_protocol(study, project, cli, server):
    paper = *server.options, "--protocol", "paper", "--question", "MI-6MOS"
    await asyncio.to_thread(cli, "run", study, *paper, "--try", 1)
    async with running(study) as user:
        await user.press("go:runs", "ctrl+r", "enter")
        assert "m paper at 127.0.0.1" in user.screen
        assert "56 answers will take 54 calls" in user.screen


async def test_a_cloud_model_at_a_local_address_asks_for_consent(study, project, server):
    save_setup(project, ModelSetup(Endpoint("gpt-oss:120b-cloud", server.url)))
    async with running(study) as user:
        await user.press("go:model")
        assert "off this machine" in user.screen
        await user.press("2")
        assert ("ollama.com" in user.screen, server.calls) == (True, [])
        await user.press("space", "enter")
        assert "at ollama.com through Ollama at 127.0.0.1" in user.screen
    assert (agreed_hosts(project), len(server.calls)) == (["ollama.com"], 1)
