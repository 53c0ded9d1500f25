"""SNOMED CT laid under the built-in terminology, so that its abbreviations, measurements and groupings still work."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence

from msgspec import Struct
from msgspec.structs import replace

from chartsift.engine.errors import ChartsiftError
from chartsift.engine.terminology.builtin import builtin_draft, mesh_draft
from chartsift.engine.terminology.concepts import Concept, Draft, Kind, Sense, Terminology
from chartsift.engine.terminology.guards import guard_for
from chartsift.engine.terminology.spelling import fold

# By the tag that ends a fully specified name. The other hierarchies hold nothing that a criterion asks for.
_KINDS = {
    **dict.fromkeys(["disorder", "finding", "event"], Kind.CONDITION),
    **dict.fromkeys(["procedure", "regime/therapy", "physical object"], Kind.PROCEDURE),
    **dict.fromkeys(["substance", "product", "medicinal product"], Kind.DRUG),
    "observable entity": Kind.MEASUREMENT,
}
_TAGGED = re.compile(r"(.+) \(([a-zA-Z][a-zA-Z0-9 /+&-]+)\)")
_OTHER_TAGS = re.compile(
    r"body structure|morphologic abnormality|cell(?: structure)?|organism|qualifier value|specimen|attribute"
    r"|clinical drug|medicinal product form|(?:basic )?dose form|occupation|person|environment.*|geographic location"
    r"|ethnic group|racial group|religion/philosophy|social concept|life style|record artifact|assessment scale"
    r"|staging scale|tumor staging|physical force|disposition|role|unit of presentation|SNOMED RT\+CTV3|.* concept"
)
# Of the situations, a patient's own history is kept: a criterion may start from one. A relative's is not.
_HISTORY_OF = re.compile(r"(?:(?:past |personal )?(?:medical )?history of|h/o:?) (?:an? )?", re.IGNORECASE)
_SPELT_OUT = re.compile(r"[A-Z][A-Za-z0-9]{1,7} [-–—] (.+)")
_LONGEST_EVERYDAY_WORD = 4
_MOST_ROOTS = 20


class ReleaseEntry(Struct, array_like=True, gc=False):
    """An active concept of a release."""

    code: str
    terms: list[str]
    """Its preferred term first, and its fully specified name among them."""
    parents: list[str]
    cuis: list[str]


class Clinical(Struct, array_like=True, gc=False):
    """What screening needs of an entry."""

    code: str
    name: str
    kind: Kind
    terms: dict[str, str]
    """By their folded forms, the name's first."""
    parents: list[str]
    cuis: list[str]
    is_history: bool = False
    """Whether it is a "history of". Its terms are then those of what happened."""


