"""A terminology: concepts with their terms and codes, joined by is-a links."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from difflib import get_close_matches
from enum import StrEnum

from msgspec import Struct

from chartsift.engine.terminology.codes import concept_id_for
from chartsift.engine.terminology.guards import Guard
from chartsift.engine.terminology.labs import Lab, parse_lab
from chartsift.engine.terminology.spelling import fold, readings

_SUGGESTIONS = 5


class Kind(StrEnum):
    CONDITION = "condition"
    PROCEDURE = "procedure"
    DRUG = "drug"
    MEASUREMENT = "measurement"
    BIOMARKER = "biomarker"
    SITE = "site"
    OTHER = "other"


class Concept(Struct, frozen=True, cache_hash=True, gc=False):
    id: str
    name: str
    kind: Kind


class Field(Concept, frozen=True, cache_hash=True, gc=False):
    """A measurement that the terminology lacks, made up for one question."""

    lab: Lab


class Sense(Struct, frozen=True, gc=False):
    """One meaning of a term."""

    concept_id: str
    term: str
    guard: Guard | None = None

    def is_meant_by(self, typed: str) -> bool:
        return not self.guard or self.guard.allows_alone(typed)


class Draft:
    """A terminology while it is put together. Concepts are named by id, and terms by their folded form."""

    def __init__(self) -> None:
        self.concepts: dict[str, Concept] = {}
        self.senses: dict[str, list[Sense]] = {}
        self.links: set[tuple[str, str]] = set()
        """Pairs of a child and its parent."""
        self.cuts: set[tuple[str, str]] = set()
        """Links that are wrong for screening, whoever makes them."""
        self.added_keys: set[str] = set()
        """The terms that came from a release of SNOMED CT."""
        self.codes: dict[str, str] = {}
        """The concept for each code that is not an id."""
        self.labs: dict[str, str] = {}


class Terminology:
    def __init__(self, name: str, draft: Draft) -> None:
        self.name = name
        self._concepts, self._codes, self._labs = draft.concepts, draft.codes, draft.labs
        self._parsed_labs: dict[str, Lab] = {}
        self.senses: Mapping[str, Sequence[Sense]] = draft.senses
        """The meanings of each folded term."""
        self.hiding_keys = [key for key in draft.senses if key not in draft.added_keys]
        """The terms that hide shorter ones. SNOMED CT's do not: its "aspirin therapy" is no kind of aspirin."""
        self._keys: defaultdict[str, list[str]] = defaultdict(list)
        self._children: defaultdict[str, list[str]] = defaultdict(list)
        self._parents: defaultdict[str, list[str]] = defaultdict(list)
        for key, senses in draft.senses.items():
            for sense in senses:
                self._keys[sense.concept_id].append(key)
        for child, parent in draft.links - draft.cuts:
            self._children[parent].append(child)
            self._parents[child].append(parent)

    @property
    def concepts(self) -> Collection[Concept]:
        return self._concepts.values()

    def find(self, name_or_code: str, kind: Kind | None = None) -> Concept | None:
        """The concept with this term, however it is spelt, or with this MeSH id, SNOMED CT code or CUI.

        A `kind` does the work of a context: in a table of results, "Calcium" and "EGFR" are measurements.
        """
        written = name_or_code.strip()
        if concept := self.with_id(written.upper()):
            return concept
        for key in readings(written):
            if senses := [sense for sense in self.senses.get(key, ()) if self._fits(sense, written, kind)]:
                best = min(senses, key=lambda sense: self._misfit(sense, written)) if senses[1:] else senses[0]
                return self._concepts[best.concept_id]
        return None

    def with_id(self, code: str) -> Concept | None:
        """The concept with this MeSH id, or this code or CUI of the loaded release of SNOMED CT."""
        return self._concepts.get(self._codes.get(code, code))

    def with_code(self, code: str) -> Concept | None:
        """The same, or the concept that an ICD-10-CM code, or a SNOMED CT code that Mondo lists, is a kind of."""
        return (self.with_id(code) or self._concepts.get(concept_id_for(code))) if code else None

    def suggest(self, text: str) -> list[str]:
        """The names of the concepts that are spelt most like `text`, or whose terms hold all its words."""
        if not (key := fold(text)):
            return []
        alike = [other for other in self.senses if other[0] == key[0] and abs(len(other) - len(key)) <= 3]
        longer: Iterable[str] = self.senses
        for word in key.split():
            longer = [other for other in longer if word in other and f" {word}" in f" {other}"]
        keys = [*get_close_matches(key, alike, 3, 0.8), *sorted(longer, key=len)]
        senses = (self.senses[other][0] for other in keys)
        names = (self._concepts[s.concept_id].name for s in senses if not (s.guard and s.guard.in_notes_only))
        return list(dict.fromkeys(names))[:_SUGGESTIONS]

    def children(self, concept: Concept) -> list[Concept]:
        return self._by_name(self._children.get(concept.id, ()))

    def parents(self, concept: Concept) -> list[Concept]:
        return self._by_name(self._parents.get(concept.id, ()))

    def with_descendants(self, concept: Concept) -> set[Concept]:
        found, waiting = {concept.id}, [concept.id]
        while waiting:
            new = set(self._children.get(waiting.pop(), ())) - found
            found |= new
            waiting += new
        return {concept, *(self._concepts[below] for below in found - {concept.id})}

    def keys(self, concept: Concept) -> Sequence[str]:
        """The folded terms of a concept."""
        return self._keys.get(concept.id, ())

    def terms(self, concept: Concept) -> list[str]:
        senses = (sense for key in self.keys(concept) for sense in self.senses[key] if sense.is_meant_by(sense.term))
        return list(dict.fromkeys(sense.term for sense in senses if sense.concept_id == concept.id))

    def codes(self, concept: Concept) -> list[str]:
        """Its MeSH id, SNOMED CT codes and CUIs."""
        own = [concept.id] if concept.id[0].isupper() or concept.id.isdigit() else []
        return own + [code for code, owner in self._codes.items() if owner == concept.id]

    def lab(self, concept: Concept) -> Lab | None:
        if isinstance(concept, Field):
            return concept.lab
        if concept.id in self._labs and concept.id not in self._parsed_labs:
            self._parsed_labs[concept.id] = parse_lab(self._labs[concept.id])
        return self._parsed_labs.get(concept.id)

    def _by_name(self, ids: Iterable[str]) -> list[Concept]:
        return sorted((self._concepts[one] for one in ids), key=lambda concept: concept.name.lower())

    def _fits(self, sense: Sense, written: str, kind: Kind | None) -> bool:
        return self._concepts[sense.concept_id].kind is kind if kind else sense.is_meant_by(written)

    def _misfit(self, sense: Sense, written: str) -> tuple[bool, bool, bool, int]:
        """How unlikely a meaning is for a term with no text around it."""
        concept = self._concepts[sense.concept_id]
        needs_context = bool(sense.guard and sense.guard.needs_context)
        is_name = fold(concept.name) == fold(written)
        return sense.term != written, not is_name, needs_context, len(self.with_descendants(concept))
