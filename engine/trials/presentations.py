"""What a first presentation may turn out to be. A chart that has only just begun says little by naming no disease."""

import datetime
import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache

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
MOST_KINDS, FEWEST_WORDS_OF_A_CASE = 25, 30
_OPENING = re.compile(r"(?i)\d[ -]?(?:(?:year|month|week|day)s?[ -]old|y/?o\b)")
Features = list[list[str]]


def is_first_presentation(chart: Chart) -> bool:
    dates = [note.date for note in chart.notes if note.date]
    return bool(chart.notes) and (not dates or max(dates) - min(dates) <= LONGEST_WORK_UP)


def _tells_a_case(text: str) -> bool:
    return len(text.split()) >= FEWEST_WORDS_OF_A_CASE and bool(_OPENING.search(text[:80]))


class PresentationReader:
    def __init__(self, knowledge: Knowledge, make_annotator: MakeAnnotator) -> None:
        self._knowledge, clues, below = knowledge, Clues(knowledge), knowledge.below
        data = data_file("presentations", __package__)
        self._diseases, self._organs = (
            {knowledge.named(name): [each.split("|") for each in phrases(text)] for name, text in table.items()}
            for table in (data["diseases"], data["organs"])
        )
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
        self._with_signs = [*known, *map(knowledge.named, data_file("signs", __package__)["signs"])]
        self._watched = with_inputs(clues.watched.union(*map(below, known)), knowledge)
        self._annotator = Vocabulary(make_annotator, knowledge.terminology, self._watched, {})

    def read(self, chart: Chart, diseases_asked: Mapping[str, Concept]) -> set[str]:
        """The names of those that the presentation suggests."""
        below, lab_of = self._knowledge.below, self._knowledge.terminology.lab
        found = defaultdict[Concept, list[Fact]](list)
        for fact in ChartFacts(chart, self._annotator, self._watched, self._knowledge).of(self._watched):
            if fact.context.assertion is not Assertion.SET_ASIDE and not is_normal(fact.amount, lab_of(fact.concept)):
                found[fact.concept].append(fact)
        shown = self._ways_shown(found)
        counts = {
            concept: sum(not shown.isdisjoint(ways) for ways in features)
            for table in (self._organs, self._diseases)
            for concept, features in table.items()
        }
        named = (each for each in found if each.kind is Kind.CONDITION and each not in self._symptoms)
        had = [fact for concept in named for fact in found[concept] if fact.is_affirmed]
        current = {fact.concept for fact in had if not (fact.context.past or fact.context.listed or fact.dated)}
        if not current and len(shown) < SUGGESTIVE and any(_tells_a_case(note.text) for note in chart.notes):
            # It was told in words that no list has.
            return set(diseases_asked)
        diagnosed = [disease for disease in self._diseases if any(fact.concept in below(disease) for fact in had)]
        unexplained = shown - {way for disease in diagnosed for ways in self._diseases[disease] for way in ways}

        def suggested(table: dict[Concept, Features], needed: int) -> set[Concept]:
            enough = (concept for concept in table if counts[concept] >= needed)
            return {concept for concept in enough if any(unexplained.intersection(ways) for ways in table[concept])}

        accounts = suggested(self._diseases, TYPICAL) | {each for each in diagnosed if below(each) & current}
        is_open = len(shown) >= SUGGESTIVE and accounts | (current - self._findings) <= self._commonplace
        diseases, organs = suggested(self._diseases, SUGGESTIVE), suggested(self._organs, SUGGESTIVE)
        if not is_open:
            organs = {organ for organ in organs if accounts.isdisjoint(below(organ))}
        elif not suggested(self._organs, TYPICAL):
            diseases = diseases or suggested(self._diseases, SUGGESTIVE if organs else 1)
            organs = suggested(self._organs, 1)
        possible = set[Concept]().union(*map(below, diseases | organs))
        names = {
            name for name, asked in diseases_asked.items() if asked in possible or below(asked) & (diseases | organs)
        }
        # Nothing can be said of a disease whose presentation is not listed.
        return names | set(self._unlisted(diseases_asked)) if is_open and possible else names

    def _unlisted(self, diseases: Mapping[str, Concept]) -> Iterator[str]:
        for name, disease in diseases.items():
            is_listed = any(self._knowledge.are_related(disease, one) for one in self._with_signs)
            if disease.kind is Kind.CONDITION and disease not in self._findings and not is_listed:
                yield name

    def _ways_shown(self, found: Mapping[Concept, Sequence[Fact]]) -> set[str]:
        named = frozenset(found)
        return {
            way
            for way, clues in self._ways.items()
            if any(clue.is_shown_by(fact) for clue in clues for one in clue.concepts & named for fact in found[one])
        }


@lru_cache(maxsize=1)
def presentation_reader(knowledge: Knowledge, make_annotator: MakeAnnotator) -> PresentationReader:
    return PresentationReader(knowledge, make_annotator)
