"""The curated files, which add to MeSH and correct it. docs/terminology.md describes their format."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence, Set

from msgspec import Struct

from chartsift.engine.errors import ChartsiftError
from chartsift.engine.terminology.concepts import Concept, Draft, Kind, Sense
from chartsift.engine.terminology.guards import guard_for
from chartsift.engine.terminology.spelling import fold, plurals, variants
from chartsift.engine.text.wordlists import choices

_LIST = re.compile(r"\$[a-z_]+")


class Entry(Struct, gc=False):
    place: str
    kind: Kind
    name: str
    same_as: str
    above: "Entry | None"
    parents: list[str]
    terms: list[str]
    lab: str
    cuts: bool
    id: str = ""


def read_entries(file_name: str, text: str) -> Iterator[Entry]:
    kind = Kind.OTHER
    lists: dict[str, str] = {}
    outline: list[tuple[int, Entry]] = []
    for number, line in enumerate(text.splitlines(), 1):
        place, content = f"{file_name}, line {number}", line.strip()
        if not content or content.startswith("#"):
            continue
        try:
            if content.startswith("["):
                kind = Kind(content.strip("[]"))
                continue
            if content.startswith("$"):
                name, words = content.split(" = ")
                lists[name] = words
                continue
            content = _LIST.sub(lambda name: lists[name[0]], content) if "$" in content else content
        except (ValueError, KeyError) as error:
            raise ChartsiftError(f"{place}: not a known kind or word list: {error}") from error
        depth = len(line) - len(line.lstrip())
        while outline and outline[-1][0] >= depth:
            outline.pop()
        entries = list(_entries_on(content, place, kind, outline[-1][1] if outline else None))
        outline.append((depth, entries[-1]))
        yield from entries


def _entries_on(line: str, place: str, kind: Kind, above: Entry | None) -> Iterator[Entry]:
    line, _, lab = line.partition(" | ")
    head, _, terms = line.partition(":")
    names, _, parents = head.partition(" < ")
    for written in _items(names):
        name, _, same_as = written.removeprefix("-").partition(" = ")
        yield Entry(place, kind, name, same_as, above, _items(parents), _items(terms), lab, cuts=written[0] == "-")


def _items(written: str) -> list[str]:
    return [item.strip() for item in written.split(", ") if item.strip()]


def curate(draft: Draft, entries: Iterable[Entry]) -> None:
    """Apply the entries. All concepts are named before any term or link is read, so their order does not matter."""
    entries = sorted(entries, key=lambda entry: (not entry.same_as, not (entry.terms or entry.lab)))
    named: dict[str, str] = {}
    given: set[str] = set()
    for entry in entries:
        if not entry.cuts:
            entry.id = _identify(draft, entry, named)
    for entry in entries:
        try:
            for written in entry.terms:
                _add_terms(draft, entry.id, written, named, given)
        except ValueError as error:
            raise ChartsiftError(f"{entry.place}: {error}") from error
        if entry.lab:
            draft.labs[entry.id] = entry.lab
    _link(draft, entries, named)
    _drop_terms(draft, entries, given | named.keys())


def _link(draft: Draft, entries: Sequence[Entry], named: Mapping[str, str]) -> None:
    for entry in entries:
        parents = [_existing(draft, entry, name, named) for name in entry.parents]
        parents += [entry.above.id] if entry.above else []
        if entry.cuts:
            draft.cuts.update((_existing(draft, entry, entry.name, named), parent) for parent in parents)
        else:
            draft.links.update((entry.id, parent) for parent in parents if parent != entry.id)
    _link_by_ending(draft, {term[1:]: entry.id for entry in entries for term in entry.terms if term[0] == "*"})


def _identify(draft: Draft, entry: Entry, named: dict[str, str]) -> str:
    key = fold(entry.name)
    if key in named and not entry.same_as:
        return named[key]
    if entry.same_as:
        known = None if entry.same_as == "new" else _existing(draft, entry, entry.same_as, named)
    else:
        known = _meaning(draft, key)
    concept_id = named[key] = known or key.replace(" ", "-")
    if known and not entry.same_as and fold(draft.concepts[known].name) not in (key, f"{key}s"):
        return known
    kind = draft.concepts[known].kind if known and not (entry.terms or entry.lab) else entry.kind
    draft.concepts[concept_id] = Concept(concept_id, entry.name, kind)
    draft.senses[key] = [Sense(concept_id, entry.name, guard_for(entry.name))]
    return concept_id


def _meaning(draft: Draft, key: str) -> str | None:
    """MeSH names many things in the plural."""
    senses = draft.senses.get(key) or draft.senses.get(f"{key}s")
    return senses[0].concept_id if senses else None


def _existing(draft: Draft, entry: Entry, name: str, named: Mapping[str, str]) -> str:
    if known := name if name in draft.concepts else named.get(fold(name)) or _meaning(draft, fold(name)):
        return known
    raise ChartsiftError(f"{entry.place}: there is no concept {name!r}")


def _add_terms(draft: Draft, concept_id: str, written: str, named: Mapping[str, str], given: set[str]) -> None:
    if written.startswith(("-", "*")):
        return
    pattern, _, context = written.removesuffix(")").partition(" (")
    for term in choices(pattern):
        key = fold(term)
        sense = Sense(concept_id, term, guard_for(term, context))
        owner = named.get(key) or ((known := _meaning(draft, key)) and _if_named(draft, known, key))
        if owner and owner != concept_id and not context:
            # Taking the concept of that name as a child loses no mention of either.
            draft.links.add((owner, concept_id))
        elif key in given:
            draft.senses[key].append(sense)
        else:
            given.add(key)
            draft.senses[key] = [sense]
            if owner and owner != concept_id:
                draft.senses[key].append(Sense(owner, term, guard_for(term)))


def _if_named(draft: Draft, concept_id: str, key: str) -> str | None:
    return concept_id if key in variants(fold(draft.concepts[concept_id].name)) else None


def _link_by_ending(draft: Draft, parents: Mapping[str, str]) -> None:
    """The terms "* pain" and "*mab" make a child of every concept of the same kind whose name ends so."""
    endings = tuple(parents)
    for concept in draft.concepts.values():
        name = concept.name if concept.name.endswith(endings) else concept.name.removesuffix("s")
        if name.endswith(endings) and " and " not in name:
            above = {parent for ending, parent in parents.items() if name.endswith(ending)} - {concept.id}
            draft.links.update((concept.id, parent) for parent in above if draft.concepts[parent].kind == concept.kind)


def _drop_terms(draft: Draft, entries: Iterable[Entry], curated: Set[str]) -> None:
    # MeSH's plural of a curated term would escape its guard, or keep its old meaning.
    for plural in {plural for key in curated if key in draft.senses for plural in plurals(key)} - curated:
        draft.senses.pop(plural, None)
    for entry in entries:
        for key in (form for term in entry.terms if term[0] == "-" for form in (fold(term), *plurals(fold(term)))):
            if kept := [sense for sense in draft.senses.pop(key, ()) if sense.concept_id != entry.id]:
                draft.senses[key] = kept
