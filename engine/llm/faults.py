"""What a server's errors mean. Its own words are read but never passed on, as they may quote a note or the key."""

import re

from chartsift.engine.errors import ChartsiftError
from chartsift.engine.llm.endpoint import Endpoint

FILTERED = "the content filter blocked it"
CUT_OFF = "the reply was cut off"
TOO_LARGE = "the prompt alone is over the account's tokens a minute; give a smaller --context-tokens"
TOO_LONG = "the prompt is too long for the model; give its context size as --context-tokens"
SHORTENED = "the server shortened the prompt; raise its context size, or give that size as --context-tokens"

_TOO_LONG = re.compile(r"context[ _](?:length|size|window)|maximum model length|too many tokens|prompt is too long")
_CONTENT_FILTER = re.compile(r"content[ _]filter|content[ _]policy|responsibleai|content management policy")
_NO_SUCH_MODEL = re.compile(
    r"model_not_found|deploymentnotfound|(?:invalid|unknown|no such) model|model\b.{0,80}(?:not found|does not exist)"
)
_BAD_KEY = re.compile(
    r"api[ _-]key(?: is)?[ _](?:not valid|invalid|expired|not found)"
    r"|(?:valid|incorrect|missing)[ _](?:x-)?(?:api[ _-]key|auth)|authentication_error"
)
_NO_CREDIT = re.compile(
    r"insufficient[ _](?:quota|credit|balance|funds)|credit balance|billing[ _]hard[ _]limit"
    r"|budget[ _](?:has been )?exceeded|api usage limits"
)
_PARAMETERS = {
    "temperature": re.compile("temperature"),
    "max_tokens": re.compile("max_tokens"),
    "max_completion_tokens": re.compile("max_completion_tokens"),
    "store": re.compile(r"""['"`]store\\?['"`]|(?:argument|parameter|field)s?(?: supplied)?:? store\b"""),
    "response_format": re.compile("response_format|json_schema|grammar|structured output"),
}


class EndpointError(ChartsiftError):
    """Every call would end the same way, so the run stops."""


def rejected_parameters(status: int, message: str) -> set[str]:
    """Reasoning models reject `temperature` and `max_tokens`, and older models a schema."""
    if status not in (400, 422) or _TOO_LONG.search(message) or _CONTENT_FILTER.search(message):
        return set()
    return {name for name, mention in _PARAMETERS.items() if mention.search(message)}


def ran_out(status: int, message: str) -> bool:
    """OpenAI can answer so when a model's thinking fills the limit on its reply."""
    return status == 400 and "output limit was reached" in message


def fault_of(status: int, message: str, endpoint: Endpoint) -> str:
    """Why one call failed. Raises if the cause is the key, the model or the address."""
    host = endpoint.host
    if _CONTENT_FILTER.search(message):
        return FILTERED
    if 300 <= status < 400:
        cause = f"{host} redirects elsewhere, and text goes only where you name. Give the final address as the base URL"
    elif status in (401, 403) or (status == 400 and _BAD_KEY.search(message)):
        secret = "token, which may have expired" if endpoint.entra else "key"
        cause = f"{host} refused the {secret}" if endpoint.key() else f"{host} wants a key. Name its variable"
    elif status == 402 or _NO_CREDIT.search(message):
        cause = f"The account at {host} has no credit left"
    elif status in (400, 404, 422) and _NO_SUCH_MODEL.search(message):
        cause = f"{host} has no {'deployment' if endpoint.is_like_azure else 'model'} named {endpoint.model}"
    elif status in (404, 405, 501):
        advice = ", and the API version" if endpoint.azure_version else "; most base URLs end in /v1"
        cause = f"{endpoint.root} serves no such chat completions. Check the address and the model's name{advice}"
    elif status == 407:
        cause = "The proxy wants a password"
    elif "request too large" in message and (status == 429 or "per min" in message):
        return TOO_LARGE
    elif status == 413 or _TOO_LONG.search(message):
        return TOO_LONG
    elif status == 429:
        return "the server's rate limit outlasted the retries (HTTP 429); try fewer --workers"
    else:
        return f"the server answered with an error (HTTP {status})"
    raise EndpointError(f"{cause} (HTTP {status})")
