"""A criterion's concepts as a tree, with the terms that were found under each, and ticking them on and off."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from itertools import chain, zip_longest
from typing import NamedTuple

from chartsift.engine.eligibility.criteria import Criterion
from chartsift.engine.eligibility.tuning import listed, unlisted
from chartsift.engine.errors import ChartsiftError
from chartsift.engine.terminology.concepts import Concept, Terminology
from chartsift.engine.terminology.spelling import fold, variants
from chartsift.store.workflows.term_counts import Example, TermCount, TermCounts, added_term


class Node(NamedTuple):
    """A concept, a term that was found for it, or the heading over its narrower concepts that were not found."""

    part: int
    """Which of the criterion's leaves it is under."""
    path: tuple[Concept, ...]
    term: str = ""
    is_unfound: bool = False

    @property
    def concept(self) -> Concept:
        return self.path[-1]

    @property
    def is_added(self) -> bool:
        return self.concept == added_term(self.concept.name)


class TermTree:
    def __init__(self, read: Criterion, terminology: Terminology, counts: TermCounts) -> None:
        self.read, self.counts, self._terminology = read, counts, terminology
        self.leaves = list(read.leaves())
        self._left_out = [self._below(leaf.leave_out) for leaf in self.leaves]
        self._terms_off = [{form for t in leaf.leave_out_terms for form in variants(fold(t))} for leaf in self.leaves]
        self._found_under: defaultdict[Concept, set[Concept]] = defaultdict(set)
        for found in counts.by_concept:
            waiting = [found]
            while waiting:
                if found not in self._found_under[concept := waiting.pop()]:
                    self._found_under[concept].add(found)
                    waiting += terminology.parents(concept)

    def of(self, edited: Criterion) -> "TermTree":
        return TermTree(edited, self._terminology, self.counts)

    def roots(self) -> list[Node]:
        return [
            Node(part, (concept,))
            for part, leaf in enumerate(self.leaves)
            for concept in (*filter(None, map(self._terminology.find, leaf.concepts)), *map(added_term, leaf.terms))
        ]

    def children(self, node: Node) -> list[Node]:
        """Its own terms, then its narrower concepts, the commonest first."""
        if node.term or node.is_added:
            return []
        narrower = [Node(node.part, (*node.path, child)) for child in self._terminology.children(node.concept)]
        found = [child for child in narrower if self._found_under[child.concept]]
        unfound = [child for child in narrower if not self._found_under[child.concept]]
        if node.is_unfound or not self._found_under[node.concept]:
            return unfound
        own = self.counts.by_concept.get(node.concept, {}).values()
        terms = [node._replace(term=count.term) for count in own]
        by_count = [*sorted(terms, key=self.count, reverse=True), *sorted(found, key=self.count, reverse=True)]
        return by_count + [node._replace(is_unfound=True)] * bool(unfound)

    def walk(self, is_open: Callable[[Node], bool]) -> Iterator[tuple[Node, int]]:
        """The nodes in view, from top to bottom, each with its indent."""

        def below(node: Node, indent: int) -> Iterator[tuple[Node, int]]:
            yield node, indent
            for child in self.children(node) if is_open(node) else ():
                if child.term or child.is_unfound or child.concept not in node.path:
                    yield from below(child, indent + 1)

        return chain.from_iterable(below(root, 0) for root in self.roots())

    def count(self, node: Node) -> int:
        """Mentions under a node, whether ticked or not."""
        return sum(count.spellings.total() for _, count in self._found(node))

    def count_on(self, node: Node) -> int:
        return sum(count.spellings.total() for below, count in self._found(node) if self.is_on(below))

    def examples(self, node: Node) -> list[Example]:
        """One for each term in turn, so that a rare term shows beside a common one."""
        counts = sorted((count for _, count in self._found(node)), key=lambda c: (-c.spellings.total(), c.term))
        return list(filter(None, chain.from_iterable(zip_longest(*(count.examples for count in counts)))))

    def is_on(self, node: Node) -> bool:
        return node.concept not in self._left_out[node.part] and fold(node.term) not in self._terms_off[node.part]

    def toggled(self, node: Node) -> Criterion:
        """The criterion with a node ticked off, or on again. A term of the user's own is taken out."""
        read, part, concept = self.read, node.part, node.concept
        if node.is_unfound:
            raise ChartsiftError("Open this list, and tick its concepts one by one")
        if node.is_added:
            return unlisted(read, part, "terms", lambda term: term == concept.name)
        if self.is_on(node):
            if node.term:
                return listed(read, part, "leave_out_terms", node.term)
            name = concept.name if self._terminology.find(concept.name) == concept else concept.id
            return listed(read, part, "leave_out", name)
        if concept not in self._left_out[part]:
            return unlisted(read, part, "leave_out_terms", lambda term: fold(node.term) in variants(fold(term)))
        for name in self.leaves[part].leave_out:
            if (node.term or self._terminology.find(name) != concept) and concept in self._below((name,)):
                raise ChartsiftError(f"It is under {name}, which is left out. Tick that first")
        return unlisted(read, part, "leave_out", lambda name: self._terminology.find(name) == concept)

    def _found(self, node: Node) -> list[tuple[Node, TermCount]]:
        if node.is_unfound:
            return []
        if node.term:
            return [(node, self.counts.by_concept[node.concept][fold(node.term)])]
        return [
            (Node(node.part, (concept,), count.term), count)
            for concept in self._found_under[node.concept]
            for count in self.counts.by_concept[concept].values()
        ]

    def _below(self, names: tuple[str, ...]) -> set[Concept]:
        concepts = filter(None, map(self._terminology.find, names))
        return {below for concept in concepts for below in self._terminology.with_descendants(concept)}
