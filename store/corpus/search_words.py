"""What someone typed into a search box. It is only ever words: no character in it is an operator, but a final `*`."""

import re
import unicodedata
from collections.abc import Iterator
from functools import cache

from chartsift.engine.errors import ChartsiftError

LONGEST_SEARCH = 500
_PART = re.compile(r'["“”]([^"“”]*)["“”]|(\S+)')
_TOKEN = re.compile(r"([^\W_]+)(?:\(?(\+|[-−–](?![^\W_])))?")
_SIGNS = {"": "", "+": r" ?\(?[+⁺＋]"}
# The hyphen of "HER2-positive" or "HER2-low" is no minus.
_MINUS = r"(?: ?\(| (?=.(?:[,./;]|$)))?[-−–‑⁻](?:(?=neg|ve\b)|(?!(?-i:[a-z])|\d| ?pos))"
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


def _pattern(tokens: list[tuple[str, str]], is_open: bool) -> str:
    *leading, last = (_fold(word) + _SIGNS.get(sign, _MINUS) for word, sign in tokens)
    gaps = (r"[\W_]*" if sign else r"[\W_]+" for _, sign in tokens)
    end = "" if tokens[-1][1] else r"[^\W_]*" if is_open else r"(?![^\W_])"
    return r"(?<![^\W_])" + "".join(map(str.__add__, leading, gaps)) + last + end


class SearchWords:
    """Each part must occur in a note. A part is a word, words joined by signs (`s/p`), or a phrase in quotes.

    A plus or minus that ends a word, as in `HER2+`, must be there too.
    """

    def __init__(self, typed: str) -> None:
        if len(typed) > LONGEST_SEARCH:
            raise ChartsiftError(f"A search can be {LONGEST_SEARCH} characters long")
        parts = (phrase or word for phrase, word in _PART.findall(unicodedata.normalize("NFC", typed)))
        self._parts = [(tokens, part.endswith("*")) for part in parts if (tokens := _TOKEN.findall(part))]
        if not self._parts:
            raise ChartsiftError("Type a word or a number to search for")
        patterns = [_pattern(tokens, open_) for tokens, open_ in self._parts]
        self._pattern = re.compile("|".join(sorted(patterns, key=len, reverse=True)), re.IGNORECASE)
        self._signed = [
            re.compile(pattern, re.IGNORECASE)
            for pattern, (tokens, _) in zip(patterns, self._parts, strict=True)
            if any(sign for _, sign in tokens)
        ]

    @property
    def as_fts(self) -> str:
        phrases = ((" ".join(word for word, _ in tokens), open_) for tokens, open_ in self._parts)
        return " ".join(f'"{phrase}"{"*" if open_ else ""}' for phrase, open_ in phrases)

    @property
    def has_signs(self) -> bool:
        return bool(self._signed)

    def signs_are_in(self, text: str) -> bool:
        return all(pattern.search(_fold(text)) for pattern in self._signed)

    def find(self, text: str) -> Iterator[Span]:
        return (hit.span() for hit in self._pattern.finditer(_fold(text)))
