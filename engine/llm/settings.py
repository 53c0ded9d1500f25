"""How a model is asked."""

from enum import StrEnum

from msgspec import Struct

from chartsift.engine.errors import ChartsiftError
from chartsift.engine.llm.endpoint import Endpoint
from chartsift.engine.llm.tokens import Price

CONTEXT_TOKENS = 128_000
PAPER_CONTEXT_TOKENS = 4096
SMALLEST_CONTEXT = 1024
CALLS_AT_ONCE = 8
TIMEOUT_SECONDS = 300.0


class Protocol(StrEnum):
    STANDARD = "standard"
    PAPER = "paper"
    """Every pair is asked for one word, and nothing is worked out for the model."""


class ModelSettings(Struct, frozen=True, omit_defaults=True):
    endpoint: Endpoint
    full_text: bool = False
    protocol: Protocol = Protocol.STANDARD
    context_tokens: int | None = None

    def __post_init__(self) -> None:
        if self.context_tokens is not None and self.context_tokens < SMALLEST_CONTEXT:
            raise ChartsiftError(f"The context must hold at least {SMALLEST_CONTEXT:,} tokens")

    @property
    def is_paper(self) -> bool:
        return self.protocol is Protocol.PAPER

    @property
    def context(self) -> int:
        """The tokens that a prompt and its reply may take."""
        return self.context_tokens or (PAPER_CONTEXT_TOKENS if self.is_paper else CONTEXT_TOKENS)

    @property
    def title(self) -> str:
        """The model and protocol: what stays the same throughout a run."""
        return self.endpoint.model + " paper" * self.is_paper + " full-text" * self.full_text


class Spending(Struct, frozen=True, omit_defaults=True):
    """What a run may spend on a model. None of it bears on an answer."""

    timeout: float = TIMEOUT_SECONDS
    token_cap: int | None = None
    price: Price | None = None
    patients: int | None = None
    """For a trial: the run stops once this many patients have needed the model."""
