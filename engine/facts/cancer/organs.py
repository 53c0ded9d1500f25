"""The organs that a note names, as sites of cancer."""

import re
from collections.abc import Mapping
from functools import cache, lru_cache
from typing import NamedTuple

from msgspec import Struct, convert

from chartsift.engine.facts.cancer.report import Report, Span, either
from chartsift.engine.facts.fact import Fact
from chartsift.engine.facts.knowledge import Knowledge
from chartsift.engine.terminology.concepts import Concept
from chartsift.engine.terminology.sites import anatomy, site_annotator
from chartsift.engine.text.wordlists import data_file

LONGEST_HEADING = 110
CONTEXT_OF_A_TERM = 160
_OF_ANOTHER_PART = re.compile(r"\s+(?:\w+\s+)?(?:lymph|nodes?\b|arter|vein|margin)")
_PROCEDURE = re.compile(r"biops|ectomy|resection|excision|aspirat|\bfna\b|\bbx\b|\bcore\b|\bturbt\b|curett|patholog")
_HEADING_END = re.compile(r":|\s-\s?|\n")
_SHOWED = re.compile(r"\b(?:show|reveal|demonstrat|confirm|consistent with|positive for|c/w|diagnostic of)")
_LABEL = re.compile(r"([^.:;\n]+)(?::|\s-\s|(?<=ectomy)[.\n])[\s.-]*[^.:;\n]{0,60}$")
_NEXT_LABEL = re.compile(rf"[.:;\n]{_LABEL.pattern}")


class Site(Struct, frozen=True, forbid_unknown_fields=True):
    """An entry of `data/sites.toml`."""

    cancer: str
    name: str
    part: str
    words: str = ""
    is_secondary: bool = False
    nodes: tuple[int, ...] = ()
    sizes: tuple[float, ...] = ()
    extent: Mapping[str, str] = {}
    stages: Mapping[str, str] = {}


class Organ(NamedTuple):
    start: int
    end: int
    site: str
    side: str = ""
    """Where the part has one: the lingula, the cecum."""


_ENTRIES = data_file("sites", __package__).items()
SITES = {each.name: each for each in (convert({"name": part, "part": part} | rest, Site) for part, rest in _ENTRIES)}


def organs(report: Report) -> list[Organ]:
    return _organs(report, 0, len(report.text))


def organs_in(report: Report, span: Span) -> list[Organ]:
    """A pathology report is asked about all over. Any other note is read only around the place."""
    if span[0] >= span[1]:
        return []
    around = max(0, span[0] - CONTEXT_OF_A_TERM), span[1] + CONTEXT_OF_A_TERM
    found = report.read(organs) if report.is_pathology else _organs(report, *around)
    return [organ for organ in found if span[0] <= organ.start < span[1]]


def _organs(report: Report, first: int, last: int) -> list[Organ]:
    named = [
        Organ(first + start, first + end, *_parts()[part])
        for part, start, end in site_annotator().annotate(report.note.text[first:last])
        if part in _parts() and not _OF_ANOTHER_PART.match(report.text, first + end)
    ]
    pattern, sites = _implying()
    implied = pattern.finditer(report.text, first, last)
    return sorted(named + [Organ(*match.span(), sites[(match.lastindex or 0) - 1]) for match in implied])


def site_in(report: Report, span: Span) -> str:
    return next((organ.site for organ in organs_in(report, span)), "")


def heading_of(report: Report, fact: Fact) -> Span:
    """The words that name the tissue which a diagnosis is of: "Lung, right upper lobe, lobectomy"."""
    text, start = report.text, fact.term[0]
    if report.is_pathology and (specimen := report.specimen_at(start)) is not None:
        limit = min(start, specimen + LONGEST_HEADING)
        span = specimen, end.start() if (end := _HEADING_END.search(text, specimen, limit)) else limit
        if _PROCEDURE.search(text, *span) or site_in(report, span) or "node" in text[slice(*span)]:
            return span
    if shown := _SHOWED.search(text, fact.sentence[0], start):
        return (fact.sentence[0], shown.start()) if _PROCEDURE.search(text, fact.sentence[0], start) else (0, 0)
    earliest = max(0, start - LONGEST_HEADING - 60)
    label = _LABEL.match(text, earliest, start) or _NEXT_LABEL.search(text, earliest, start)
    return label.span(1) if label and (_PROCEDURE.search(label[1]) or len(label[1].split()) <= 5) else (0, 0)


@lru_cache(maxsize=2)
def sites_of_cancers(knowledge: Knowledge) -> dict[Concept, str]:
    return _narrowest({name: knowledge.below(knowledge.named(site.cancer)) for name, site in SITES.items()})


@cache
def _parts() -> dict[Concept, tuple[str, str]]:
    sides = {part: side for side in ("left", "right") for part in _below(f"{side} lung") | _below(f"{side} colon")}
    sites = _narrowest({name: _below(site.part) for name, site in SITES.items()})
    return {part: (site, sides.get(part, "")) for part, site in sites.items()}


def _below(name: str) -> frozenset[Concept]:
    if not (part := anatomy().find(name)):
        raise LookupError(f"sites.toml names {name!r}, which the anatomy lacks")
    return frozenset(anatomy().with_descendants(part))


def _narrowest(families: Mapping[str, frozenset[Concept]]) -> dict[Concept, str]:
    return {each: name for name in sorted(families, key=lambda name: -len(families[name])) for each in families[name]}


@cache
def _implying() -> tuple[re.Pattern[str], list[str]]:
    sites = [name for name, site in SITES.items() if site.words]
    return re.compile(r"\b(?:" + "|".join(f"({either(SITES[name].words)})" for name in sites) + ")"), sites
