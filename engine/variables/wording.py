"""What a variable's question asks for, and the fields that follow from it."""

import re
from contextlib import suppress
from functools import cache
from typing import NamedTuple

from msgspec.structs import replace

from chartsift.engine.errors import ChartsiftError
from chartsift.engine.facts.cancer import attributes
from chartsift.engine.facts.death import DEATH
from chartsift.engine.facts.demographics import AGE, SEX
from chartsift.engine.facts.knowledge import knowledge_of
from chartsift.engine.facts.lines import LINES
from chartsift.engine.performance.extractor import SCORES
from chartsift.engine.questions.question import Variable
from chartsift.engine.questions.types import NO_VALUE, spelling
from chartsift.engine.terminology.concepts import Concept, Kind, Terminology
from chartsift.engine.terminology.labs import Lab, parse_lab
from chartsift.engine.terminology.spelling import fold
from chartsift.engine.text.dates import PERIOD, Period
from chartsift.engine.text.units import UNIT
from chartsift.engine.text.wordlists import data_file, phrases
from chartsift.engine.variables.choices import are_ordered

MEDICATIONS = Concept("all medications", "medications", Kind.DRUG)
UNNAMED = {each.name: each for each in (AGE, SEX, DEATH, LINES, MEDICATIONS, *SCORES.values())}
"""The concepts that no term names, beside a cancer's attributes."""

_DATA = data_file("wording", __package__)
_EMPTY, _GENERIC = (frozenset(phrases(_DATA[name])) for name in ("empty", "generic"))
_COUNTED = (attributes.GLEASON, attributes.PRIMARY_PATTERN, attributes.SECONDARY_PATTERN, attributes.GRADE_GROUP)
_NUMBERS = (
    *_COUNTED,
    attributes.POSITIVE_NODES,
    attributes.NODES_EXAMINED,
    attributes.SIZE,
    AGE,
    LINES,
    *SCORES.values(),
)
_SIZE = parse_lab("cm | .. | 0..100")
_WINDOW = re.compile(rf"\b(?:with)?in (?:the )?(?:last |past |previous |prior )?(?P<period>{PERIOD})", re.IGNORECASE)
_RANGE = re.compile(r"[(,]?\s*(?:on a scale |scale )?(?:from |of )?\b(\d+) ?(?:-|–|to) ?(\d+)\b(?: scale)?\)?$")
_UNIT = re.compile(
    rf"(?:\(|,? in |, )(?P<unit>{UNIT}|[mc]?m|m[lg]|mcg|gy|g|l|meters|years|months|days)\)?$", re.IGNORECASE
)
_ASIDE = re.compile(r"\s*\(([^()]*)\)")
_FINDING = re.compile(r"(?:itis|osis|oma|pathy|[a-z]ia|ism|tion|sion|ing|ment|ness|ed)$")
_LINES = re.compile(r"(?i)\blines? of\b.*\b(?:therap|treatment|chemo)|\b(?:therapy|treatment|prior) lines\b")


class Asked(NamedTuple):
    name: str
    """The question, less the words that say which value to take."""
    concept: Concept | None
    names: tuple[str, ...]
    """What a chart may call it."""
    said: dict[str, str]
    """The fields that its words set, and `role`: which of a course's dates, a count, or the family's."""


