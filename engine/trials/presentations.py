"""What a first presentation may turn out to be. A chart that has only just begun says little by naming no disease."""

import datetime
from collections import defaultdict
from collections.abc import Iterable

from chartsift.engine.facts.fact import Fact
from chartsift.engine.facts.knowledge import Knowledge
from chartsift.engine.facts.vocabulary import Vocabulary
from chartsift.engine.reader import ChartFacts, with_inputs
from chartsift.engine.records import Assertion, Chart
from chartsift.engine.terminology.annotator import MakeAnnotator
from chartsift.engine.terminology.concepts import Concept, Kind
from chartsift.engine.text.wordlists import data_file, phrases
from chartsift.engine.trials.clues import Clues, is_normal

LONGEST_WORK_UP = datetime.timedelta(31)
# So many features suggest a disease, and so many account for a presentation.
SUGGESTIVE, TYPICAL = 2, 3
MOST_KINDS = 25
Features = list[list[str]]


def is_first_presentation(chart: Chart) -> bool:
    dates = [note.date for note in chart.notes if note.date]
    return bool(chart.notes) and (not dates or max(dates) - min(dates) <= LONGEST_WORK_UP)


class PresentationReader:
    def __init__(self, names: Iterable[str], knowledge: Knowledge, make_annotator: MakeAnnotator) -> None:
        self._knowledge, clues, below = knowledge, Clues(knowledge), knowledge.below
        data = data_file("presentations", __package__)
        self._diseases, self._organs = (
            {knowledge.named(name): [each.split("|") for each in phrases(text)] for name, text in table.items()}
            for table in (data["diseases"], data["organs"])
        )
        self._asked = {name: concept for name in names if (concept := knowledge.terminology.find(name))}
        features = (each for table in (self._diseases, self._organs) for listed in table.values() for each in listed)
        self._ways = {way: clues.ways(way) for feature in features for way in feature}
        families = (clue.concepts for ways in self._ways.values() for clue in ways)
        self._findings = knowledge.unsited_cancers.union(*(each for each in families if len(each) <= MOST_KINDS))
        """What is a feature of other diseases, and so accounts for nothing."""
        self._commonplace = set[Concept]().union(
            *(below(knowledge.named(each)) for each in phrases(data["commonplace"]))
        )
        known = [*self._diseases, *self._organs]
        self._symptoms = below(knowledge.named("signs and symptoms"))
        with_signs = [*known, *map(knowledge.named, data_file("signs", __package__)["signs"])]
        self._unknown = {
            name
            for name, asked in self._asked.items()
            if asked.kind is Kind.CONDITION and asked not in self._symptoms
            if not any(knowledge.are_related(asked, one) for one in with_signs)
        }
        self._watched = with_inputs(clues.watched.union(*map(below, known)), knowledge)
        self._annotator = Vocabulary(make_annotator, knowledge.terminology, self._watched, {})

    def read(self, chart: Chart) -> set[str]:
        """The diseases that the presentation suggests."""
        below, found = self._knowledge.below, defaultdict[Concept, list[Fact]](list)
        lab_of = self._knowledge.terminology.lab
        for fact in ChartFacts(chart, self._annotator, self._watched, self._knowledge).of(self._watched):
            if fact.context.assertion is not Assertion.SET_ASIDE and not is_normal(fact.amount, lab_of(fact.concept)):
                found[fact.concept].append(fact)
        named = frozenset(found)
        shown = {
            way
            for way, clues in self._ways.items()
            if any(clue.is_shown_by(fact) for clue in clues for one in clue.concepts & named for fact in found[one])
        }

        def count(features: Features) -> int:
            return sum(not shown.isdisjoint(ways) for ways in features)

        diagnoses = [fact for concept in named - self._symptoms for fact in found[concept] if fact.is_affirmed]
        had = {fact.concept for fact in diagnoses}
        diagnosed = {disease for disease in self._diseases if not had.isdisjoint(below(disease))}
        unexplained = shown - {way for disease in diagnosed for ways in self._diseases[disease] for way in ways}
        suggested = [
            disease
            for disease, features in self._diseases.items()
            if count(features) >= SUGGESTIVE and any(unexplained.intersection(ways) for ways in features)
        ]
        accounted = {disease for disease in suggested if count(self._diseases[disease]) >= TYPICAL}
        current = {fact.concept for fact in diagnoses if not (fact.context.past or fact.context.listed or fact.dated)}
        accounted |= {disease for disease in diagnosed if not current.isdisjoint(below(disease))}
        is_open = len(shown) >= SUGGESTIVE and accounted | (current - self._findings) <= self._commonplace
        counts = {organ: count(features) for organ, features in self._organs.items()}
        needed = 1 if is_open and max(counts.values()) < TYPICAL else SUGGESTIVE
        suggested += [
            organ
            for organ, features in self._organs.items()
            if counts[organ] >= needed
            and (is_open or accounted.isdisjoint(below(organ)))
            and any(unexplained.intersection(ways) for ways in features)
        ]
        are_related = self._knowledge.are_related
        names = {name for name, asked in self._asked.items() if any(are_related(asked, each) for each in suggested)}
        # Nothing can be said of a disease whose presentation is not listed.
        return names | self._unknown if is_open and suggested else names
