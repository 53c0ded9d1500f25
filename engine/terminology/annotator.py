"""Finding concepts in text, in one pass however many there are."""

from collections.abc import Iterable
from typing import NamedTuple

from ahocorasick_rs import AhoCorasick, MatchKind

from chartsift.engine.terminology.concepts import Concept


class Hit(NamedTuple):
    concept: Concept
    start: int
    end: int


class Annotator:
    def __init__(self, concepts: Iterable[Concept]) -> None:
        terms = {term.lower(): concept for concept in concepts for term in (concept.name, *concept.synonyms)}
        self._concepts = list(terms.values())
        self._scanner = AhoCorasick(terms, matchkind=MatchKind.LeftmostLongest)

    def annotate(self, text: str) -> list[Hit]:
        # "İ" is the one character whose lower case is longer, which would shift every later offset.
        lowered = text.replace("İ", "I").lower().replace("\n", " ")
        return [
            Hit(self._concepts[index], start, end)
            for index, start, end in self._scanner.find_matches_as_indexes(lowered)
            if not (lowered[start - 1 : start].isalnum() or lowered[end : end + 1].isalnum())
        ]