def read_question(variable: Variable, terminology: Terminology) -> Asked:
    text, said = " ".join(variable.question.replace("’", "'").split()).rstrip("?.: "), {}
    if window := _WINDOW.search(text):
        with suppress(ValueError):
            said["within"], text = str(Period.parse(window["period"])), text.replace(window[0], "").strip()
    for field, pattern in (("unit", _UNIT), ("range", _RANGE)):
        if (found := pattern.search(text)) and not terminology.find(text):
            said[field], text = (
                found["unit"] if field == "unit" else f"{found[1]} {found[2]}",
                text[: found.start()].strip(),
            )
    asides = [aside for aside in _ASIDE.findall(text) if not _cue_at(f"{aside} x".lower().split())]
    words = _ASIDE.sub(lambda aside: "" if aside[1] in asides else f" {aside[1]}", text).replace(",", " ").split()
    while not (concept := _concept(" ".join(words), terminology, said)) and not _also_called(" ".join(words)):
        if not (cue := _cue_at([word.lower() for word in words])):
            break
        setting, kept = cue
        words = words[kept]
        if setting:
            said.setdefault(*setting.split(" = "))
    name = " ".join(words)
    bare = " ".join(word for word in words if word.lower() not in _GENERIC | _EMPTY)
    shorter = (
        (" ".join(words[:-1]) * (words[-1].lower() in _GENERIC), " ".join(words[1:]) * (words[0].lower() in _GENERIC))
        if words
        else ()
    )
    for other in filter(None, (*shorter, bare, *asides)):
        concept = concept or _concept(other, terminology, said, is_whole=False)
    names = [name, *shorter[:1], bare, *(aside for aside in asides if len(aside.split()) < 4), *variable.terms]
    names += _also_called(name) or _also_called(bare)
    if len(initials := "".join(word[0] for word in words if word.lower() not in _EMPTY)) > 2:
        names.append(initials.upper())
    return Asked(name or text, concept, tuple(dict.fromkeys(filter(fold, names))), said)


def lab_of(concept: Concept | None, terminology: Terminology) -> Lab | None:
    return _SIZE if concept == attributes.SIZE else terminology.lab(concept) if concept else None


def derive(variable: Variable, terminology: Terminology) -> Variable:
    """With what it left out filled in. Labels rest on these fields, so a project stores them."""
    asked = read_question(variable, terminology)
    concept, said, lab = asked.concept, asked.said, lab_of(asked.concept, terminology)
    if not asked.names and not concept:
        raise ChartsiftError(f"{variable.id}: the question names nothing to look for")
    type_ = variable.type or ("category" if variable.choices else _type(variable, asked, terminology))
    choices = tuple(choice for choice in variable.choices if spelling(choice) not in NO_VALUE)
    choices = choices or (_choices(asked, terminology) if type_ == "category" else ())
    unit, limits = variable.unit or said.get("unit", ""), variable.range
    if not limits and "range" in said and len(ends := sorted(set(map(float, said["range"].split())))) == 2:
        limits = ends[0], ends[1]
    if type_ == "number" and lab:
        if unit and lab.convert(1, unit) is None and not (lab.is_scale and unit == "points"):
            raise ChartsiftError(
                f"{variable.id}: {asked.name} cannot be measured in {unit}. Its usual unit is {lab.unit or 'none'}"
            )
        unit, limits = unit or lab.unit, limits or ((lab.plausible_low, lab.plausible_high) if lab.is_scale else None)
    elif type_ == "number" and not (concept or unit or limits):
        unit = next((unit for unit, words in _DATA["numbers"].items() if _has_word(asked.name, words)), "")
    is_first = type_ == "date" and (said.get("role") == "start" or concept == attributes.DIAGNOSIS)
    is_first |= concept == attributes.STAGE or "first" in variable.question.lower().split()
    when = variable.when or said.get("when")
    if type_ == "list" and not (when or variable.within or "within" in said):
        is_taken = concept and concept.kind is Kind.DRUG and concept not in knowledge_of(terminology).systemic_therapies
        when = "now" if is_taken else "ever"
    derived = {"take": variable.take or said.get("take") or ("first" if is_first else None), "when": when}
    derived |= {"per": variable.per or said.get("per"), "within": variable.within or said.get("within")}
    ordered = are_ordered(choices) or None if variable.ordered is None else variable.ordered
    if derived["take"] in ("highest", "lowest") and not (type_ == "number" or choices):
        raise ChartsiftError(f"{variable.id}: a {type_} has no {derived['take']}. Take the first or the latest")
    return replace(variable, type=type_, unit=unit, range=limits, choices=choices, ordered=ordered, **derived)


