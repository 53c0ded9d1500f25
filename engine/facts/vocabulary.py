"""The open vocabulary: terms as the terminology has them, phrases by their words, and a note's own abbreviations."""

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Collection, Container, Iterator, Mapping
from copy import copy
from functools import cache, lru_cache
from itertools import product

from ahocorasick_rs import BytesAhoCorasick, Implementation

from chartsift.engine.facts.abbreviations import as_defined
from chartsift.engine.facts.phrases import Form, OpenTerm, tells_of_spread, word_list
from chartsift.engine.terminology.annotator import Hit, MakeAnnotator
from chartsift.engine.terminology.concepts import Concept, Terminology
from chartsift.engine.terminology.sites import anatomy, site_annotator
from chartsift.engine.terminology.spelling import flatten
from chartsift.engine.text.cues import cues_in, words_of
from chartsift.engine.text.outline import is_report
from chartsift.engine.text.sections import section_at
from chartsift.engine.text.sentences import sentence_around
from chartsift.engine.text.spacing import fold
from chartsift.engine.text.stems import SHORTEST_STEM, stem

Span = tuple[int, int]

FARTHEST_WORD, FARTHEST_SITE = 5, 9
"""In words."""
NEARBY, LONGEST_LABEL = 70, 25
_WORD = re.compile(r"[a-z0-9]+")
_CLAUSE_END = re.compile(r";|\b(?:but|however|although|whereas|while|otherwise)\b")
_NEAR = "overlying|projecting|projects|extending|adjacent|abutting|near|suggest\\w*|consistent|compatible|causing"
_ITEM_END = re.compile(rf"{_CLAUSE_END.pattern}|[,:]|\b(?:and|or|nor|with|without|no|{_NEAR})\b")
_ADJECTIVE = re.compile(r"[a-z]*(?:ed|ous|al|ic|ar|ive|ent|ow|at|ig|ick|ide|tty)|large|dense|small")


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
        self._by_stem: defaultdict[str, list[tuple[OpenTerm, Form]]] = defaultdict(list)
        for phrase in sorted((each for each in concepts if isinstance(each, OpenTerm)), key=lambda each: each.id):
            for form in phrase.forms:
                for one in form.words[0]:
                    self._by_stem[one].append((phrase, form))
        alone = (one for one, forms in self._by_stem.items() if any(len(form.words) == 1 for _, form in forms))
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
        return sorted([*hits, *worded], key=lambda hit: hit.start) if worded else hits

    def _worded(self, text: str, hits: list[Hit]) -> Iterator[Hit]:
        flat, starts = flatten(f" {text} "), [hit.start for hit in hits]
        for index, start, _ in self._scanner.find_matches_as_indexes(flat, overlapping=True):
            (prefix, one), end = self._starts[index], flat.find(b" ", start + 1) - 1
            if stem(flat[start + 1 + len(prefix) : end + 1].decode()) != one:
                continue
            nearby, found = flat[max(0, start - NEARBY) : end + NEARBY], set()
            for phrase, form in self._by_stem[one]:
                if phrase not in self._sought or phrase in found or not _may_match(form, nearby, text):
                    continue
                known = hits[bisect_right(starts, start) - 1] if hits and starts[0] <= start else None
                is_known = known and start < known.end and known.concept in self._kinds_of(phrase.names)
                if not is_known and (span := _match(text, fold(text), form, (start, end))):
                    found.add(phrase)
                    yield Hit(phrase, *span)


def _may_match(form: Form, nearby: bytes, text: str) -> bool:
    """A quick test, which nearly every word that starts a form fails."""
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
        frozenset(key.split()[-1][: SHORTEST_STEM + 1] for part in _parts(site) for key in anatomy().keys(part))
    )


