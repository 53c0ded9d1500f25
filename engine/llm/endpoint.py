"""Where a model is, and whether text may go there."""

import ipaddress
from collections.abc import Collection
from urllib.parse import urlsplit

from msgspec import Struct

from chartsift.engine.errors import ChartsiftError


class Endpoint(Struct, frozen=True, omit_defaults=True):
    model: str
    base_url: str
    key_variable: str | None = None
    """The environment variable that holds the key. The key itself is never stored."""

    @property
    def host(self) -> str:
        try:
            address = urlsplit(self.base_url)
        except ValueError:
            address = urlsplit("")
        if address.scheme not in ("http", "https") or not address.hostname:
            raise ChartsiftError("The base URL should look like http://127.0.0.1:8080/v1")
        return address.hostname


def is_this_machine(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"


def require_consent(host: str, allowed: Collection[str]) -> None:
    if not is_this_machine(host) and host not in {name.lower() for name in allowed}:
        raise ChartsiftError(f"Note text would leave this machine for {host}. To agree, pass --allow-host {host}")
