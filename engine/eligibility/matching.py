"""Where the rules may have missed the proof: the sentences that share the most with a criterion, weighted by rarity."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from functools import cache, cached_property

from ahocorasick_rs import BytesAhoCorasick

from chartsift.engine.eligibility.findings import Finding, Verdict, finding_of
from chartsift.engine.eligibility.wording.abbreviations import spelt_out
from chartsift.engine.eligibility.wording.words import concept_named, concepts_in, is_small_word
from chartsift.engine.facts.fact import Fact
from chartsift.engine.facts.knowledge import Knowledge
from chartsift.engine.questions.criteria import Criterion
from chartsift.engine.reader import ChartFacts
from chartsift.engine.records import WORD_MATCH
from chartsift.engine.terminology.concepts import Concept, Kind
from chartsift.engine.terminology.spelling import flatten, fold
from chartsift.engine.text.sentences import sentence_around
from chartsift.engine.text.wordlists import data_file, phrases

BEST, FEWEST, WITH_SEQUEL = 40, 8, 5
HITS_OF_A_CLUE, WIDEST_FAMILY = 24, 300
BEGINNING = 6
OWN, RELATED, COMMON = 1.0, 0.6, 0.25
"""The weight of a criterion's own word or concept, of one that goes with it, and of a word that is in every note."""
ENOUGH, SHARE_OF_BEST = 0.13, 0.08
_NEXT_WORD = re.compile(r"\W*(\w+)")
_WORDS = Concept(WORD_MATCH, WORD_MATCH, Kind.OTHER)

Clue = str | frozenset[Concept]
"""How a word begins, or a concept with its descendants."""
Place = tuple[int, tuple[int, int]]
"""A note's place in the chart, and a span of it."""


class Search:
    def __init__(self, criteria: Iterable[Criterion], knowledge: Knowledge) -> None:
        self.clues = {each.id: _clues(each, knowledge) for each in criteria}
        every = {clue for clues in self.clues.values() for clue in clues}
        self.concepts = set[Concept]().union(*(clue for clue in every if not isinstance(clue, str)))
        self.beginnings = sorted(clue for clue in every if isinstance(clue, str))
        self.scanner = BytesAhoCorasick(f" {each}".encode() for each in self.beginnings)

    def within(self, chart: ChartFacts) -> Callable[[Criterion, Verdict], list[Finding]]:
        return _Index(self, chart).best_sentences


