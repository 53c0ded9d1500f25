"""The open vocabulary: terms as the terminology has them, phrases by their words, and a note's own abbreviations."""

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Collection, Container, Iterator, Mapping
from copy import copy
from functools import cache
from itertools import chain, product
from operator import attrgetter

from ahocorasick_rs import BytesAhoCorasick, Implementation

from chartsift.engine.facts.abbreviations import as_defined
from chartsift.engine.facts.phrases import Form, OpenTerm, tells_of_spread, word_list
from chartsift.engine.facts.placing import (
    LONGEST_LABEL,
    WORD,
    Span,
    names_part,
    parts_of,
    qualifies_next,
    site_beside,
    surroundings,
    words_between,
)
from chartsift.engine.terminology.annotator import Hit, MakeAnnotator
from chartsift.engine.terminology.concepts import Concept, Terminology
from chartsift.engine.terminology.sites import anatomy
from chartsift.engine.terminology.spelling import flatten
from chartsift.engine.text.cues import cues_in, words_of
from chartsift.engine.text.outline import is_report
from chartsift.engine.text.spacing import fold
from chartsift.engine.text.stems import SHORTEST_STEM, stem

FARTHEST_WORD = 5
"""In words."""
NEARBY = 70
_START = attrgetter("start")
# "Extends to the capsule" stops short of it, and a label's bracket only explains the label.
_NO_SPREAD = re.compile(r"extend\w* (?:up |(?:very )?(?:close|near) )?to\b|[^():]{0,60}\)\s*:")


class Vocabulary:
    """An annotator, whose hits of an OpenTerm may overlap its others."""

    def __init__(
        self,
        make_annotator: MakeAnnotator,
        terminology: Terminology,
        concepts: Collection[Concept],
        own_terms: Mapping[str, Concept],
    ) -> None:
        self._terminology = terminology
        self._annotator = make_annotator(
            terminology, [each for each in concepts if not isinstance(each, OpenTerm)], own_terms, ()
        )
        self._by_stem: defaultdict[str, dict[OpenTerm, list[Form]]] = defaultdict(dict)
        for phrase in sorted((each for each in concepts if isinstance(each, OpenTerm)), key=lambda each: each.id):
            for form in phrase.forms:
                for one in form.words[0]:
                    self._by_stem[one].setdefault(phrase, []).append(form)
        alone = (one for one, of in self._by_stem.items() if any(len(form.words) == 1 for form in chain(*of.values())))
        self._starts = [("", one) for one in self._by_stem] + list(product(word_list("prefixes"), alone))
        starts = (f" {prefix}{one}".encode() for prefix, one in self._starts)
        self._scanner = BytesAhoCorasick(starts, implementation=Implementation.DFA)
        self._kinds_of = cache(terminology.with_descendants)
        self._sought: Container[Concept] = frozenset(concepts)

    def only(self, concepts: Container[Concept]) -> "Vocabulary":
        """The same, but that it spends nothing on other phrases."""
        fewer = copy(self)
        fewer._sought = concepts
        return fewer

    def annotate(self, text: str) -> list[Hit]:
        hits = as_defined(text, self._annotator.annotate(text), self._terminology)
        worded = list(self._worded(text, hits)) if self._by_stem else []
        return sorted([*hits, *worded], key=_START) if worded else hits

    def _worded(self, text: str, hits: list[Hit]) -> Iterator[Hit]:
        flat = flatten(f" {text} ")
        for index, start, _ in self._scanner.find_matches_as_indexes(flat, overlapping=True):
            (prefix, one), end = self._starts[index], flat.find(b" ", start + 1) - 1
            word = flat[start + 1 + len(prefix) : end + 1].decode()
            if stem(word) != one or word in word_list("false_stems"):
                continue
            nearby, place = flat[max(0, start - NEARBY) : end + NEARBY], bisect_right(hits, start, key=_START)
            known = hits[place - 1].concept if place and start < hits[place - 1].end else None
            for phrase, forms in self._by_stem[one].items():
                if phrase not in self._sought or (known and known in self._kinds_of(phrase.names)):
                    continue
                spans = (
                    _match(text, fold(text), form, (start, end))
                    for form in forms
                    if _may_match(form, word, nearby, text)
                )
                if (span := next(filter(None, spans), None)) and not self._names_another(
                    fold(text), (start, end), phrase
                ):
                    yield Hit(phrase, *span)

    def _names_another(self, folded: str, word: Span, phrase: OpenTerm) -> bool:
        """Cystic fibrosis is no kind of fibrosis."""
        pair = " ".join(WORD.findall(folded, max(0, word[0] - LONGEST_LABEL), word[1])[-2:])
        longer = self._terminology.find(pair) if pair in self._terminology.senses else None
        if not (longer and fold(longer.name) == pair and (own := self._terminology.find(folded[slice(*word)]))):
            return False
        return longer not in self._kinds_of(own) and longer not in self._kinds_of(phrase.names)


def _may_match(form: Form, word: str, nearby: bytes, text: str) -> bool:
    """A quick test, which nearly every word that starts a form fails."""
    if form.spellings and word not in form.spellings:
        return False
    for stems in form.words[1:]:
        if not _scanner(stems).find_matches_as_indexes(nearby):
            return False
    return (
        not form.site
        or bool(_site_scanner(form.site).find_matches_as_indexes(nearby))
        or (form.is_as_asked and is_report(text))
    )


@cache
def _scanner(stems: frozenset[str]) -> BytesAhoCorasick:
    return BytesAhoCorasick(f" {one}".encode() for one in stems)


@cache
def _site_scanner(site: Concept) -> BytesAhoCorasick:
    return _scanner(
        frozenset(key.split()[-1][: SHORTEST_STEM + 1] for part in parts_of(site) for key in anatomy().keys(part))
    )


def _match(text: str, folded: str, form: Form, anchor: Span) -> Span | None:
    """Where a form's words stand around its first. With a cue among them it is the last alone, which that reaches."""
    is_lone = len(form.words) == 1 and not form.site
    sentence, clause, item = (anchor, anchor, anchor) if is_lone else surroundings(text, folded, anchor)
    spans = [anchor]
    for stems in form.words[1:]:
        near = (
            word.span()
            for word in WORD.finditer(folded, *clause)
            if stem(word[0]) in stems and word.span() not in spans
        )
        nearest = min(near, key=lambda span: words_between(folded, span, anchor), default=None)
        if not nearest or words_between(folded, nearest, anchor) > (
            FARTHEST_WORD if item[0] <= nearest[0] < item[1] else 2
        ):
            return None
        spans.append(nearest)
    last = max(spans)
    # In "low volumes with increased markings", the adjective has a noun of its own.
    if not item[0] <= min(spans)[0] <= last[0] < item[1] and qualifies_next(folded, last, sentence):
        return None
    if tells_of_spread(form) and any(_NO_SPREAD.match(folded, start) for start, _ in spans):
        return None
    is_reversed = any(folded.endswith(("non-", "non "), 0, start) for start, _ in spans)
    if is_reversed and not any("non" in stems for stems in form.words):
        return None
    if form.site:
        if (site := site_beside(text, folded, form.site, anchor, item, clause, spreads=tells_of_spread(form))) is None:
            return None
        if not (site or form.is_as_asked or names_part(text[slice(*sentence)], form.site)):
            return None
        spans += site
    whole = min(spans)[0], max(spans)[1]
    return last if cues_in(words_of(folded[slice(*whole)]), ("before", "near", "after")) else whole
