"""Whether a chart shows any sign of a disease: its name, a broader name, or findings that suggest it."""

import datetime
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from chartsift.engine.facts.fact import Fact
from chartsift.engine.facts.knowledge import Knowledge
from chartsift.engine.facts.phrases import OpenTerm, phrase_for, phrase_of
from chartsift.engine.facts.vocabulary import Vocabulary
from chartsift.engine.reader import ChartFacts, with_inputs
from chartsift.engine.records import Assertion, Chart
from chartsift.engine.terminology.annotator import MakeAnnotator
from chartsift.engine.terminology.concepts import Concept, Kind
from chartsift.engine.text.wordlists import data_file, phrases
from chartsift.engine.trials.disease import signs_list

RECENT = datetime.timedelta(365)
# "Lung cancer" may be NSCLC. "Heart disease" says little of heart failure.
MOST_KINDS_OF_A_NEAR_PARENT = 25
_VALUE = re.compile(r"(.+) ([<>]) ([\d.]+)")
_NOT_THE_PATIENT_S = (Assertion.NEGATED, Assertion.FAMILY, Assertion.ALLERGY)


class Clue(NamedTuple):
    concepts: frozenset[Concept]
    above: float | None = None
    below: float | None = None

    def is_shown_by(self, fact: Fact) -> bool:
        if self.above is None and self.below is None:
            return fact.context.assertion is not Assertion.PLANNED or fact.concept.kind is not Kind.CONDITION
        if not (amount := fact.amount) or not fact.is_affirmed:
            return False
        return amount.low > self.above if self.above is not None else amount.high < (self.below or 0)


Sign = tuple[tuple[Clue, ...], ...]
"""Parts that must all be in one note, each with the ways to say it."""


class Disease(NamedTuple):
    named: Clue
    broader: Clue
    rivals: Clue
    signs: list[Sign]


class SignReader:
    def __init__(self, names: Iterable[str], knowledge: Knowledge, make_annotator: MakeAnnotator) -> None:
        self._knowledge, self._terminology = knowledge, knowledge.terminology
        self._watched: set[Concept] = set()
        listed = data_file("signs", __package__)["signs"]
        self._signs = {concept: text for name, text in listed.items() if (concept := self._terminology.find(name))}
        self._diseases = {name: self._disease(name) for name in names}
        self._hospice = self._watch(concept for name in signs_list("hospice") for concept in self._said_as(name))
        self._watched = with_inputs(self._watched, knowledge)
        self._annotator = Vocabulary(make_annotator, self._terminology, self._watched, {})

    def facts(self, chart: Chart) -> ChartFacts:
        return ChartFacts(chart, self._annotator, self._watched, self._knowledge)

    def read(self, facts: ChartFacts) -> tuple[set[str], bool]:
        """The diseases of which there is a sign, and whether the patient is in or bound for hospice."""
        found: defaultdict[Concept, list[Fact]] = defaultdict(list)
        for fact in facts.of(self._watched):
            found[fact.concept].append(fact)
        present = frozenset(found)
        last = max((note.date for note in facts.notes if note.date), default=None)

        def shown(*findings: Clue, lately: bool = False) -> Iterator[Fact]:
            for finding in findings:
                for fact in (each for concept in present & finding.concepts for each in found[concept]):
                    is_old = lately and last and fact.note.date and last - fact.note.date > RECENT
                    if fact.context.assertion not in _NOT_THE_PATIENT_S and not is_old and finding.is_shown_by(fact):
                        yield fact

        def has(sign: Sign) -> bool:
            parts_by_place: defaultdict[object, set[int]] = defaultdict(set)
            for index, part in enumerate(sign):
                for fact in shown(*part, lately=True):
                    if fact.context.assertion is not Assertion.SET_ASIDE:
                        parts_by_place[fact.note.date or fact.order].add(index)
            return any(len(parts) == len(sign) for parts in parts_by_place.values())

        def suggests(disease: Disease) -> bool:
            if any(shown(disease.named)):
                return True
            if any(fact.is_affirmed for fact in shown(disease.rivals)):
                return False
            return any(shown(disease.broader)) or any(map(has, disease.signs))

        is_in_hospice = any(
            fact.context.assertion is not Assertion.STOPPED for fact in shown(self._hospice, lately=True)
        )
        return {name for name, disease in self._diseases.items() if suggests(disease)}, is_in_hospice

    def _disease(self, name: str) -> Disease:
        terminology, below = self._terminology, self._knowledge.below
        if not (concept := terminology.find(name)):
            return Disease(self._watch(self._said_as(name)), self._watch([]), self._watch([]), [])
        is_any_cancer = concept in self._knowledge.unsited_cancers or concept.name == "neoplasm"
        if is_any_cancer:
            concept = self._knowledge.named("cancer")
        kin = [
            other
            for other in self._signs
            if other == concept
            or (concept in below(other) and other not in self._knowledge.unsited_cancers)
            or (other in below(concept) and not is_any_cancer)
        ]
        parents = terminology.parents(concept)
        parents += [grandparent for parent in parents for grandparent in terminology.parents(parent)]
        near = [parent for parent in parents if len(below(parent)) <= MOST_KINDS_OF_A_NEAR_PARENT]
        lines = ([*filter(None, map(terminology.find, phrases(line)))] for line in _rivals())
        rivals = [each for line in lines if any(concept in below(one) for one in line) for each in line]
        return Disease(
            self._watch([*below(concept), *filter(None, [phrase_of(concept, terminology)])]),
            self._watch([*near, *kin]),
            self._watch(kind for rival in rivals if concept not in below(rival) for kind in below(rival)),
            [self._sign(written) for other in kin for written in phrases(self._signs[other])],
        )

    def _sign(self, written: str) -> Sign:
        others = data_file("signs", __package__)["findings"]
        parts = (
            [each for way in part.split("|") for each in (way, *phrases(others.get(way, "")))]
            for part in written.split(" + ")
        )
        return tuple(tuple(map(self._finding, part)) for part in parts)

    def _finding(self, written: str) -> Clue:
        if not (value := _VALUE.fullmatch(written)):
            return self._watch(self._said_as(written))
        measure, bound = self._watch([self._knowledge.named(value[1])]), float(value[3])
        return measure._replace(above=bound) if value[2] == ">" else measure._replace(below=bound)

    def _said_as(self, words: str) -> Sequence[Concept]:
        concept = self._terminology.find(words)
        if concept and concept.kind is not Kind.MEASUREMENT and " " not in words:
            return list(self._knowledge.below(concept))
        return [phrase_for(words, self._terminology), *(self._knowledge.below(concept) if concept else ())]

    def _watch(self, concepts: Iterable[Concept]) -> Clue:
        self._watched |= (sought := set(concepts))
        return Clue(frozenset(each.names if isinstance(each, OpenTerm) else each for each in sought))


def _rivals() -> list[str]:
    return str(data_file("signs", __package__)["rivals"]).splitlines()
