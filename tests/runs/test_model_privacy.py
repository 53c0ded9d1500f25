"""Text and keys go only where the user named. No test here connects to anything but its own servers."""

import logging
import socket

import pytest
from model_server import Response, error, serving

from chartsift.engine.errors import ChartsiftError
from chartsift.engine.llm.classifier import Classifier
from chartsift.engine.llm.endpoint import Endpoint
from chartsift.engine.llm.route import Route, agreed_route

MI = "--question", "MI-6MOS"
REMOTE = Endpoint("m", "https://models.invalid/v1")
KEY = "sk-secret-0123456789"


@pytest.fixture
def bystander():
    """A server that nobody named."""
    with serving() as served:
        yield served


@pytest.fixture(autouse=True)
def only_this_machine(monkeypatch):
    look_up = socket.getaddrinfo

    def guarded(host, *others, **options):
        assert host in ("127.0.0.1", b"127.0.0.1")
        return look_up(host, *others, **options)

    monkeypatch.setattr(socket, "getaddrinfo", guarded)
    for name in ("http_proxy", "https_proxy", "all_proxy", "no_proxy"):
        monkeypatch.delenv(name, raising=False)
        monkeypatch.delenv(name.upper(), raising=False)


def stored(study):
    return b"".join(file.read_bytes() for file in study.parent.glob("study.db*"))


@pytest.mark.parametrize("host", ["models.invalid", "127.0.0.1.invalid", "localhost.invalid"])
def test_another_host_needs_consent(study, cli, host):
    options = "--model", "m", "--base-url", f"https://{host}/v1", "--allow-host", "other.invalid"
    assert f"--allow-host {host}" in cli("run", study, *options, exits=1).stderr
    assert f"--allow-host {host}" in cli("test-model", *options, exits=1).stderr
    assert host.encode() not in stored(study)


def test_a_proxy_is_used_only_once_it_has_been_named(monkeypatch):
    monkeypatch.setenv("HTTPS_PROXY", "http://ana:password@proxy.invalid:3128")
    with pytest.raises(ChartsiftError, match=r"only with --allow-host proxy\.invalid$") as refusal:
        agreed_route(REMOTE, [])
    assert "password" not in str(refusal.value)
    assert agreed_route(REMOTE, ["Models.invalid"]) == Route("models.invalid")
    both = ["models.invalid", "proxy.invalid"]
    assert str(agreed_route(REMOTE, both)) == "models.invalid through the proxy proxy.invalid"
    monkeypatch.setenv("NO_PROXY", ".invalid")
    assert agreed_route(REMOTE, both) == Route("models.invalid")


def test_an_agreed_proxy_carries_the_calls_and_is_recorded(study, cli, server, monkeypatch):
    monkeypatch.setenv("HTTP_PROXY", f"127.0.0.1:{server.server_port}")
    agreed = "--allow-host", "models.invalid", "--allow-host", "127.0.0.1"
    cli("run", study, *MI, "--model", "m", "--base-url", "http://models.invalid/v1", *agreed)
    assert {call.path for call in server.calls} == {"http://models.invalid/v1/chat/completions"}
    assert "models.invalid via 127.0.0.1" in cli("sent", study).stdout


def test_what_sits_in_the_environment_sends_nothing(study, cli, server, bystander, monkeypatch, caplog):
    for name in ("API_KEY", "ADMIN_KEY", "ORG_ID", "PROJECT_ID"):
        monkeypatch.setenv(f"OPENAI_{name}", "ambient")
    monkeypatch.setenv("OPENAI_CUSTOM_HEADERS", "X-Team: ambient\nAuthorization: Bearer ambient")
    for name in ("OPENAI_BASE_URL", "HTTP_PROXY", "http_proxy", "HTTPS_PROXY", "ALL_PROXY"):
        monkeypatch.setenv(name, bystander.url)
    caplog.set_level(logging.DEBUG)
    cli("run", study, "--name", "rules again")
    cli("run", study, *MI, *server.options, "--allow-host", "127.0.0.1")
    assert (len(server.calls), bystander.calls) == (3, [])
    assert "ambient" not in str(server.calls)
    assert "infarction" not in caplog.text


def test_a_named_key_is_sent_and_never_stored_or_shown(study, cli, server, monkeypatch):
    monkeypatch.setenv("WARD_KEY", f"{KEY}\n")
    options = *MI, *server.options, "--key-variable", "WARD_KEY"
    server.script = error(401, f"Incorrect API key: {KEY}")
    refused = cli("run", study, *options, exits=1).output
    assert "refused the key" in refused
    server.script = f"Your key is {KEY}"
    assert KEY not in refused + cli("run", study, *options, exits=3).output
    assert {call.headers["authorization"] for call in server.calls} == {f"Bearer {KEY}"}
    assert KEY.encode() not in stored(study)


