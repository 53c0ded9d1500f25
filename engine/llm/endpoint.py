"""Where a model is, whether text may go there, and with which key."""

import ipaddress
import os
import re
from collections.abc import Collection
from urllib.parse import urlsplit

from msgspec import Struct

from chartsift.engine.errors import ChartsiftError

OPENAI_KEY = "OPENAI_API_KEY"

# Narrower than a URL, so that the host which the user agrees to is the one that any parser would find.
_HOST = r"(?:[a-z0-9_][a-z0-9_.-]*|\[[0-9a-f:.]+\])"
_PORT = r"(?::(?P<port>\d{1,5}))?"
_PATH = r"(?:/[\w.~%:/-]*)?"
_BASE_URL = re.compile(rf"https?://{_HOST}{_PORT}{_PATH}", re.IGNORECASE | re.ASCII)
_OPENAI = re.compile(r"https://(?:\w+\.)?api\.openai\.com(?::443)?(?:/.*)?", re.IGNORECASE)
_OPENAI_HOST = re.compile(r"(?:\w+\.)?api\.openai\.com")
_AZURE_HOST = re.compile(r".+\.(?:openai|cognitiveservices|services\.ai)\.azure\.(?:com|us|cn)")
_AZURE_V1 = "/openai/v1"
_LIKE_A_VARIABLE = re.compile(r"[A-Z]+(?:_[A-Z0-9]{1,12})+")


class Endpoint(Struct, frozen=True, omit_defaults=True):
    model: str
    """On Azure, the deployment."""
    base_url: str
    key_variable: str | None = None
    """The environment variable that holds the key. The key itself is never stored."""
    azure_version: str | None = None
    """The API version, for Azure OpenAI's older addresses. Its v1 address takes none."""
    entra: bool = False
    """Whether the variable holds a Microsoft Entra token in place of a key."""

    def __post_init__(self) -> None:
        if not self.model.strip():
            raise ChartsiftError("Name the model")
        address = _BASE_URL.fullmatch(self.base_url)
        if not address or int(address["port"] or 0) > 65535:
            # It is not quoted, as a password or a query may hold a key.
            raise ChartsiftError("The base URL should look like http://127.0.0.1:8080/v1, with no password or query")
        if self.entra and not self.is_like_azure:
            raise ChartsiftError(f"An Entra token is for Azure OpenAI: end the base URL in {_AZURE_V1}")
        if (self.azure_version or self.entra) and not self.key_variable:
            raise ChartsiftError("Azure OpenAI needs the name of the variable that holds its key or token")

    @property
    def host(self) -> str:
        try:
            return urlsplit(self.base_url).hostname or ""
        except ValueError:
            raise ChartsiftError("The base URL's brackets do not hold an IPv6 address") from None

    @property
    def is_encrypted(self) -> bool:
        return self.base_url.lower().startswith("https:")

    @property
    def is_like_azure(self) -> bool:
        """Behind a hospital's gateway, only the path shows it."""
        return bool(self.azure_version) or self.root.endswith(_AZURE_V1)

    @property
    def may_store(self) -> bool:
        """Whether it may keep a request that does not say `store: false`. Other servers may reject that field."""
        return self.is_like_azure or bool(_OPENAI_HOST.fullmatch(self.host))

    @property
    def root(self) -> str:
        """The base URL, less the end of it that the SDK adds: consoles show the whole, and people paste that."""
        is_azure = self.azure_version or _AZURE_HOST.fullmatch(self.host)
        added = r"(?:/openai(?:/.*)?)?" if is_azure else r"(?:/chat/completions)?"
        address = urlsplit(self.base_url)
        path = re.sub(rf"{added}/*$", "", address.path, count=1)
        return address._replace(path=path + _AZURE_V1 if is_azure and not self.azure_version else path).geturl()

    def key(self) -> str | None:
        is_openai = bool(_OPENAI.fullmatch(self.base_url))
        variable = self.key_variable or (OPENAI_KEY if is_openai else None)
        if not variable:
            return None
        if variable.upper() == OPENAI_KEY and not is_openai:
            raise ChartsiftError(f"{OPENAI_KEY} goes to OpenAI alone. Put the key for {self.host} in another variable")
        key = os.environ.get(variable, "").strip()
        # What was given as a variable's name may be the key itself.
        name = variable if _LIKE_A_VARIABLE.fullmatch(variable) else "that you named"
        if not key:
            raise ChartsiftError(f"The environment variable {name} is not set. Set it to the key, and give its name")
        if not (key.isascii() and key.isprintable()):
            raise ChartsiftError(f"The environment variable {name} holds characters that no key has")
        return key


def is_this_machine(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"


def require_consent(host: str, allowed: Collection[str], advice: str = "") -> None:
    if not is_this_machine(host) and host not in {name.strip("[]").lower() for name in allowed}:
        refusal = f"Note text would leave this machine for {host}. To agree, pass --allow-host {host}"
        raise ChartsiftError(refusal + advice)
