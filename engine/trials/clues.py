"""A finding as the lists of signs write it, made ready to look for."""

import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from chartsift.engine.facts.fact import Amount, Fact
from chartsift.engine.facts.knowledge import Knowledge
from chartsift.engine.facts.phrases import OpenTerm, phrase_for
from chartsift.engine.records import Assertion
from chartsift.engine.terminology.concepts import Concept, Kind
from chartsift.engine.terminology.labs import Lab
from chartsift.engine.text.wordlists import data_file, phrases

_VALUE = re.compile(r"(.+) ([<>]) ([\d.]+)")


class Clue(NamedTuple):
    concepts: frozenset[Concept]
    above: float | None = None
    below: float | None = None

    def is_shown_by(self, fact: Fact) -> bool:
        if fact.context.assertion in (Assertion.NEGATED, Assertion.FAMILY, Assertion.ALLERGY):
            return False
        if self.above is None and self.below is None:
            return fact.context.assertion is not Assertion.PLANNED or fact.concept.kind is not Kind.CONDITION
        if not (amount := fact.amount) or not fact.is_affirmed:
            return False
        return amount.low > self.above if self.above is not None else amount.high < (self.below or 0)


def is_normal(amount: Amount | None, lab: Lab | None) -> bool:
    if not (amount and lab) or (lab.normal_low is None and lab.normal_high is None):
        return False
    return lab.normal[0] <= amount.low and amount.high <= lab.normal[1]


class Clues:
    def __init__(self, knowledge: Knowledge) -> None:
        self._knowledge, self._terminology = knowledge, knowledge.terminology
        self.watched: set[Concept] = set()
        """What a chart must be read for, to show the clues made so far."""

    def ways(self, written: str) -> tuple[Clue, ...]:
        """Of "fever|temperature > 37.9", with the other wordings of each."""
        others = data_file("signs", __package__)["findings"]
        return tuple(self._finding(each) for way in written.split("|") for each in (way, *phrases(others.get(way, ""))))

    def of(self, concepts: Iterable[Concept]) -> Clue:
        self.watched |= (sought := set(concepts))
        return Clue(frozenset(each.names if isinstance(each, OpenTerm) else each for each in sought))

    def said_as(self, words: str) -> Sequence[Concept]:
        concept = self._terminology.find(words)
        if concept and concept.kind is not Kind.MEASUREMENT and " " not in words:
            return list(self._knowledge.below(concept))
        return [phrase_for(words, self._terminology), *(self._knowledge.below(concept) if concept else ())]

    def _finding(self, written: str) -> Clue:
        if not (value := _VALUE.fullmatch(written)):
            return self.of(self.said_as(written))
        measure, bound = self.of([self._knowledge.named(value[1])]), float(value[3])
        return measure._replace(above=bound) if value[2] == ">" else measure._replace(below=bound)
