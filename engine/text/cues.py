"""Finding the cues of `data/cues.toml` among a sentence's words."""

import re
from collections import defaultdict
from functools import cache
from itertools import compress, count

from msgspec import Struct

from chartsift.engine.text.wordlists import choices, data_file, phrases

# "w/o", "s/p" and "3/27" are single words. "aspirin/clopidogrel" is two.
_WORD = re.compile(
    r"[a-z]/[a-z]{1,3}\b(?:'d)?|w/|\d+(?:/\d+)+|\([-+]\)|-ve\b|[^\W_]+(?:'[td]\b)?|(?<![^\W_])-|[^\w\s'’-]"
)

JOINERS = frozenset({",", "and", "or", "nor", "/", "&"})

Role = tuple[str, str]
"""A cue's kind and the list that holds it, such as ("negated", "before")."""
_Entry = tuple[list[str], str, frozenset[Role]]


class Cue(Struct, gc=False):
    start: int
    end: int
    """Positions among the words."""
    text: str
    roles: frozenset[Role]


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
def _by_first_word(names: tuple[str, ...]) -> dict[str, dict[str, list[_Entry]]]:
    """And then by the second, or by "" for any other."""
    roles: defaultdict[str, set[Role]] = defaultdict(set)
    for kind, lists in data_file("cues").items():
        for name in lists.keys() & names:
            for phrase in cue_list(kind, name):
                roles[phrase].add((kind, name))
    table: dict[str, dict[str, list[_Entry]]] = {}
    for phrase in sorted(roles, key=len):
        words = phrase.split()
        by_second = table.setdefault(words[0], {"": []})
        second = "".join(words[1:2])
        by_second[second] = [(words, phrase, frozenset(roles[phrase])), *by_second.get(second, by_second[""])]
    return table


def cues_in(words: list[str], lists: tuple[str, ...]) -> list[Cue]:
    """The cues of the named lists, longest first where two overlap."""
    table, found, free = _by_first_word(lists), [], 0
    for position in compress(count(), map(table.__contains__, words)):
        if position >= free:
            by_second = table[words[position]]
            for phrase, text, roles in by_second.get("".join(words[position + 1 : position + 2])) or by_second[""]:
                if len(phrase) < 3 or words[position : position + len(phrase)] == phrase:
                    free = position + len(phrase)
                    found.append(Cue(position, free, text, roles))
                    break
    return found


def holds_any(words: list[str], kind: str, name: str) -> bool:
    return any((kind, name) in cue.roles for cue in cues_in(words, (name,)))
