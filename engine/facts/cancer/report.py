"""One note, as the readers of a cancer's attributes see it."""

import re
from bisect import bisect_right
from collections.abc import Callable, Iterable, Iterator
from functools import cache, cached_property, lru_cache
from typing import Any, TypeVar

from chartsift.engine.facts.cancer.attributes import MARGIN, NODE_STATUS, NODES_EXAMINED, POSITIVE_NODES
from chartsift.engine.facts.fact import Amount, Fact
from chartsift.engine.facts.knowledge import Knowledge
from chartsift.engine.facts.measurements import measured_facts
from chartsift.engine.facts.mentions import mentioned_facts
from chartsift.engine.records import Assertion, Note
from chartsift.engine.terminology.annotator import DictionaryAnnotator, Hit
from chartsift.engine.terminology.concepts import Concept
from chartsift.engine.text.assertion import Context
from chartsift.engine.text.outline import outline
from chartsift.engine.text.spacing import fold
from chartsift.engine.text.wordlists import data_file, phrases

GAP = r"[\s.,:;()=_–—-]"
"""Between the words of a field and its answer. Scanned reports end each line with a full stop."""
LONGEST_SPECIMEN = 600
FARTHEST_FROM_WORD = 240
_SPECIMEN_LINE = re.compile(r", [a-z -]{0,30}(?:biopsy|excision|ectomy) ?:")
_SPECIMEN = re.compile(
    r"(?:^|(?<=\n)|(?<=[.:] ))[ \t]*(?:(?i:part|specimen) #?(?:[A-Z]|\d\d?)\b[.:)]?|\(?"
    r"(?:[A-Z]|\d\d?|[IVX]{2,4})(?:\.?\)|[.:]))\s+(?=\(?[A-Z\"])"
)
_BILLING_TAG = re.compile(r"(?<=[(/\[-])HCC(?:[)\]-]| ?\d+[)\],])|HCC (?:cod|categor|score|risk adj|recapture|gap)")
_OF_THE_FINDING_BESIDE_IT = (Assertion.NEGATED, Assertion.STOPPED, Assertion.ALLERGY)
_NEED_A_MICROSCOPE = (MARGIN, NODE_STATUS, POSITIVE_NODES, NODES_EXAMINED)

T = TypeVar("T")
Span = tuple[int, int]
Weighed = tuple[tuple[Any, ...], Fact]
"""A Fact, after what makes it outrank others of its attribute in the same note."""
DERIVED = (False, False, "")
"""The weight of a category that is worked out. Any that is written outranks it."""


def either(listed: str) -> str:
    """A pattern for any of a list's words."""
    words = sorted(phrases(listed), key=len, reverse=True)
    return r"\b(?:" + "|".join(re.escape(w).replace(r"\*", r"\w*").replace(r"\ ", r"\.?\s+") for w in words) + r")\b"


@cache
def words(name: str) -> re.Pattern[str]:
    return re.compile(either(data_file("words", __package__)[name]))


def exactly(number: float, unit: str = "") -> Amount:
    return Amount(number, number, f"{number:g} {unit}".rstrip())


def settled(weighed: Iterable[Weighed]) -> list[Fact]:
    """Of each attribute, one Fact stands for the note, and supersedes the rest."""
    facts, best = [], {}
    for _, fact in sorted(weighed, key=lambda pair: (pair[1].is_affirmed, pair[0])):
        facts.append(fact)
        best[fact.concept] = fact
    for fact in facts:
        fact.superseded = fact is not best[fact.concept]
    # Copies of a sentence are folded into the last of them, which must not be one that is superseded.
    standing = {(fact.concept, fact.value, fact.likeness) for fact in best.values()}
    return [fact for fact in facts if not (fact.superseded and (fact.concept, fact.value, fact.likeness) in standing)]


@lru_cache(maxsize=8)
def _annotator(knowledge: Knowledge, concepts: frozenset[Concept]) -> DictionaryAnnotator:
    return DictionaryAnnotator(knowledge.terminology, concepts)


def is_billing_tag(text: str, hit: Hit) -> bool:
    """Epic marks each diagnosis of a hierarchical condition category with "(HCC)" or "(CMS/HCC)"."""
    return text[hit.start : hit.end] == "HCC" and bool(_BILLING_TAG.match(text, hit.start))


