"""Asking Ollama where a model runs. A copy of a cloud model can have any name."""

from urllib.parse import urlsplit

import httpx2
import msgspec
import openai

from chartsift.engine.llm.endpoint import Endpoint


class _Model(msgspec.Struct):
    name: str = ""
    remote_host: str = ""


class _Models(msgspec.Struct):
    models: list[_Model]


async def remote_host(client: openai.AsyncOpenAI, endpoint: Endpoint) -> str | None:
    """The host that the model's prompts are passed on to. None if it is local, or the server is not Ollama."""
    if endpoint.may_store or not endpoint.root.endswith("/v1"):
        return None
    try:
        address = f"{endpoint.root.removesuffix('/v1')}/api/tags"
        response = await client.get(address, cast_to=httpx2.Response, options={"max_retries": 0})
        listed = msgspec.json.decode(response.content, type=_Models).models
    except (openai.APIError, msgspec.DecodeError, UnicodeDecodeError):
        return None
    hosts = (model.remote_host for model in listed if _short(model.name) == _short(endpoint.model))
    return next((urlsplit(host).hostname or host for host in hosts if host), None)


def _short(name: str) -> str:
    """Without the registry, namespace and tag that Ollama assumes."""
    return name.lower().removeprefix("registry.ollama.ai/").removeprefix("library/").removesuffix(":latest")