class _Index:
    """A chart is scanned once, and only if some criterion needs it."""

    def __init__(self, search: Search, chart: ChartFacts) -> None:
        self._search, self._chart = search, chart
        self._sentences: dict[Clue, dict[Place, tuple[int, int]]] = {}

    def best_sentences(self, criterion: Criterion, verdict: Verdict) -> list[Finding]:
        is_simple = not (criterion.parts or criterion.stage or criterion.only_with)
        is_proven = is_simple and not verdict.assumed and verdict.holds is not None
        is_only_asked = (
            verdict.ask
            and not criterion.parts
            and not concepts_in(criterion.question, self._chart.knowledge.terminology)
        )
        if criterion.id not in self._search.clues or (is_proven and not is_open(criterion)) or is_only_asked:
            return []
        scores: defaultdict[Place, float] = defaultdict(float)
        terms = {}
        for clue, weight in sorted(self._search.clues[criterion.id].items(), key=lambda item: item[1]):
            sentences = self._sentences_with(clue)
            for place, term in sentences.items():
                # What is all over the chart says little about any one sentence.
                scores[place] += weight * len(sentences) ** -0.35
                terms[place] = term
        best = sorted(scores, key=lambda place: (round(scores[place], 6), place), reverse=True)[:BEST]
        enough = max(ENOUGH, SHARE_OF_BEST * scores[best[0]]) if best else 0
        best = [place for rank, place in enumerate(best) if scores[place] >= enough or rank < FEWEST]
        notes = self._chart.notes
        facts = [Fact(notes[order], order, _WORDS, terms[order, span], span) for order, span in best]
        # A finding is often named in one sentence and told of in the next.
        for order, span in (place for place in best[:WITH_SEQUEL] if scores[place] >= RELATED):
            if word := _NEXT_WORD.match(notes[order].text, span[1]):
                sequel = sentence_around(notes[order].text, *word.span(1))
                # No word of it matched, so none is marked.
                facts.append(Fact(notes[order], order, _WORDS, (sequel[0], sequel[0]), sequel))
        if (
            not facts
            and verdict.holds is None
            and criterion.unread
            and notes
            and (opening := re.search(r"\w+", notes[-1].text))
        ):
            # It says who the patient is.
            sentence = sentence_around(notes[-1].text, *opening.span())
            facts = [Fact(notes[-1], len(notes) - 1, _WORDS, opening.span(), sentence)]
        return list(map(finding_of, facts))

    def _sentences_with(self, clue: Clue) -> dict[Place, tuple[int, int]]:
        if clue not in self._sentences:
            keys = [clue] if isinstance(clue, str) else clue & self._hits.keys()
            hits = sorted(hit for key in keys for hit in self._hits.get(key, ()))[-HITS_OF_A_CLUE:]
            notes = self._chart.notes
            self._sentences[clue] = {(order, sentence_around(notes[order].text, *term)): term for order, term in hits}
        return self._sentences[clue]

    @cached_property
    def _hits(self) -> dict[str | Concept, list[Place]]:
        hits: defaultdict[str | Concept, list[Place]] = defaultdict(list)
        for order, note in enumerate(self._chart.notes):
            flat = flatten(f" {note.text} ")
            for index, start, end in self._search.scanner.find_matches_as_indexes(flat, overlapping=True):
                hits[self._search.beginnings[index]].append((order, (start, flat.find(b" ", end - 1) - 1)))
        for order, hit in self._chart.passed_over:
            hits[hit.concept].append((order, (hit.start, hit.end)))
        for fact in self._chart.of(self._search.concepts):
            hits[fact.concept].append((fact.order, fact.term))
        return hits


def is_open(criterion: Criterion) -> bool:
    """Whether more of its wording bears on the answer than the terminology's concepts hold."""
    return bool(criterion.unread) or any(leaf.phrases for leaf in criterion.leaves())


def _clues(criterion: Criterion, knowledge: Knowledge) -> dict[Clue, float]:
    terminology, text = knowledge.terminology, spelt_out(criterion.question, criterion.abbreviations)
    words = [word for word in fold(text).split() if len(word) > 1 and not word.isdigit()]
    concepts = concepts_in(text[:2000], terminology)
    clues: dict[Clue, float] = {}
    for word in (*words, *(word for concept in concepts for word in fold(concept.name).split())):
        clues |= dict.fromkeys(_topics().get(_beginning(word), ()), RELATED)
    for word in (word for word in words if not is_small_word(word)):
        clues[_beginning(word)] = COMMON if _beginning(word) in _common() else OWN
        for wider in _named_by(word, knowledge):
            clues[knowledge.below(wider)] = RELATED
    for concept in concepts:
        clues |= {frozenset(knowledge.related[concept]): RELATED} if concept in knowledge.related else {}
        for family in map(knowledge.below, terminology.parents(concept)):
            if len(family) <= WIDEST_FAMILY:
                clues.setdefault(family, COMMON)
        clues[knowledge.below(concept)] = OWN
    return clues


def _named_by(word: str, knowledge: Knowledge) -> Iterator[Concept]:
    """ "Cardiac" leads to heart disease, and "hormonal" to endocrine therapy."""
    for noun in ("disease", "therapy", "surgery") if len(word) > 3 and _beginning(word) not in _common() else ():
        if concept := concept_named(f"{word} {noun}", knowledge.terminology):
            yield concept


def _beginning(word: str) -> str:
    """A short word must be whole."""
    return word.removesuffix("s")[:BEGINNING] if len(word) > 4 else word if len(word) == 4 else f"{word} "


@cache
def _common() -> frozenset[str]:
    return frozenset(map(_beginning, phrases(data_file("topics", __package__)["common"])))


@cache
def _topics() -> dict[str, list[str]]:
    topics: defaultdict[str, list[str]] = defaultdict(list)
    for asked, written in data_file("topics", __package__)["topics"].items():
        for word in phrases(asked):
            topics[_beginning(word)] += map(_beginning, phrases(written))
    return topics
