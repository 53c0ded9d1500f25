"""Whether a chart shows any sign of a disease: its name, a broader name, or findings that suggest it."""

import datetime
from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from chartsift.engine.facts.fact import Fact
from chartsift.engine.facts.knowledge import Knowledge
from chartsift.engine.facts.phrases import phrase_for, phrase_of
from chartsift.engine.facts.vocabulary import Vocabulary
from chartsift.engine.reader import ChartFacts, with_inputs
from chartsift.engine.records import Assertion, Chart
from chartsift.engine.terminology.annotator import MakeAnnotator
from chartsift.engine.terminology.concepts import Concept, Kind
from chartsift.engine.terminology.spelling import fold
from chartsift.engine.text.wordlists import data_file, phrases
from chartsift.engine.trials.clues import Clue, Clues
from chartsift.engine.trials.disease import signs_list
from chartsift.engine.trials.organs import is_barely_known, organs_of, words_near

RECENT = datetime.timedelta(365)
# "Lung cancer" may be NSCLC. "Heart disease" says little of heart failure.
MOST_KINDS_OF_A_NEAR_PARENT, MOST_KINDS_OF_ONE_DISEASE = 25, 35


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
        self._clues = Clues(knowledge)
        listed = data_file("signs", __package__)["signs"]
        self._signs = {concept: text for name, text in listed.items() if (concept := self._terminology.find(name))}
        self._diseases = {name: self._disease(name) for name in names}
        self._hospice = self._clues.of(
            concept for name in signs_list("hospice") for concept in self._clues.said_as(name)
        )
        self._watched = with_inputs(self._clues.watched, knowledge)
        self._annotator = Vocabulary(make_annotator, self._terminology, self._watched, self._initials())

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
                    if not is_old and finding.is_shown_by(fact):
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

    def _initials(self) -> dict[str, Concept]:
        """A specialist's notes may call a disease only by these: "BV" for bacterial vaginosis."""
        terminology, initials = self._terminology, {}
        for concept in filter(None, map(terminology.find, sorted(self._diseases))):
            for name in (fold(concept.name), *(key for key in terminology.keys(concept) if key.count(" ") > 1)):
                if " " in name and (short := "".join(word[0] for word in name.split())) not in terminology.senses:
                    initials[short] = concept
        return {short.upper(): concept for short, concept in initials.items() if short.isalpha() and len(short) < 4}

    def _disease(self, name: str) -> Disease:
        terminology, below = self._terminology, self._knowledge.below
        if not (concept := terminology.find(name)):
            return Disease(self._clues.of(self._clues.said_as(name)), self._clues.of([]), self._clues.of([]), [])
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
        # A chart and a trial may name one disease by two of its kinds: "ductal carcinoma", "breast adenocarcinoma".
        alike = [kind for other in kin if len(below(other)) <= MOST_KINDS_OF_ONE_DISEASE for kind in below(other)]
        # Beside a rival, "hepatitis B" still stands for its chronic form.
        own_side = [rival for rival in rivals if concept in below(rival)]
        return Disease(
            self._clues.of([*below(concept), *own_side, *filter(None, [phrase_of(concept, terminology)])]),
            self._clues.of([*near, *kin, *alike, *self._of_its_organ(concept)]),
            self._clues.of(kind for rival in rivals if concept not in below(rival) for kind in below(rival)),
            [self._sign(written) for other in kin for written in phrases(self._signs[other])],
        )

    def _of_its_organ(self, concept: Concept) -> list[Concept]:
        if concept.kind is not Kind.PROCEDURE and not is_barely_known(concept, self._knowledge):
            return []
        return [phrase_for(word, self._terminology) for word in words_near(organs_of(concept, self._knowledge))]

    def _sign(self, written: str) -> Sign:
        return tuple(map(self._clues.ways, written.split(" + ")))


def _rivals() -> list[str]:
    return str(data_file("signs", __package__)["rivals"]).splitlines()
