"""What a variable's question asks for: a concept or a name, and the words that say which of its values."""

import re
from contextlib import suppress
from functools import cache
from typing import NamedTuple

from chartsift.engine.eligibility.wording.words import concepts_in
from chartsift.engine.facts.cancer import attributes
from chartsift.engine.facts.death import DEATH
from chartsift.engine.facts.demographics import AGE, SEX
from chartsift.engine.facts.knowledge import Knowledge
from chartsift.engine.facts.lines import LINES
from chartsift.engine.performance.extractor import SCORES
from chartsift.engine.questions.question import Variable
from chartsift.engine.terminology.concepts import Concept, Kind
from chartsift.engine.terminology.labs import Lab, parse_lab
from chartsift.engine.terminology.spelling import fold
from chartsift.engine.text.dates import PERIOD, Period
from chartsift.engine.text.units import UNIT
from chartsift.engine.text.wordlists import data_file, phrases

MEDICATIONS = Concept("all medications", "medications", Kind.DRUG)
UNNAMED = {each.name.lower(): each for each in (AGE, SEX, DEATH, LINES, MEDICATIONS, *SCORES.values())}
"""The concepts that no term names, beside a cancer's attributes."""

_DATA = data_file("wording", __package__)
_EMPTY, _GENERIC = (frozenset(phrases(_DATA[name])) for name in ("empty", "generic"))
_SIZE = parse_lab("cm | .. | 0..100")
_WINDOW = re.compile(rf"\b(?:with)?in (?:the )?(?:last |past |previous |prior )?(?P<period>{PERIOD})", re.IGNORECASE)
_RANGE = re.compile(r"[(,]?\s*(?:on a scale |scale )?(?:from |of )?\b(\d+) ?(?:-|–|to) ?(\d+)\b(?: scale)?\)?$")
_UNIT = re.compile(
    rf"(?:\(|,? in |, )(?P<unit>{UNIT}|[mc]?m|m[lg]|mcg|gy|g|l|meters|years|months|days)\)?$", re.IGNORECASE
)
_ASIDE = re.compile(r"\s*\(([^()]*)\)")
_OF_A_MEASURE = re.compile(r"(?i)\b(?:class|grade|score|(?P<level>level|concentration))$")
_LINES = re.compile(r"(?i)\blines? of\b.*\b(?:therap|treatment|chemo)|\b(?:therapy|treatment|prior) lines\b")


class Wanted(NamedTuple):
    name: str
    """The question, less the words that say which value to take."""
    concept: Concept | None
    lab: Lab | None
    names: tuple[str, ...]
    """What a chart may call it, the fullest first."""
    said: dict[str, str]
    """The fields that its words set, and `role`: which of a course's dates, a count, or the family's."""
    cancer: Concept | None = None
    """The one whose attribute it is, as in "breast cancer stage"."""

    @property
    def is_count(self) -> bool:
        """Whether its number may come first, as in "three falls" and "40 pack-years"."""
        return self.said.get("role") == "count" or bool(
            self.lab and self.concept and self.lab.unit == self.concept.name
        )

    def has_word(self, listed: str) -> bool:
        return any(f" {word} " in f" {fold(self.name)} " for word in phrases(listed))


def read_question(variable: Variable, knowledge: Knowledge) -> Wanted:
    text, said = _without_bounds(" ".join(variable.question.replace("’", "'").split()).rstrip("?.: "), knowledge)
    asides = [aside for aside in _ASIDE.findall(text) if not _cue_at(f"{aside} x".lower().split())]
    words = _ASIDE.sub(lambda aside: "" if aside[1] in asides else f" {aside[1]}", text).replace(",", " ").split()
    while not (concept := _concept(" ".join(words), knowledge, said)) and not _also_called(" ".join(words)):
        if not (cue := _cue_at([word.lower() for word in words])):
            break
        setting, words = cue[0], words[cue[1]]
        if setting:
            said.setdefault(*setting.split(" = "))
    name, bare = " ".join(words), " ".join(word for word in words if word.lower() not in _GENERIC | _EMPTY)
    headless, tailless = (
        " ".join(rest) * (len(words) > 1 and words[end].lower() in _GENERIC)
        for end, rest in ((0, words[1:]), (-1, words[:-1]))
    )
    cancer, attribute = (None, None) if concept else _of_a_cancer(name, knowledge)
    concept = concept or attribute
    for other in filter(None, (tailless, headless, bare, *asides)):
        concept = concept or _concept(other, knowledge, said, is_whole=False)
    if concept and concept.kind is Kind.DRUG and (measure := _OF_A_MEASURE.search(name)):
        # An ASA class is no aspirin, and a dose of digoxin is no level.
        concept, tailless, bare = None, *((tailless, bare) if not measure["level"] else ("", ""))
    names = [name, tailless, bare, *(aside for aside in asides if len(aside.split()) < 4), *variable.terms]
    names += _also_called(name) or _also_called(bare)
    if len(words) > 2 and all(word.isalpha() and word.lower() not in _EMPTY for word in words):
        names.append("".join(word[0] for word in words).upper())
    lab = _SIZE if concept == attributes.SIZE else knowledge.terminology.lab(concept) if concept else None
    return Wanted(name or text, concept, lab, tuple(dict.fromkeys(filter(fold, names))), said, cancer)


def _without_bounds(text: str, knowledge: Knowledge) -> tuple[str, dict[str, str]]:
    """Its window, unit and range come out of it."""
    said = {}
    if window := _WINDOW.search(text):
        with suppress(ValueError):
            said["within"], text = str(Period.parse(window["period"])), text.replace(window[0], "").strip()
    if (unit := _UNIT.search(text)) and not knowledge.terminology.find(text):
        said["unit"], text = unit["unit"], text[: unit.start()].strip()
    if (ends := _RANGE.search(text)) and int(ends[1]) < int(ends[2]) and not knowledge.terminology.find(text):
        said["range"], text = f"{ends[1]} {ends[2]}", text[: ends.start()].strip()
    return text, said


def _concept(name: str, knowledge: Knowledge, said: dict[str, str], *, is_whole: bool = True) -> Concept | None:
    if _LINES.search(name):
        return LINES
    meant = next((key for key, others in _DATA["concepts"].items() if fold(name) in map(fold, phrases(others))), name)
    attribute = attributes.attribute_named(meant) if is_whole else None
    if said.get("type") == "date" and attribute != attributes.DIAGNOSIS:
        attribute = None
    concept = UNNAMED.get(meant.lower()) or attribute or knowledge.terminology.find(meant)
    is_any_cancer = concept in knowledge.unsited_cancers - knowledge.metastases
    return attributes.DIAGNOSIS if is_any_cancer and said.get("role") == "start" else concept


def _of_a_cancer(name: str, knowledge: Knowledge) -> tuple[Concept | None, Concept | None]:
    """A cancer, and the attribute that the other words name."""
    for cancer in knowledge.cancers.intersection(concepts_in(name, knowledge.terminology)):
        for term in knowledge.terminology.keys(cancer):
            attribute = attributes.attribute_named(fold(name).replace(term, " "))
            if attribute and attribute != attributes.DIAGNOSIS:
                return cancer, attribute
    return None, None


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
