"""What a server's errors mean. Its own words are read but never passed on, as they may quote a note or the key."""

import re

from chartsift.engine.errors import ChartsiftError
from chartsift.engine.llm.endpoint import Endpoint

FILTERED = "the content filter blocked it"
TOO_LONG = "the prompt is too long for the model; give its context size as --context-tokens"
SHORTENED = "the server shortened the prompt; raise its context size, or give that size as --context-tokens"

_TOO_LONG = re.compile(r"context[ _](?:length|size|window)|maximum model length|too many tokens|prompt is too long")
_CONTENT_FILTER = re.compile(r"content[ _]filter|content[ _]policy|responsibleai|content management policy")
_NO_SUCH_MODEL = re.compile(
    r"model_not_found|deploymentnotfound|(?:invalid|unknown|no such) model|model\b.{0,80}(?:not found|does not exist)"
)
_PARAMETERS = {
    "temperature": re.compile("temperature"),
    "max_tokens": re.compile("max_tokens"),
    "response_format": re.compile("response_format|json_schema|grammar|structured output"),
}


class EndpointError(ChartsiftError):
    """Every call would end the same way, so the run stops."""


def rejected_parameters(status: int, message: str) -> set[str]:
    """Reasoning models reject `temperature` and `max_tokens`, and older models a schema."""
    if status not in (400, 422) or _TOO_LONG.search(message) or _CONTENT_FILTER.search(message):
        return set()
    return {name for name, mention in _PARAMETERS.items() if mention.search(message)}


def fault_of(status: int, message: str, endpoint: Endpoint) -> str:
    """Why one call failed. Raises if the cause is the key, the model or the address."""
    host = endpoint.host
    if _CONTENT_FILTER.search(message):
        return FILTERED
    if 300 <= status < 400:
        cause = f"{host} redirects elsewhere, and text goes only where you name. Give the final address as the base URL"
    elif status in (401, 403):
        secret = "token, which may have expired" if endpoint.entra else "key"
        cause = f"{host} refused the {secret}" if endpoint.key() else f"{host} wants a key. Name its variable"
    elif status == 402 or "insufficient_quota" in message:
        cause = f"The account at {host} has no credit left"
    elif status in (400, 404, 422) and _NO_SUCH_MODEL.search(message):
        cause = f"{host} has no {'deployment' if endpoint.azure_version else 'model'} named {endpoint.model}"
    elif status in (404, 405, 501):
        advice = ", and the API version" if endpoint.azure_version else "; most base URLs end in /v1"
        cause = f"{endpoint.root} serves no such chat completions. Check the address and the model's name{advice}"
    elif status == 407:
        cause = "The proxy wants a password"
    elif status == 413 or _TOO_LONG.search(message):
        return TOO_LONG
    elif status == 429:
        return "the server's rate limit outlasted the retries (HTTP 429); try fewer --workers"
    else:
        return f"the server answered with an error (HTTP {status})"
    raise EndpointError(f"{cause} (HTTP {status})")
