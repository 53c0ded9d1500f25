"""A note's own definition of an abbreviation wins: "motivational interviewing (MI)"."""

import re

from chartsift.engine.terminology.annotator import Hit
from chartsift.engine.terminology.concepts import Concept, Terminology
from chartsift.engine.terminology.spelling import fold

_DEFINED = re.compile(r"\(([A-Z][A-Za-z]?[A-Z][A-Z\d]{0,4}|[A-Z]{2})s?\)")
_SKIPPED = frozenset({"of", "and", "the", "in", "for", "s"})
ALIKE_LETTERS = 5


def as_defined(text: str, hits: list[Hit], terminology: Terminology) -> list[Hit]:
    for hit in hits:
        if text.startswith(" (", hit.end) and (short := text[hit.start : hit.end]).isupper():
            words = _long_form(text, text.find(")", hit.end, hit.end + 80) + 1, short) or _one_word(
                text, hit, terminology
            )
            if words and not _is_worded_so(hit.concept, words, terminology):
                hits = [other for other in hits if text[other.start : other.end] != short]
    for defined in _DEFINED.finditer(text):
        short, at = defined[1], defined.start()
        if not (words := _long_form(text, at, short)):
            continue
        uses = [hit for hit in hits if text[hit.start : hit.end].removesuffix("s") == short]
        if uses and _is_worded_so(uses[0].concept, words, terminology):
            continue
        hits = [hit for hit in hits if hit not in uses]
        if named := next((hit for hit in hits if 0 <= at - hit.end <= 1), None):
            hits += [
                Hit(named.concept, *use.span()) for use in re.compile(rf"\b{short}s?\b").finditer(text, defined.end())
            ]
            hits.sort(key=lambda hit: hit.start)
    return hits


def _is_worded_so(concept: Concept, words: list[str], terminology: Terminology) -> bool:
    known = {word[:ALIKE_LETTERS] for key in terminology.keys(concept) for word in key.split()}
    return 2 * sum(word[:ALIKE_LETTERS] in known for word in words) > len(words)


def _long_form(text: str, end: int, short: str) -> list[str]:
    """The words before a bracket, if it holds their initials."""
    words = [word for word in fold(text[max(0, end - 80) : end]).split() if word not in _SKIPPED][-len(short) :]
    return words if "".join(word[0] for word in words) == short.lower() else []


def _one_word(text: str, hit: Hit, terminology: Terminology) -> list[str]:
    """A name in brackets that has the abbreviation's letters in order: "DM (dermatomyositis)"."""
    letters = r"[a-z]*".join(map(re.escape, text[hit.start : hit.end].lower()))
    word = re.compile(rf" \(({letters}[a-z]*)\)").match(text, hit.end)
    return [word[1]] if word and terminology.find(word[1]) else []