class Report:
    def __init__(self, note: Note, order: int, knowledge: Knowledge) -> None:
        self.note, self.order, self.knowledge = note, order, knowledge
        self._read: dict[object, Any] = {}

    @cached_property
    def text(self) -> str:
        return fold(self.note.text)

    def read(self, reader: Callable[["Report"], Iterable[T]]) -> list[T]:
        """Once, however many other readers build on it."""
        if reader not in self._read:
            self._read[reader] = list(reader(self))
        found: list[T] = self._read[reader]
        return found

    @cached_property
    def is_pathology(self) -> bool:
        if any(part.kind in ("visit", "imaging") for part in outline(self.note.text)):
            return False
        signs = {word[:5] for word in words("of_a_report").findall(self.text)}
        signs |= {"organ", "procedure"} if _SPECIMEN_LINE.search(self.text, 0, 200) else set()
        return len(signs) > 1 + 3 * len(set(words("of_a_visit").findall(self.text)))

    @cached_property
    def cancers(self) -> list[Fact]:
        """Each cancer and metastasis that a term names."""
        return self.named(self.knowledge.cancers)

    def named(self, concepts: frozenset[Concept]) -> list[Fact]:
        text = self.note.text
        hits = (hit for hit in _annotator(self.knowledge, concepts).annotate(text) if not is_billing_tag(text, hit))
        return list(mentioned_facts(self.note, self.order, hits, self.knowledge))

    def measured(self, concept: Concept) -> list[Fact]:
        hits = _annotator(self.knowledge, frozenset({concept})).annotate(self.note.text)
        return list(measured_facts(self.note, self.order, hits, self.knowledge))

    @cached_property
    def _specimens(self) -> list[int]:
        return [label.end() for label in _SPECIMEN.finditer(self.note.text)]

    def specimen_at(self, position: int) -> int | None:
        """Where the specimen that a position lies in begins: after "B." or "Part 2:"."""
        place = bisect_right(self._specimens, position)
        start = self._specimens[place - 1] if place else None
        return start if start is not None and position - start < LONGEST_SPECIMEN else None

    def matches(self, pattern: re.Pattern[str], *needed: str | re.Pattern[str]) -> Iterator[re.Match[str]]:
        """Of a pattern that counts only near one of these words, which are far quicker to look for."""
        start = end = 0
        for place in sorted(place for each in needed for place in self._places(each)):
            if place - FARTHEST_FROM_WORD > end:
                yield from pattern.finditer(self.text, start, end)
                start = place - FARTHEST_FROM_WORD
            end = place + FARTHEST_FROM_WORD
        yield from pattern.finditer(self.text, start, end) if end else ()

    def _places(self, needed: str | re.Pattern[str]) -> list[int]:
        """A word is in lower case. A pattern is for the note as it is written."""
        if not isinstance(needed, str):
            return [match.start() for match in needed.finditer(self.note.text)]
        return [match.start() for match in re.finditer(re.escape(needed), self.text)] if needed in self.text else []

    def before(self, position: int, reach: int) -> str:
        return self.text[max(0, position - reach) : position]

    def is_near(self, name: str, span: Span, reach: int) -> bool:
        return bool(words(name).search(self.text, max(0, span[0] - reach), span[1] + reach))

    def mention(self, concept: Concept, span: Span) -> Fact:
        return next(mentioned_facts(self.note, self.order, [Hit(concept, *span)], self.knowledge))

    def fact(self, concept: Concept, span: Span, result: str = "", amount: Amount | None = None) -> Fact:
        """A value is not denied by a "no" near it: "no vascular invasion, pT2"."""
        fact = self.mention(concept, span)
        fact.result, fact.amount = result, amount
        is_denied = fact.context.denied_of or fact.before.lower().endswith("not ")
        if fact.context.assertion in _OF_THE_FINDING_BESIDE_IT and not is_denied:
            fact.context = Context()
        if fact.section.part.kind == "gross" and concept not in _NEED_A_MICROSCOPE:
            fact.context = Context()
        # Neither "3/12 nodes" nor "pT3 (AJCC 2017)" gives a date.
        if fact.dated and (span[0] <= fact.dated.start < span[1] or (self.is_pathology and not fact.context.past)):
            fact.dated = None
        return fact
