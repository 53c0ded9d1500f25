"""A criterion's concepts as a tree, with the terms that were found under each, and ticking them on and off."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from itertools import chain, zip_longest
from typing import NamedTuple

from chartsift.engine.eligibility.tuning import listed, unlisted
from chartsift.engine.eligibility.wording.parser import read_wording
from chartsift.engine.errors import ChartsiftError
from chartsift.engine.questions.criteria import Criterion
from chartsift.engine.terminology.concepts import Concept, Terminology
from chartsift.engine.terminology.spelling import fold, variants
from chartsift.store.project import Project
from chartsift.store.workflows.questions.edit_criterion import read_criterion
from chartsift.store.workflows.questions.term_counts import (
    Example,
    Sought,
    TermCount,
    TermCounts,
    added_term,
    count_terms,
    project_terminology,
)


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


def term_tree(project: Project, criterion: Criterion, counts: TermCounts | None = None) -> "TermTree":
    """`counts` are used again if the criterion still seeks the same. Otherwise a sample is counted."""
    sought = Sought.by(read_criterion(project, criterion))
    if not counts or counts.sought != sought:
        counts = count_terms(project, sought)
    return TermTree(criterion, project_terminology(project), counts)


class TermTree:
    def __init__(self, criterion: Criterion, terminology: Terminology, counts: TermCounts) -> None:
        self.criterion, self.counts, self._terminology = criterion, counts, terminology
        self.read = read_wording(criterion, terminology)
        self.leaves = list(self.read.leaves())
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
            for concept in dict.fromkeys(
                [*map(self._terminology.find, leaf.concepts + leaf.snomed), *map(added_term, leaf.terms)]
            )
            if concept
        ]

    def children(self, node: Node) -> list[Node]:
        """Its own terms and its narrower concepts, the commonest first."""
        if node.term or node.is_added:
            return []
        narrower = [Node(node.part, (*node.path, child)) for child in self._terminology.children(node.concept)]
        found = [child for child in narrower if self._found_under[child.concept]]
        unfound = [child for child in narrower if not self._found_under[child.concept]]
        if node.is_unfound or not self._found_under[node.concept]:
            return unfound
        own = self.counts.by_concept.get(node.concept, {}).values()
        terms = [node._replace(term=count.term) for count in own]
        by_count = sorted(terms + found, key=self.count, reverse=True)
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
        concept, find = node.concept, self._terminology.find
        if node.is_unfound:
            raise ChartsiftError("Open this list, and tick its concepts one by one")
        if node.is_added:
            if (
                self.leaves[node.part].terms == (concept.name,)
                and self.criterion.parts
                and not self.leaves[node.part].concepts
            ):
                raise ChartsiftError("It is all that its part looks for. Take the part out of the fields")
            return unlisted(self.criterion, "terms", concept.name.__eq__)
        if self.is_on(node):
            if node.term:
                return listed(self.criterion, "leave_out_terms", node.term)
            return listed(self.criterion, "leave_out", concept.name if find(concept.name) == concept else concept.id)
        for name in self.leaves[node.part].leave_out:
            if (node.term or find(name) != concept) and concept in self._below((name,)):
                raise ChartsiftError(f"It is under {name}, which is left out. Tick that first")
        if node.term:
            edited = unlisted(self.criterion, "leave_out_terms", lambda term: fold(node.term) in variants(fold(term)))
        else:
            edited = unlisted(self.criterion, "leave_out", lambda name: find(name) == concept)
        if edited == self.criterion:
            raise ChartsiftError("The wording leaves it out. Reword the criterion, or edit its fields")
        return edited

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
