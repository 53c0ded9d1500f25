"""The SDK's client, made to use what the user named and nothing that merely sits in the environment."""

import logging
import os
from collections.abc import Iterator
from contextlib import contextmanager

import httpx2
import openai

from chartsift.engine.llm.endpoint import Endpoint
from chartsift.engine.llm.faults import EndpointError
from chartsift.engine.llm.route import Route, offered_route, proxy_advice

RETRIES = 3
CONNECT_SECONDS = 5

# Keys, organisation, project, base URL and custom headers; and the file to which TLS secrets would be written.
_AMBIENT = ("OPENAI_", "AZURE_OPENAI_", "SSLKEYLOGFILE")
CANNOT_CONNECT = (httpx2.ConnectError, httpx2.ConnectTimeout, httpx2.ProxyError)


class Unreachable(EndpointError, openai.OpenAIError):
    """The SDK retries any error but its own."""


class _Transport(httpx2.AsyncHTTPTransport):
    """A server that has never been reached is not worth the retries."""

    reached = False
    unreachable = ""

    async def handle_async_request(self, request: httpx2.Request) -> httpx2.Response:
        try:
            response = await super().handle_async_request(request)
        except CANNOT_CONNECT as error:
            if self.reached:
                raise
            untrusted = "CERTIFICATE_VERIFY_FAILED" in str(error)
            advice = "Its certificate is not trusted; SSL_CERT_FILE can name your hospital's own authority"
            raise Unreachable(self.unreachable.format(advice if untrusted else "Is the server running?")) from None
        self.reached = True
        return response


def connect(endpoint: Endpoint, route: Route, timeout: float) -> openai.AsyncOpenAI:
    key = endpoint.key()
    # OPENAI_LOG turns on the SDK's log, and what that holds depends on the SDK's version.
    logging.getLogger("openai").setLevel(logging.WARNING)
    with _without_ambient_settings():
        try:
            transport = _Transport(proxy=route.proxy_url, limits=httpx2.Limits(max_keepalive_connections=None))
        except (ValueError, ImportError):
            raise EndpointError(f"The proxy {route.proxy} is not an HTTP or HTTPS proxy") from None
        where = endpoint.root + (f" through the proxy {route.proxy}" if route.proxy else "")
        unused_proxy = "" if route.proxy else proxy_advice(offered_route(endpoint)).removeprefix(".")
        transport.unreachable = f"Could not connect to {where}. {{}}{unused_proxy}"
        http = httpx2.AsyncClient(transport=transport, trust_env=False, follow_redirects=False)
        timeouts = httpx2.Timeout(timeout, connect=CONNECT_SECONDS)
        if not endpoint.azure_version:
            return openai.AsyncOpenAI(
                base_url=endpoint.root, api_key=key or "none", http_client=http, timeout=timeouts, max_retries=RETRIES
            )
        return openai.AsyncAzureOpenAI(
            azure_endpoint=endpoint.root,
            api_version=endpoint.azure_version,
            api_key=None if endpoint.entra else key,
            azure_ad_token=key if endpoint.entra else None,
            http_client=http,
            timeout=timeouts,
            max_retries=RETRIES,
        )


@contextmanager
def _without_ambient_settings() -> Iterator[None]:
    """The SDK reads them as a client is made, and has no switch that stops it."""
    hidden = {name: os.environ.pop(name) for name in list(os.environ) if name.startswith(_AMBIENT)}
    try:
        yield
    finally:
        os.environ.update(hidden)