def clinical_part(release: Sequence[ReleaseEntry]) -> list[Clinical]:
    """The findings, procedures, drugs, measurements and histories of a whole release."""
    if not release:
        raise ChartsiftError("it holds no active SNOMED CT concept")
    if not any(entry.parents for entry in release):
        raise ChartsiftError("it holds no is-a relationship")
    for part, lacking in [
        ("English term", [e for e in release if not e.terms]),
        ("parent", [e for e in release if not e.parents]),
    ]:
        if len(lacking) > max(_MOST_ROOTS, len(release) // 100):
            raise ChartsiftError(
                f"{len(lacking):,} of its {len(release):,} concepts have no {part}, so it is not whole"
            )
    if not (kept := [clinical for entry in release if (clinical := _clinical(entry))]):
        raise ChartsiftError("it holds no finding, procedure or drug with an English term")
    return kept


def _clinical(entry: ReleaseEntry) -> Clinical | None:
    if any(term.endswith(" (situation)") for term in entry.terms):
        return _history(entry)
    kind = Kind.OTHER
    terms: dict[str, str] = {}
    for written in entry.terms:
        term = " ".join(written.split())
        if tagged := _TAGGED.fullmatch(term):
            if _OTHER_TAGS.fullmatch(tagged[2]):
                return None
            if tagged[2] in _KINDS:
                kind, term = _KINDS[tagged[2]], tagged[1]
        if spelt_out := _SPELT_OUT.fullmatch(term):
            term = spelt_out[1]
        if key := fold(term):
            terms.setdefault(key, term)
    if not terms:
        return None
    name = next(iter(terms.values()))
    readable = name[0].lower() + name[1:] if re.match(r"[A-Z][a-z]+(?![\w'])", name) else name
    return Clinical(entry.code, readable, kind, terms, entry.parents, entry.cuis)


def _history(entry: ReleaseEntry) -> Clinical | None:
    """A note says "s/p colectomy" as often as "history of colectomy", and the reader of notes knows both cues."""
    names = sorted(entry.terms, key=lambda term: not term.endswith(" (situation)"))
    if not _HISTORY_OF.match(names[0]):
        return None
    events = [term[cue.end() :].removesuffix(" (situation)") for term in names if (cue := _HISTORY_OF.match(term))]
    if not (event := _clinical(ReleaseEntry(entry.code, events, entry.parents, entry.cuis))):
        return None
    return replace(event, name=f"history of {event.name}", kind=Kind.CONDITION, is_history=True)


def snomed_terminology(name: str, release: Sequence[Clinical]) -> Terminology:
    """A concept that both have is one concept, with the terms and descendants of both."""
    draft = builtin_draft()
    events = [clinical for clinical in release if not clinical.is_history]
    twins = _twins(draft, events)
    ids = {clinical.code: twins.get(clinical.code, clinical.code) for clinical in events}
    for clinical in events:
        concept_id = ids[clinical.code]
        if clinical.code in twins:
            draft.codes[clinical.code] = concept_id
        else:
            draft.concepts[concept_id] = Concept(concept_id, clinical.name, clinical.kind)
            _share_name(draft, clinical)
        for cui in clinical.cuis:
            draft.codes.setdefault(cui, concept_id)
        draft.links.update(
            (concept_id, ids[code]) for code in clinical.parents if ids.get(code, concept_id) != concept_id
        )
        _add_terms(draft, concept_id, clinical.terms)
    named = {key: ids[clinical.code] for clinical in events for key in clinical.terms}
    _add_histories(draft, {clinical.code: clinical for clinical in release if clinical.is_history}, named)
    return Terminology(name, draft)


def _add_histories(draft: Draft, histories: Mapping[str, Clinical], named: Mapping[str, str]) -> None:
    """Each lies above the concept that it is a history of, so no other concept gains descendants by it."""
    named = {**named, **{fold(concept.name): concept.id for concept in draft.concepts.values()}}
    for code, history in histories.items():
        draft.concepts[code] = Concept(code, history.name, history.kind)
        for cui in history.cuis:
            draft.codes.setdefault(cui, code)
        draft.links.update((code, parent) for parent in history.parents if parent in histories)
        if event := named.get(next(iter(history.terms))):
            draft.links.add((event, code))
        else:
            _add_terms(draft, code, {key: term for key, term in history.terms.items() if key not in draft.senses})


def _twins(draft: Draft, release: Iterable[Clinical]) -> dict[str, str]:
    """The built-in concept for each code that has one. A curated term may be narrower, so it proves nothing."""
    names = {fold(concept.name): concept.id for concept in draft.concepts.values()}
    synonyms = {
        _in_any_order(key): senses[0].concept_id
        for key, senses in mesh_draft().senses.items()
        if any(sense.concept_id == senses[0].concept_id for sense in draft.senses.get(key, senses))
    }
    synonyms |= {_in_any_order(name): concept_id for name, concept_id in names.items()}
    twins = {}
    by_synonym: defaultdict[str, list[str]] = defaultdict(list)
    for clinical in release:
        key, *others = clinical.terms
        if twin := names.get(key) or synonyms.get(_in_any_order(key)):
            twins[clinical.code] = twin
        elif twin := next((names[other] for other in others if other in names), None):
            by_synonym[twin].append(clinical.code)
    taken = set(twins.values())
    return twins | {codes[0]: twin for twin, codes in by_synonym.items() if twin not in taken and len(codes) == 1}


def _in_any_order(key: str) -> str:
    """The same for "fracture of the hip" and "hip fractures"."""
    return " ".join(sorted(word.removesuffix("s") for word in key.split() if word not in ("of", "the")))


def _share_name(draft: Draft, clinical: Clinical) -> None:
    """The built-in colectomy has the term "hemicolectomy", which SNOMED CT makes a concept: a child."""
    key, term = next(iter(clinical.terms.items()))
    if key not in draft.added_keys and (senses := draft.senses.get(key)):
        draft.links.add((clinical.code, senses[0].concept_id))
        senses.insert(0, Sense(clinical.code, term, senses[0].guard))


def _add_terms(draft: Draft, concept_id: str, terms: Mapping[str, str]) -> None:
    for place, (key, term) in enumerate(terms.items()):
        is_short = len(key) <= _LONGEST_EVERYDAY_WORD
        # A short synonym that is no abbreviation is an everyday word: "Cold", "Fit".
        if is_short and place and not term.isupper():
            continue
        sense = Sense(
            concept_id, term, guard_for(term, "as written; not in capitals") if is_short and term.isupper() else None
        )
        if key not in draft.senses:
            draft.senses[key] = [sense]
            draft.added_keys.add(key)
        elif key in draft.added_keys:
            draft.senses[key].insert(len(draft.senses[key]) if place else 0, sense)
