"""Finding the cues of `data/cues.toml` among a sentence's words."""

import re
from functools import cache

from msgspec import Struct

from chartsift.engine.text.wordlists import choices, data_file, phrases

# "w/o", "s/p" and "3/27" are single words. "aspirin/clopidogrel" is two.
_WORD = re.compile(
    r"[a-z]/[a-z]{1,3}\b(?:'d)?|w/|\d+(?:/\d+)+|\([-+]\)|-ve\b|[^\W_]+(?:'[td]\b)?|(?<![^\W_])-|[^\w\s'’-]"
)

JOINERS = frozenset({",", "and", "or", "nor", "/", "&"})

Role = tuple[str, str]
"""A cue's kind and the list that holds it, such as ("negated", "before")."""


class Cue(Struct, gc=False):
    start: int
    end: int
    """Positions among the words."""
    text: str
    roles: frozenset[Role]


class _Node(Struct):
    """The first words of some cues. It has a text if they are a whole one."""

    next: dict[str, "_Node"]
    text: str = ""
    roles: frozenset[Role] = frozenset()


def words_of(text: str) -> list[str]:
    words: list[str] = []
    for unspaced in text.lower().replace("’", "'").replace("‑", "-").replace("( - )", "(-)").split():
        if unspaced.isalpha():
            words.append(unspaced)
        elif unspaced[-1] in ",.:" and unspaced[:-1].isalpha():
            words += unspaced[:-1], unspaced[-1]
        else:
            words += _WORD.findall(unspaced)
    return words


@cache
def cue_list(kind: str, name: str) -> frozenset[str]:
    listed = phrases(data_file("cues")[kind][name])
    return frozenset(" ".join(words_of(phrase)) for pattern in listed for phrase in choices(pattern))


@cache
def _trie(names: tuple[str, ...]) -> dict[str, _Node]:
    root = _Node({})
    for kind, lists in data_file("cues").items():
        for name in lists.keys() & names:
            for phrase in cue_list(kind, name):
                node = root
                for word in phrase.split():
                    node = node.next.setdefault(word, _Node({}))
                node.text, node.roles = phrase, node.roles | {(kind, name)}
    return root.next


def cues_in(words: list[str], lists: tuple[str, ...]) -> list[Cue]:
    """The cues of the named lists, longest first where two overlap."""
    first_words, found, free, length = _trie(lists), [], 0, len(words)
    for start, word in enumerate(words):
        if word in first_words and start >= free:
            end, longest = start + 1, None
            node: _Node | None = first_words[word]
            while node:
                if node.text:
                    longest, free = node, end
                node = node.next.get(words[end]) if end < length else None
                end += 1
            if longest:
                found.append(Cue(start, free, longest.text, longest.roles))
    return found


def holds_any(words: list[str], kind: str, name: str) -> bool:
    return any((kind, name) in cue.roles for cue in cues_in(words, (name,)))
