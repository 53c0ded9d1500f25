"""How a model is asked."""

from msgspec import Struct

from chartsift.engine.llm.endpoint import Endpoint


class ModelSettings(Struct, frozen=True, omit_defaults=True):
    endpoint: Endpoint
    full_text: bool = False

    @property
    def title(self) -> str:
        return self.endpoint.model + (" full-text" if self.full_text else "")
