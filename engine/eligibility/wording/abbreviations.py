"""The abbreviations that a protocol defines in one criterion and uses in another."""

import re
from collections.abc import Iterable

_DEFINED = re.compile(r" \(([A-Z][A-Za-z]?[A-Z][A-Za-z]{0,4})\)")
_JOINED = re.compile(r"[\s-]+")
_SKIPPED = ("of", "and", "the", "with", "to", "in", "for")


def abbreviations_in(texts: Iterable[str]) -> dict[str, str]:
    """Those whose capitals are the initials of the words before them: "obstructive sleep apnea (OSA)"."""
    found: dict[str, str] = {}
    for before, short in ((text[: match.start()], match[1]) for text in texts for match in _DEFINED.finditer(text)):
        words, capitals = _JOINED.split(before[-120:].strip()), "".join(filter(str.isupper, short)).lower()
        for start in reversed(range(len(words))):
            if "".join(word[:1] for word in words[start:] if word not in _SKIPPED).lower() == capitals:
                found.setdefault(short, " ".join(words[start:]))
                break
    return found


def used_in(text: str, abbreviations: dict[str, str]) -> tuple[tuple[str, str], ...]:
    """Those that a text uses and does not define."""
    used = set(re.findall(r"\w+", text)) - abbreviations_in([text]).keys()
    return tuple((short, long) for short, long in abbreviations.items() if short in used)


def spelt_out(text: str, abbreviations: Iterable[tuple[str, str]]) -> str:
    meanings = dict(abbreviations)
    return re.sub(r"\w+", lambda word: f"{meanings[word[0]]} ({word[0]})" if word[0] in meanings else word[0], text)