def _type(variable: Variable, asked: Asked, terminology: Terminology) -> str:
    concept, said, knowledge = asked.concept, asked.said, knowledge_of(terminology)
    if "type" in said or concept == attributes.DIAGNOSIS:
        return said.get("type", "date")
    has_scale = variable.unit or variable.range or said.keys() & {"unit", "range"} or said.get("role") == "count"
    if has_scale or concept in _NUMBERS or lab_of(concept, terminology):
        return "number"
    asks_whether = re.search(r"(?i)^(?:is|was|has|did|does)\b|\b(?:use|status)$", variable.question)
    says_number = any(_has_word(asked.name, words) for words in _DATA["numbers"].values())
    if not concept or not terminology.find(asked.name):
        if _has_word(asked.name, _DATA["words"]["finding"]) and not _has_word(asked.name, "depth, thickness, size"):
            return "category"
        if concept not in attributes.ATTRIBUTES.values() and says_number:
            return "number"
        if not concept:
            is_finding = asks_whether or "when" in said or _FINDING.search(asked.name.lower())
            return "category" if is_finding or _has_word(asked.name, _DATA["words"]["category"]) else "number"
    is_class = concept == MEDICATIONS or (len(knowledge.below(concept)) > 2 and concept not in knowledge.habit_of)
    asks_which = re.search(r"(?i)\b(?:which|sites|allergies|surgeries|procedures)\b", variable.question)
    return "list" if is_class and (asks_which or concept.kind is Kind.DRUG) and not asks_whether else "category"


def _choices(asked: Asked, terminology: Terminology) -> tuple[str, ...]:
    concept, usual = asked.concept, _DATA["choices"]
    name = re.sub(r"^(?:pathologic|clinical) ", "", concept.name if concept else asked.name.lower())
    if concept in knowledge_of(terminology).habit_of:
        name = "habit"
    elif _has_word(asked.name, "severity, degree") and name not in usual:
        name = "severity"
    elif concept and concept.kind is Kind.BIOMARKER:
        name = "biomarker"
    elif name not in usual and concept not in attributes.ATTRIBUTES.values():
        is_named = _has_word(asked.name, _DATA["words"]["category"].replace("status, " * bool(concept), "", 1))
        name = "" if is_named and not _has_word(asked.name, _DATA["words"]["finding"]) else "finding"
    return tuple(phrases(usual.get(name, "")))


def _concept(name: str, terminology: Terminology, said: dict[str, str], *, is_whole: bool = True) -> Concept | None:
    if _LINES.search(name):
        return LINES
    meant = next((key for key, others in _DATA["concepts"].items() if fold(name) in map(fold, phrases(others))), name)
    own = next((concept for key, concept in UNNAMED.items() if key.lower() == meant.lower()), None)
    attribute = attributes.attribute_named(meant) if is_whole else None
    if attribute and said.get("type") == "date":
        attribute = attribute if attribute == attributes.DIAGNOSIS else None
    concept = own or attribute or terminology.find(meant)
    is_any_cancer = concept in knowledge_of(terminology).unsited_cancers and said.get("role") == "start"
    return attributes.DIAGNOSIS if is_any_cancer else concept


def _cue_at(words: list[str]) -> tuple[str, slice] | None:
    """What the longest cue at either end sets, and the words that it leaves."""
    for cue, setting in _cues():
        if len(cue) < len(words) and cue in (words[: len(cue)], words[-len(cue) :]):
            return setting, slice(len(cue), None) if words[: len(cue)] == cue else slice(-len(cue))
    return None


@cache
def _cues() -> list[tuple[list[str], str]]:
    cues = [(cue.split(), setting) for setting, listed in _DATA["sets"].items() for cue in phrases(listed)]
    return sorted(cues, key=lambda cue: -len(cue[0])) + [([word], "") for word in sorted(_EMPTY)]


def _also_called(name: str) -> list[str]:
    groups = ([usual, *phrases(others)] for usual, others in _DATA["names"].items())
    return next((group for group in groups if fold(name) in map(fold, group)), [])


def _has_word(name: str, listed: str) -> bool:
    return any(f" {word} " in f" {fold(name)} " for word in phrases(listed))
