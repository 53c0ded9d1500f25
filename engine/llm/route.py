"""The way that text would take to a model, and whether the user has agreed to it."""

from collections.abc import Collection
from typing import NamedTuple
from urllib.parse import urlsplit

from chartsift.engine.llm.endpoint import Endpoint, is_this_machine, require_consent


class Route(NamedTuple):
    host: str
    proxy_url: str | None = None
    """May hold a password, so it is never shown or stored."""

    @property
    def proxy(self) -> str | None:
        return urlsplit(self.proxy_url).hostname if self.proxy_url else None

    @property
    def needs_consent(self) -> list[str]:
        """The hosts on the way that the user must agree to."""
        return [] if is_this_machine(self.host) else [host for host in (self.host, self.proxy) if host]

    def __str__(self) -> str:
        return f"{self.host} through the proxy {self.proxy}" if self.proxy else self.host


def offered_route(endpoint: Endpoint) -> Route:
    """With the proxy that the environment offers for a remote host, if any."""
    host = endpoint.host
    if is_this_machine(host):
        return Route(host)
    from urllib.request import getproxies, proxy_bypass  # slow to import

    proxies = getproxies()
    proxy = proxies.get("https" if endpoint.is_encrypted else "http") or proxies.get("all")
    if not proxy or proxy_bypass(host):
        return Route(host)
    return Route(host, proxy if "://" in proxy else f"http://{proxy}")


def agreed_route(endpoint: Endpoint, allowed_hosts: Collection[str]) -> Route:
    """Refuses a remote host that is not allowed, and leaves out a proxy that is not."""
    route = offered_route(endpoint)
    require_consent(route.host, allowed_hosts, proxy_advice(route))
    return route if route.proxy in {host.lower() for host in allowed_hosts} else Route(route.host)


def proxy_advice(offered: Route) -> str:
    proxy = offered.proxy
    return f". The environment names the proxy {proxy}, which is used only with --allow-host {proxy}" if proxy else ""
