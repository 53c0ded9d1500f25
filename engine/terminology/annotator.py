"""Finding concepts in text, in one pass however many there are."""

import math
import re
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from functools import cache
from typing import NamedTuple, Protocol

from ahocorasick_rs import BytesAhoCorasick, Implementation

from chartsift.engine.terminology.concepts import Concept, Kind, Sense, Terminology
from chartsift.engine.terminology.guards import Guard, guard_for
from chartsift.engine.terminology.spelling import flatten, fold, variants

# What lies between two words that are not one term.
_BREAK = re.compile(
    r"""[;:!?|\t•]
      | ,(?!\s*(?i:type|stage|grade|serum|total|auto|automated|unspecified)\b)
      | (?<=\w{3})\.(?!\d)          # a full stop, but not that of "E. coli" or "St. John's wort"
      | \n\s*[\n*-]                 # a new paragraph or list item
      | \n\s*[A-Z][a-z]             # the next line of a list
    """,
    re.VERBOSE,
)
# "Non-ischemic colitis" is colitis, so the shorter term is to be found. A "non-cigarette smoker" need not smoke.
_OF_ANOTHER_KIND = re.compile(r"(?i)(?<=\bnon[- ])(?!.*(?:smok|drink|us(?:er?|ing)s?\b))")
# The table of a DFA is the fastest to scan with, but it takes about 2 KB and 20 µs for each pattern.
_MOST_FOR_A_DFA = 12_000
_SPACE = ord(" ")


class Hit(NamedTuple):
    concept: Concept
    start: int
    end: int


class Annotator(Protocol):
    def annotate(self, text: str) -> list[Hit]:
        """The sought concepts in a text, in order and not overlapping. Offsets count code points."""
        ...


MakeAnnotator = Callable[[Terminology, Collection[Concept], Mapping[str, Concept], Collection[str]], Annotator]
"""Called with the arguments of `DictionaryAnnotator`."""


class Meaning(NamedTuple):
    concept: Concept | None
    """None for what is not sought, but hides a shorter term that is."""
    guard: Guard | None


class DictionaryAnnotator:
    """Finds the terms of `concepts`, and `extra_terms`, but not `without_terms` or anything inside them."""

    def __init__(
        self,
        terminology: Terminology,
        concepts: Iterable[Concept],
        extra_terms: Mapping[str, Concept] = {},
        without_terms: Iterable[str] = (),
    ) -> None:
        meanings = _meanings(terminology, concepts, extra_terms, without_terms)
        self._meanings = list(meanings.values())
        self._is_phrase = [" " in form for form in meanings]
        kind = Implementation.DFA if len(meanings) <= _MOST_FOR_A_DFA else Implementation.ContiguousNFA
        self._scanner = BytesAhoCorasick(map(_padded, meanings), implementation=kind)

    def annotate(self, text: str) -> list[Hit]:
        import numpy

        # Each run of spaces and punctuation becomes one space, so a pattern padded with spaces matches whole words.
        flat = numpy.frombuffer(flatten(f"  {text} "), numpy.uint8)
        is_word = flat != _SPACE
        is_kept = is_word[1:] | is_word[:-1]
        is_kept[0] = True
        kept = is_kept.nonzero()[0]
        matches = self._scanner.find_matches_as_indexes(flat[1:].take(kept).tobytes(), overlapping=True)
        if not matches:
            return []
        matches.sort(key=lambda match: (match[1], -match[2]))
        hits: list[Hit] = []
        taken = 0
        place = kept.item
        for pattern, first, last in matches:
            if last <= taken:
                continue
            start, end = place(first + 1) - 1, place(last - 2)
            is_phrase = self._is_phrase[pattern]
            if is_phrase and _BREAK.search(text, start, end):
                continue
            for concept, guard in self._meanings[pattern]:
                if guard is None or guard.allows(text, start, end):
                    if concept is None:
                        taken = last
                    elif is_phrase and concept.kind is Kind.CONDITION and _OF_ANOTHER_KIND.match(text, start, end):
                        break
                    elif not hits or hits[-1].end <= start:
                        hits.append(Hit(concept, start, end))
                        taken = last
                    break
        return hits


def _meanings(
    terminology: Terminology, concepts: Iterable[Concept], extra: Mapping[str, Concept], without: Iterable[str]
) -> dict[str, list[Meaning]]:
    """Each form to scan for, with its meanings in the order in which to try them."""
    sought = {concept.id: concept for concept in concepts}
    keys = sorted({key for concept in sought.values() for key in terminology.keys(concept)})
    forms = {key: variants(key) for key in keys}
    wanted = {form for key in [*keys, *map(fold, extra)] for form in forms.get(key) or variants(key)}
    others = (key for key in terminology.hiding_keys if key not in forms)
    forms |= {key: variants(key) for key in _holding(wanted, others)}

    breadth = cache(lambda concept: len(terminology.with_descendants(concept)))

    def precedence(meaning: Meaning) -> tuple[bool, float]:
        """First what its context can confirm; then the narrowest that is sought, which counts for the broader too."""
        return not (meaning.guard and meaning.guard.clauses), breadth(meaning.concept) if meaning.concept else math.inf

    def is_hint(sense: Sense) -> bool:
        concept = terminology.with_id(sense.concept_id) if sense.guard and sense.guard.in_notes_only else None
        return bool(concept and concept.kind is Kind.OTHER)

    meanings: defaultdict[str, list[Meaning]] = defaultdict(list)
    for key, spellings in forms.items():
        # A hint, such as "surgical clips" for an operation, hides nothing unless it is sought.
        known = (sense for sense in terminology.senses[key] if sense.concept_id in sought or not is_hint(sense))
        senses = [Meaning(sought.get(sense.concept_id), sense.guard) for sense in known]
        for form in spellings:
            # A form that is a term in its own right is no variant of another.
            if form == key or form not in forms or all(map(is_hint, terminology.senses[form])):
                meanings[form] += senses
    for senses in meanings.values():
        if len(senses) > 1:
            senses.sort(key=precedence)
    for term, concept in extra.items():
        for form in variants(fold(term)):
            meanings[form].insert(0, Meaning(concept, guard_for(term) if term.isupper() else None))
    for term in without:
        for form in variants(fold(term)):
            meanings[form] = [Meaning(None, None)]
    meanings.pop("", None)
    return meanings


def _holding(forms: Collection[str], keys: Iterable[str]) -> Iterator[str]:
    """The keys that have one of the forms among their words."""
    lines = " \n ".join(["", *keys, ""]).encode()
    for _, start, end in BytesAhoCorasick(map(_padded, forms)).find_matches_as_indexes(lines):
        yield lines[lines.rfind(b"\n", 0, start) + 2 : lines.find(b"\n", end) - 1].decode()


def _padded(form: str) -> bytes:
    return f" {form} ".encode()
