"""The way that text would take to a model, and whether the user has agreed to it."""

import re
from collections.abc import Collection
from typing import NamedTuple, Self
from urllib.parse import urlsplit

from chartsift.engine.llm.endpoint import Endpoint, is_this_machine, require_consent

OLLAMA_CLOUD = "ollama.com"
_CLOUD_MODEL = re.compile(r"[:-]\s*cloud\s*$", re.IGNORECASE)


class Route(NamedTuple):
    host: str
    """Where the text ends up."""
    proxy_url: str | None = None
    """May hold a password, so it is never shown or stored."""
    relay: str | None = None
    """The Ollama server that was named, if it only passes the text on."""

    @property
    def proxy(self) -> str | None:
        return urlsplit(self.proxy_url).hostname if self.proxy_url else None

    @property
    def via(self) -> str | None:
        return " and ".join(filter(None, (self.proxy, self.relay))) or None

    @property
    def needs_consent(self) -> list[str]:
        """The hosts on the way that the user must agree to."""
        servers = [host for host in (self.host, self.relay) if host and not is_this_machine(host)]
        return [*servers, self.proxy] if self.proxy else servers

    def passed_on_to(self, host: str) -> Self:
        return self if host == self.host else self._replace(host=host, relay=self.relay or self.host)

    def __str__(self) -> str:
        steps = [self.host, self.proxy and f"the proxy {self.proxy}", self.relay and f"Ollama at {self.relay}"]
        return " through ".join(filter(None, steps))


def offered_route(endpoint: Endpoint) -> Route:
    """With the proxy that the environment offers for a remote host, if any."""
    route = Route(endpoint.host, _proxy_for(endpoint))
    is_cloud_model = _CLOUD_MODEL.search(endpoint.model) and not endpoint.may_store
    return route.passed_on_to(OLLAMA_CLOUD) if is_cloud_model else route


def _proxy_for(endpoint: Endpoint) -> str | None:
    if is_this_machine(endpoint.host):
        return None
    from urllib.request import getproxies, proxy_bypass  # slow to import

    proxies = getproxies()
    proxy = proxies.get("https" if endpoint.is_encrypted else "http") or proxies.get("all")
    if not proxy or proxy_bypass(endpoint.host):
        return None
    return proxy if "://" in proxy else f"http://{proxy}"


def agreed_route(endpoint: Endpoint, allowed_hosts: Collection[str]) -> Route:
    """Refuses a remote host that is not allowed, and leaves out a proxy that is not."""
    route = offered_route(endpoint)
    require_consent(endpoint.host, allowed_hosts, proxy_advice(route))
    require_consent(route.host, allowed_hosts, f". Ollama passes {endpoint.model} on to its own servers")
    return route if route.proxy in {host.lower() for host in allowed_hosts} else route._replace(proxy_url=None)


def proxy_advice(offered: Route) -> str:
    proxy = offered.proxy
    return f". The environment names the proxy {proxy}, which is used only with --allow-host {proxy}" if proxy else ""
