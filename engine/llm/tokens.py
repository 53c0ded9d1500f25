"""Counting and pricing tokens, with no model's own tokenizer at hand."""

import math
import re

from msgspec import Struct

from chartsift.engine.errors import ChartsiftError

# Clinical text is dense in numbers and abbreviations, so it takes more tokens than prose does.
CHARACTERS_A_TOKEN = 3.5
FEWEST_CHARACTERS_A_TOKEN = 3
MOST_CHARACTERS_A_TOKEN = 5
SMALLEST_LIMIT = 1000

_AMOUNT = r"[$€£]?\s*(\d+(?:\.\d+)?|\.\d+)"
_PRICE = re.compile(rf"\s*{_AMOUNT}(?:\s*/\s*{_AMOUNT})?\s*")


class Price(Struct, frozen=True):
    """For a million tokens, in any currency."""

    prompt: float
    reply: float

    @classmethod
    def parse(cls, text: str) -> "Price":
        if not (given := _PRICE.fullmatch(text)):
            raise ChartsiftError("Write the price of a million tokens as 2.50, or as 2.50/10 for prompts and replies")
        return cls(float(given[1]), float(given[2] or given[1]))

    def __str__(self) -> str:
        return f"{self.prompt:g}/{self.reply:g}"


class Tokens(Struct, frozen=True):
    prompt: int = 0
    reply: int = 0
    estimated: bool = False

    @property
    def total(self) -> int:
        return self.prompt + self.reply

    def __add__(self, other: "Tokens") -> "Tokens":
        return Tokens(self.prompt + other.prompt, self.reply + other.reply, self.estimated or other.estimated)

    def describe(self, price: Price | None = None) -> str:
        account = f"{'about ' * self.estimated}{self.prompt:,} prompt and {self.reply:,} reply tokens"
        if not price:
            return account
        cost = (self.prompt * price.prompt + self.reply * price.reply) / 1e6
        return f"{account}, costing {cost:,.{2 if cost >= 0.1 else 4}f}"


def estimate_tokens(characters: int) -> int:
    return math.ceil(characters / CHARACTERS_A_TOKEN)


def fewest_tokens(text: str) -> int:
    """A count that no tokenizer goes below, as none makes one token of two words."""
    return int(0.9 * min(len(text.split()), len(text) / MOST_CHARACTERS_A_TOKEN))


def may_be_a_limit(count: int, characters: int) -> bool:
    """Ollama cuts a prompt to its context size, or to half of it plus two. Most such sizes are powers of two."""
    is_power_of_two = abs(count - 2 ** round(math.log2(count))) <= 4
    return count >= SMALLEST_LIMIT and (is_power_of_two or count < characters / MOST_CHARACTERS_A_TOKEN)