@pytest.mark.parametrize(
    "options",
    [("--key-variable", KEY), ("--base-url", f"http://a:{KEY}@127.0.0.1/v1"), ("--base-url", f"http://[::1]/?k={KEY}")],
)
def test_a_key_given_in_the_wrong_place_is_refused_and_not_repeated(study, cli, server, options):
    assert KEY not in cli("run", study, *server.options, *options, exits=1).output
    assert KEY.encode() not in stored(study)


def test_openais_key_goes_to_openai_alone(monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    assert Endpoint("m", "https://api.openai.com/v1").key() == KEY
    for url in ("http://api.openai.com/v1", "https://api.openai.com.invalid/v1", "https://a.invalid/api.openai.com"):
        assert Endpoint("m", url).key() is None
        with pytest.raises(ChartsiftError, match="OpenAI alone"):
            Classifier(Endpoint("m", url, "OPENAI_API_KEY"), [Endpoint("m", url).host])


def test_a_redirect_is_not_followed(study, cli, server, bystander):
    server.script = Response(b"", 307, {"location": f"{bystander.url}/chat/completions"})
    assert "redirects" in cli("run", study, *MI, *server.options, exits=1).stderr
    assert not bystander.calls


@pytest.mark.parametrize("path", ["", "/openai/deployments/gpt/chat/completions"])
@pytest.mark.parametrize(
    ("entra", "sent"), [((), {"api-key": KEY}), (("--entra",), {"authorization": f"Bearer {KEY}"})]
)
def test_azure_gets_its_deployment_version_and_secret(cli, server, monkeypatch, path, entra, sent):
    monkeypatch.setenv("AZURE_OPENAI_SECRET", KEY)
    for name in ("AZURE_OPENAI_API_KEY", "AZURE_OPENAI_AD_TOKEN", "OPENAI_API_KEY", "OPENAI_API_VERSION"):
        monkeypatch.setenv(name, "ambient")
    azure = "--azure-version", "2024-10-21", "--key-variable", "AZURE_OPENAI_SECRET", *entra
    account = cli("test-model", "--model", "gpt", "--base-url", server.url.replace("/v1", path), *azure).stderr
    assert "answered correctly" in account
    [call] = server.calls
    assert call.path == "/openai/deployments/gpt/chat/completions?api-version=2024-10-21"
    assert {name: value for name, value in call.headers.items() if name in ("api-key", "authorization")} == sent


@pytest.mark.parametrize("model", ["gpt-oss:120b-cloud", "glm-4.6:Cloud", "house", "House:latest"])
def test_a_model_that_ollama_passes_on_needs_consent_to_the_real_host(study, cli, server, model):
    server.ollama_models = [{"name": "house:latest", "remote_host": "https://ollama.com:443"}, {"name": "m:latest"}]
    options = "--model", model, "--base-url", server.url, "--allow-host", "127.0.0.1"
    assert "--allow-host ollama.com" in cli("run", study, *MI, *options, exits=1).stderr
    assert "--allow-host ollama.com" in cli("test-model", *options, exits=1).stderr
    assert not server.calls
    cli("run", study, *MI, *server.options)
    assert "ollama.com" not in cli("sent", study).stdout
    cli("run", study, *MI, *options, "--allow-host", "ollama.com")
    assert "ollama.com via 127.0.0.1" in cli("sent", study).stdout
    assert "ollama.com" in cli("sent", study, "--patients").stdout


def test_an_ollama_on_another_machine_and_its_cloud_both_need_consent():
    relayed = Endpoint("big:cloud", REMOTE.base_url)
    for agreed, lacking in [("models.invalid", "ollama.com"), ("ollama.com", "models.invalid")]:
        with pytest.raises(ChartsiftError, match=f"--allow-host {lacking}"):
            agreed_route(relayed, [agreed])


@pytest.mark.parametrize("entra", [(), ("--entra",)])
def test_azures_v1_address_needs_no_version(cli, server, monkeypatch, entra):
    monkeypatch.setenv("WARD_KEY", KEY)
    address = server.url.replace("/v1", "/openai/v1/")
    cli("test-model", "--model", "gpt", "--base-url", address, "--key-variable", "WARD_KEY", *entra)
    [call] = server.calls
    assert (call.path, call.headers["authorization"]) == ("/openai/v1/chat/completions", f"Bearer {KEY}")
    assert call.body["store"] is False
    assert Endpoint("gpt", "https://ward.openai.azure.com/").root == "https://ward.openai.azure.com/openai/v1"


def test_only_openai_and_azure_are_told_not_to_store(cli, server, monkeypatch):
    assert Endpoint("m", "https://api.openai.com/v1").may_store
    cli("test-model", *server.options)
    monkeypatch.setenv("WARD_KEY", KEY)
    server.script = lambda call: (
        error(400, "Unrecognized request argument supplied: store") if "store" in call.body else "yes"
    )
    account = cli("test-model", *server.options, "--azure-version", "2023-05-15", "--key-variable", "WARD_KEY").stderr
    assert [call.body.get("store") for call in server.calls] == [None, False, None]
    assert "without store" in account
