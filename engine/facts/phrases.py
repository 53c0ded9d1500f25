"""A phrase as its words: any of their inflections and synonyms, in any order, with its site apart."""

import re
from collections.abc import Iterator
from functools import cache, lru_cache
from itertools import islice
from typing import NamedTuple

from chartsift.engine.terminology.concepts import Concept, Kind, Terminology
from chartsift.engine.terminology.sites import site_annotator
from chartsift.engine.terminology.spelling import fold, variants
from chartsift.engine.text.stems import stem
from chartsift.engine.text.wordlists import data_file, phrases

MOST_FORMS, MOST_WORDS, MOST_KINDS = 24, 2, 8
_NAMES_A_CLASS = re.compile(r"(?:disease|disorder|abnormalit(?:y|ie))s?$")


class Form(NamedTuple):
    words: tuple[frozenset[str], ...]
    """For each word, the stems that may stand for it."""
    site: Concept | None
    is_as_asked: bool = False
    """Whether these are the question's own words, for which a report need not name the site."""
    spellings: frozenset[str] = frozenset()
    """If any, the only ways to write its one word."""


class OpenTerm(Concept, frozen=True):
    """It is watched like a concept, and its Facts are of the concept that it `names`."""

    names: Concept
    forms: tuple[Form, ...]


def phrase_for(text: str, terminology: Terminology) -> OpenTerm:
    """Words that the terminology may lack. In "rib fracture" or "lung opacity", it may still know the finding."""
    words, site = _apart(text)
    invasion = terminology.find(f"{site.name} invasion") if site and len(words) == 1 and is_spread(text) else None
    concept = terminology.find(text) or invasion or Concept(f"words:{fold(text)}", text, Kind.CONDITION)
    forms = [_form(words, site)._replace(is_as_asked=True) if words else _form(fold(text).split(), None)]
    if site and words and (finding := _finding_in(words, terminology)):
        kinds = terminology.children(finding)
        forms += [
            form._replace(site=site)
            for each in (finding, *(kinds if len(kinds) <= MOST_KINDS else ()))
            for form in _forms_of(each, terminology, is_sited=True)
            if form.site in (None, site)
        ]
    return OpenTerm(
        f"phrase:{fold(text)}",
        concept.name,
        concept.kind,
        concept,
        tuple(form for form in dict.fromkeys(forms) if form.words),
    )


def phrase_of(concept: Concept, terminology: Terminology) -> OpenTerm | None:
    """The other ways to word a finding's terms: "the heart is mildly enlarged"."""
    forms = tuple(islice(dict.fromkeys(_forms_of(concept, terminology, is_sited=False)), MOST_FORMS))
    return OpenTerm(f"phrase:{concept.id}", concept.name, concept.kind, concept, forms) if forms else None


def tells_of_spread(form: Form) -> bool:
    """An invasion is nothing without its site, which a report's subject cannot stand in for."""
    return any(stem(word) in stems for word in word_list("spreading") for stems in form.words)


def is_spread(text: str) -> bool:
    return tells_of_spread(_form(fold(text).split(), None))


@cache
def word_list(name: str) -> tuple[str, ...]:
    return tuple(phrases(data_file("phrases", __package__)[name]))


def _finding_in(words: list[str], terminology: Terminology) -> Concept | None:
    """ "Degeneration" is known as a degenerative change."""
    changes = (f"{word} change" for word in _synonyms().get(stem(words[0]), ()) if len(words) == 1)
    return next(filter(None, map(terminology.find, (" ".join(words), *changes))), None)


def _forms_of(concept: Concept, terminology: Terminology, *, is_sited: bool) -> Iterator[Form]:
    """Only terms that describe come apart. "Single vessel disease" and "heart attack" are names."""
    for key in terminology.keys(concept):
        words, site = _apart(key)
        if not 0 < len(words) <= MOST_WORDS or any(sense.guard for sense in terminology.senses[key]):
            continue
        is_named = _NAMES_A_CLASS.search(key) and not words[-1].endswith(word_list("describing"))
        is_named = is_named or (site is not None and site.name in word_list("too_wide"))
        if is_named or any(len(word) < 4 or word.removesuffix("s") in word_list("idiomatic") for word in words):
            continue
        inflects = words == [key] and key.endswith(tuple(_inflections())) and len(key) > 5
        form = _form(words, site)._replace(is_as_asked=words == _apart(concept.name)[0])
        is_name = key == fold(concept.name)
        if (site or is_sited or inflects or (len(words) > 1 and is_name)) and (is_name or not tells_of_spread(form)):
            yield form


def _apart(text: str) -> tuple[list[str], Concept | None]:
    site = next(iter(site_annotator().annotate(text)), None)
    rest = f"{text[: site.start]} {text[site.end :]}" if site else text
    words = [word for word in fold(rest).split() if word not in word_list("empty")]
    if site and is_spread(rest):
        words = [word for word in words if word not in word_list("tumors")]
    return words, site and site.concept


@lru_cache(maxsize=4096)
def site_named(text: str) -> Concept | None:
    """The site, if the words say no more than where: "in the thoracic spine"."""
    words, site = _apart(text)
    return None if words else site


def _form(words: list[str], site: Concept | None) -> Form:
    if not site and len(words) == 1 and (spellings := _spellings(words[0])):
        return Form((frozenset(map(stem, spellings)),), None, spellings=spellings)
    alike = (map(stem, [*_variants(word), *_synonyms().get(stem(word), ())]) for word in words)
    return Form(tuple(sorted(map(frozenset, alike), key=_commonness)), site)


def _spellings(word: str) -> frozenset[str]:
    """Nothing, if its ending is none that is known to inflect."""
    inflected = [
        form.removesuffix(ending) + other
        for form in _variants(word)
        for ending, others in _inflections().items()
        if form.endswith(ending)
        for other in (ending, *others)
    ]
    alike = {*_synonyms().get(stem(word), ())}.difference(word_list("idiomatic")) if inflected else ()
    return frozenset(form + plural for form in (*inflected, *alike) for plural in ("", "s"))


def _variants(word: str) -> list[str]:
    return [form for form in variants(word)[:3] if " " not in form]


def _commonness(stems: frozenset[str]) -> tuple[bool, int, str]:
    """A note is scanned for a form's first word, so the rarest should lead."""
    return not stems.isdisjoint(map(stem, word_list("common"))), -min(map(len, stems)), min(stems)


@cache
def _synonyms() -> dict[str, list[str]]:
    """By the stem of each."""
    groups = map(phrases, data_file("phrases", __package__)["synonyms"].splitlines())
    return {stem(word): group for group in groups for word in group}


@cache
def _inflections() -> dict[str, list[str]]:
    return {ending: phrases(others) for ending, others in data_file("phrases", __package__)["inflections"].items()}
