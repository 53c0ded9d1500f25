"""A terminology: concepts with synonyms, joined by is-a links."""

from collections import defaultdict
from collections.abc import Iterable

from msgspec import Struct


class Concept(Struct, frozen=True):
    name: str
    synonyms: tuple[str, ...] = ()
    parents: tuple[str, ...] = ()


class Terminology:
    def __init__(self, name: str, concepts: Iterable[Concept]) -> None:
        self.name = name
        self._by_term: dict[str, Concept] = {}
        self._children: defaultdict[str, list[Concept]] = defaultdict(list)
        for concept in concepts:
            for term in (concept.name, *concept.synonyms):
                self._by_term[term.lower()] = concept
            for parent in concept.parents:
                self._children[parent].append(concept)

    def find(self, term: str) -> Concept | None:
        return self._by_term.get(term.lower())

    def with_descendants(self, concept: Concept) -> set[Concept]:
        return {concept}.union(*map(self.with_descendants, self._children[concept.name]))