def _match(text: str, folded: str, form: Form, anchor: Span) -> Span | None:
    """Where a form's words stand around its first. With a cue among them it is the last alone, which that reaches."""
    is_lone = len(form.words) == 1 and not form.site
    sentence, clause, item = (anchor, anchor, anchor) if is_lone else _surroundings(text, folded, anchor)
    spans = [anchor]
    for stems in form.words[1:]:
        near = (
            word.span()
            for word in _WORD.finditer(folded, *clause)
            if stem(word[0]) in stems and word.span() not in spans
        )
        nearest = min(near, key=lambda span: _apart(folded, span, anchor), default=None)
        if not nearest or _apart(folded, nearest, anchor) > (FARTHEST_WORD if item[0] <= nearest[0] < item[1] else 2):
            return None
        spans.append(nearest)
    is_reversed = any(folded.endswith(("non-", "non "), 0, start) for start, _ in spans)
    if is_reversed and not any("non" in stems for stems in form.words):
        return None
    last = max(spans)
    if form.site:
        if (site := _site(text, folded, form, anchor, item, clause)) is None:
            return None
        if not (site or form.is_as_asked or not _sites_in(text[slice(*sentence)]).isdisjoint(_parts(form.site))):
            return None
        spans += site
    whole = min(spans)[0], max(spans)[1]
    return last if cues_in(words_of(folded[slice(*whole)]), ("before", "near", "after")) else whole


def _site(text: str, folded: str, form: Form, anchor: Span, item: Span, clause: Span) -> list[Span] | None:
    """Where the site is named beside a finding; nothing if it is only understood; or None if the site is another."""
    assert form.site
    site, wanted = form.site, _parts(form.site)
    sites = [Hit(hit.concept, hit.start + clause[0], hit.end + clause[0]) for hit in _site_hits(text[slice(*clause)])]
    sites = [hit for hit in sites if not hit.start <= anchor[0] < hit.end or hit.concept in wanted]
    # "In the left hemithorax" does not say that it is not in the lung.
    own = [
        hit
        for hit in sites
        if item[0] <= hit.start < item[1] and (hit.concept in wanted or site not in _parts(hit.concept))
    ]
    if own:
        fitting = (hit[1:] for hit in own if hit.concept in wanted and _apart(folded, hit[1:], anchor) <= FARTHEST_SITE)
        return [span] if (span := min(fitting, key=lambda span: _apart(folded, span, anchor), default=None)) else None
    if tells_of_spread(form):
        # "Seminal vesicles: involved", but not another field that follows it.
        label = _sites_in(text[max(0, item[0] - LONGEST_LABEL) : item[0]].rstrip(" :").rpartition(":")[2])
        is_answer = text[item[0] - 1 : item[0]] == ":" and ":" not in text[anchor[1] : anchor[1] + 2]
        return [] if is_answer and not label.isdisjoint(wanted) else None
    if labelled := _sites_in(section_at(text, anchor[0]).heading):
        return [] if not labelled.isdisjoint(wanted) else None
    if not is_report(text):
        return None
    if _ADJECTIVE.fullmatch(folded, *anchor) and not folded.startswith(" change", anchor[1]):
        # "The heart is stable and mildly enlarged", but not "the heart is normal, with enlarged vessels".
        is_said_of_subject = not _WORD.search(folded, anchor[1], item[1])
        return (
            [] if is_said_of_subject and sites and sites[0].concept in wanted and sites[0].start < anchor[0] else None
        )
    # A report on a chest need not say where each nodule is.
    region = wanted.union(*map(_parts, anatomy().parents(site)))
    return [] if not _sites_in(text).isdisjoint(region) else None


@lru_cache(maxsize=1)
def _surroundings(text: str, folded: str, anchor: Span) -> tuple[Span, Span, Span]:
    """Its sentence, its clause and its item of a list."""
    sentence = sentence_around(text, *anchor)
    return sentence, _around(folded, _CLAUSE_END, sentence, anchor), _around(folded, _ITEM_END, sentence, anchor)


def _around(folded: str, parting: re.Pattern[str], sentence: Span, anchor: Span) -> Span:
    start = max((mark.end() for mark in parting.finditer(folded, sentence[0], anchor[0])), default=sentence[0])
    end = parting.search(folded, anchor[1], sentence[1])
    return start, end.start() if end else sentence[1]


def _apart(folded: str, one: Span, other: Span) -> int:
    """How many words lie between two spans."""
    return len(_WORD.findall(folded, min(one[1], other[1]), max(one[0], other[0])))


@lru_cache(maxsize=16)
def _site_hits(text: str) -> list[Hit]:
    return site_annotator().annotate(text)


def _sites_in(text: str) -> set[Concept]:
    return {hit.concept for hit in _site_hits(text)}


@cache
def _parts(site: Concept) -> set[Concept]:
    return anatomy().with_descendants(site)
