"""Where a cancer arose, and of what kind it is."""

import re
from collections import Counter
from collections.abc import Iterator
from functools import lru_cache

from msgspec.structs import replace

from chartsift.engine.facts.cancer.attributes import DIAGNOSIS, HISTOLOGY, SITE
from chartsift.engine.facts.cancer.organs import SITES, heading_of, organs, organs_in, site_in, sites_of_cancers
from chartsift.engine.facts.cancer.report import Report, Weighed
from chartsift.engine.facts.fact import Fact
from chartsift.engine.facts.knowledge import Knowledge
from chartsift.engine.terminology.concepts import Concept
from chartsift.engine.text.wordlists import data_file, phrases

VOTES_OF_A_DIAGNOSIS = 5
_HISTOLOGY = re.compile(r"oma\b|leukemia|small cell|cell tumor")
_SECONDARY = re.compile(r"metasta\w+[^.;:]{0,45}$|(?:involve\w+|infiltrated|invaded|invasion) by[^.;:]{0,30}$")
_OF = re.compile(
    r"(?: in situ)?,?\s+(?:of|(?:arising|originating) (?:in|from)|(?P<in>in))\s+(?:(?!and|with)\w+\s+){0,3}"
)
_ORIGIN_AFTER = re.compile(r"\s+(?:primary|origin)")
_ORIGIN_BEFORE = re.compile(r"(?:primary|origin)(?: site)?(?: in| is|:)?(?: the)? $")
_OPERATED_FOR = re.compile(r"((?:\b\w+ )?\b\w+ectomy)\b[^.;:,]{0,20} for (?:(?!and |with |recurr)[\w-]+ ){0,4}$")
_BY_A_SCAN = re.compile(r"(?i)\b(?:ct|mri|pet|scan|ultrasound|imaging)\b(?!.*(?:biops|patholog|diagnos))")
_MODIFIERS = re.compile(
    r"(?: (?:mass|nodule|lesion|tumor),? (?:biopsy|path\w*)[ -](?:proven|confirmed))?"
    r"(?:\s+(?:invasive|infiltrating|primary|\w+ly differentiated))*\s+"
)
# In these organs, such a tumour has most often come from elsewhere.
_SPREAD_TO = {"skin": "adeno|ductal|lobular", "liver": "adenocarcinoma|squamous"}


def tumors(report: Report) -> list[tuple[Fact, str]]:
    """Each cancer that is named, with the site where it arose, if the note tells."""
    sited = sites_of_cancers(report.knowledge)
    named = [f for f in report.cancers if f.concept in sited or f.concept not in report.knowledge.metastases]
    found = [(fact, sited.get(fact.concept) or _site_beside(report, fact)) for fact in named]
    if not (found and report.is_pathology):
        return found
    # A resection takes in its neighbours, and a scanned report has lost its layout: what it most speaks of decides.
    votes = Counter(organ.site for organ in report.read(organs))
    for name in (name for name, site in SITES.items() if site.is_secondary or name == "skin"):
        votes[name] //= 4
    for fact, site in found:
        votes[site] += VOTES_OF_A_DIAGNOSIS * bool(site and fact.is_affirmed)
    main = max(votes, key=lambda site: votes[site])
    standing = [(fact, site) for fact, site in found if fact.is_affirmed]
    secondaries = [fact for fact, _ in standing if _is_secondary(report, fact)]
    is_settled = any(site == main for _, site in standing)
    if is_settled or not votes[main] or any(site_in(report, heading_of(report, f)) == main for f in secondaries):
        return found
    return [(fact, site or (main if _is_diagnosis(report, fact) else "")) for fact, site in found]


def primary_site(report: Report) -> str:
    sites = Counter(site for fact, site in report.read(tumors) if site and fact.is_affirmed)
    return max(sites, key=lambda site: sites[site], default="")


def sited_cancers(report: Report) -> Iterator[Fact]:
    """What no one term names: "Right upper lobe: adenocarcinoma" is a lung adenocarcinoma."""
    knowledge = report.knowledge
    for fact, site in report.read(tumors):
        is_of_organ = fact.concept not in sites_of_cancers(knowledge) and fact.concept not in _of_any_organ(knowledge)
        if site and fact.is_affirmed and is_of_organ and not SITES[site].is_secondary:
            cancer = knowledge.named(SITES[site].cancer)
            finer = knowledge.terminology.find(f"{site} {fact.concept.name}")
            yield replace(fact, concept=finer if finer and finer in knowledge.below(cancer) else cancer)


def site_facts(report: Report) -> Iterator[Weighed]:
    """With the histology, and the diagnosis where it has a date: its own, or that of the report which made it."""
    main = primary_site(report)
    for fact, site in report.read(tumors):
        if not fact.is_affirmed:
            continue
        if site:
            yield (site == main, -fact.term[0]), replace(fact, concept=SITE, result=site)
        if _HISTOLOGY.search(name := fact.concept.name):
            weight = "in situ" not in name, site == main, -len(report.knowledge.below(fact.concept))
            yield weight, replace(fact, concept=HISTOLOGY, result=name)
        is_new = not fact.context.past and (report.is_pathology or re.search(r"(?i)\bnew(?:ly)?\b", fact.before))
        if fact.date and (fact.dated or is_new) and not _BY_A_SCAN.search(fact.before):
            yield (bool(fact.dated), -fact.date.toordinal()), replace(fact, concept=DIAGNOSIS)


def _is_diagnosis(report: Report, fact: Fact) -> bool:
    return bool(_HISTOLOGY.search(fact.concept.name)) and not (fact.context.past or _is_secondary(report, fact))


def _is_secondary(report: Report, fact: Fact) -> bool:
    return bool(_SECONDARY.search(report.before(fact.term[0], 60)) or re.match(r"(?i),? metasta", fact.after))


def _site_beside(report: Report, fact: Fact) -> str:
    text, (start, end), is_secondary = report.text, fact.term, _is_secondary(report, fact)
    for organ in organs_in(report, (fact.sentence[0], min(fact.sentence[1], end + 120))):
        is_origin = _ORIGIN_AFTER.match(text, organ.end) or _ORIGIN_BEFORE.search(report.before(organ.start, 25))
        link = _OF.fullmatch(text, end, organ.start)
        if is_origin or (link and not (link["in"] and is_secondary)) or _MODIFIERS.fullmatch(text, organ.end, start):
            return organ.site
    operated = _OPERATED_FOR.search(text, fact.sentence[0], start)
    site = "" if is_secondary else site_in(report, operated.span(1) if operated else heading_of(report, fact))
    foreign = "carcinoma" if site and SITES[site].is_secondary else _SPREAD_TO.get(site)
    return "" if foreign and re.search(foreign, fact.concept.name.lower()) else site


@lru_cache(maxsize=2)
def _of_any_organ(knowledge: Knowledge) -> frozenset[Concept]:
    names = phrases(data_file("words", __package__)["of_any_organ"])
    return frozenset().union(*(knowledge.below(knowledge.named(name)) for name in names))
