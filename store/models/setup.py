"""What the app remembers of a project's model: the endpoint, how to call it, and the hosts agreed to. Never a key."""

from collections.abc import Iterable

import msgspec

from chartsift.engine.llm.endpoint import Endpoint
from chartsift.engine.llm.settings import ModelSettings, Protocol, Spending
from chartsift.store.project import Project
from chartsift.store.properties import get_property, set_property


class ModelSetup(msgspec.Struct, frozen=True, omit_defaults=True):
    endpoint: Endpoint
    context_tokens: int | None = None
    workers: int | None = None
    spending: Spending = Spending()

    def __post_init__(self) -> None:
        self.settings()  # refuses a context that is too small

    def settings(self, full_text: bool = False, protocol: Protocol = Protocol.STANDARD) -> ModelSettings:
        context = None if protocol is Protocol.PAPER else self.context_tokens
        return ModelSettings(self.endpoint, full_text, protocol, context)


def get_setup(project: Project) -> ModelSetup | None:
    saved = get_property(project, "model")
    return msgspec.json.decode(saved, type=ModelSetup) if saved else None


def save_setup(project: Project, setup: ModelSetup) -> None:
    set_property(project, "model", msgspec.json.encode(setup).decode())


def agreed_hosts(project: Project) -> list[str]:
    return (get_property(project, "agreed hosts") or "").split()


def set_agreed_hosts(project: Project, hosts: Iterable[str]) -> None:
    set_property(project, "agreed hosts", " ".join(sorted(set(hosts))))
