"""For a question that was not understood: the sentences that share the most words with it."""

import re
from collections import defaultdict

from ahocorasick_rs import AhoCorasick

from chartsift.engine.eligibility.findings import Finding, finding_of
from chartsift.engine.eligibility.wording.tokens import is_function_word
from chartsift.engine.facts.fact import Fact
from chartsift.engine.reader import ChartFacts
from chartsift.engine.terminology.concepts import Concept, Kind
from chartsift.engine.text.sentences import sentence_around

BEST = 4
STEM = 6
HITS_OF_A_WORD = 12
_WORDS = Concept("matching words", "matching words", Kind.OTHER)
_REST_OF_WORD = re.compile(r"\w*")


class Matcher:
    def __init__(self, question: str) -> None:
        words = (word for word in re.findall(r"[^\W\d]{3,}", question.lower()) if not is_function_word(word))
        self._scanner = AhoCorasick(sorted({word.removesuffix("s")[:STEM] for word in words}))

    def best_sentences(self, chart: ChartFacts) -> list[Finding]:
        """With no word in common, the opening of the latest note, which says who the patient is."""
        hits = defaultdict(list)
        for order, note in enumerate(chart.notes):
            lowered = note.text.replace("İ", "I").lower()
            for stem, start, end in self._scanner.find_matches_as_indexes(lowered):
                if not lowered[start - 1 : start].isalpha():
                    hits[stem].append((order, start, end))
        scores: defaultdict[tuple[int, tuple[int, int]], dict[int, float]] = defaultdict(dict)
        terms = {}
        for stem, found in sorted(hits.items(), key=lambda item: -len(item[1])):
            for order, start, end in found[-HITS_OF_A_WORD:]:
                text = chart.notes[order].text
                rest = _REST_OF_WORD.match(text, end)
                term = start, rest.end() if rest else end
                place = order, sentence_around(text, *term)
                # A word that is all over the chart says little about any one sentence.
                scores[place][stem], terms[place] = len(found) ** -0.5, term
        best = sorted(scores, key=lambda place: (sum(scores[place].values()), place), reverse=True)[:BEST]
        facts = [Fact(chart.notes[order], order, _WORDS, terms[order, span], span) for order, span in best]
        if not facts and chart.notes and (opening := re.search(r"\w+", chart.notes[-1].text)):
            note = chart.notes[-1]
            facts = [
                Fact(note, len(chart.notes) - 1, _WORDS, opening.span(), sentence_around(note.text, *opening.span()))
            ]
        return list(map(finding_of, facts))
