"""What someone typed into a search box. It is only ever words: no character in it is an operator, but a final `*`."""

import re
import unicodedata
from collections.abc import Iterator
from functools import cache

from chartsift.engine.errors import ChartsiftError

LONGEST_SEARCH = 500
_PART = re.compile(r'["“”]([^"“”]*)["“”]|(\S+)')
_TOKEN = re.compile(r"[^\W_]+")
Span = tuple[int, int]


@cache
def _unaccented() -> dict[int, str]:
    return {code: unicodedata.normalize("NFD", chr(code))[0] for code in range(0xC0, 0x250)} | {0x2019: "'"}


def _fold(text: str) -> str:
    """Drops accents one for one, so that offsets hold."""
    return text if text.isascii() else text.translate(_unaccented())


def find_as_typed(typed: str, text: str) -> Iterator[Span]:
    """Anywhere, even inside a word, whatever the case, the accents and the spacing."""
    pattern = r"\s+".join(map(re.escape, _fold(typed.strip().strip('"')).split())) or "(?!)"
    return (hit.span() for hit in re.finditer(pattern, _fold(text), re.IGNORECASE))


class SearchWords:
    """Each part must occur in a note. A part is a word, words joined by signs (`s/p`), or a phrase in quotes."""

    def __init__(self, typed: str) -> None:
        if len(typed) > LONGEST_SEARCH:
            raise ChartsiftError(f"A search can be {LONGEST_SEARCH} characters long")
        parts = (phrase or word for phrase, word in _PART.findall(unicodedata.normalize("NFC", typed)))
        self._parts = [(tokens, part.endswith("*")) for part in parts if (tokens := _TOKEN.findall(part))]
        if not self._parts:
            raise ChartsiftError("Type a word or a number to search for")
        patterns = (r"[\W_]+".join(tokens) + (r"[^\W_]*" if open_ else "") for tokens, open_ in self._parts)
        longest_first = "|".join(sorted(map(_fold, patterns), key=len, reverse=True))
        self._pattern = re.compile(rf"(?<![^\W_])(?:{longest_first})(?![^\W_])", re.IGNORECASE)

    @property
    def as_fts(self) -> str:
        return " ".join(f'"{" ".join(tokens)}"{"*" if open_ else ""}' for tokens, open_ in self._parts)

    def find(self, text: str) -> Iterator[Span]:
        return (hit.span() for hit in self._pattern.finditer(_fold(text)))
