"""Where a cancer arose, of what kind it is, and on which side."""

import re
from collections import Counter
from collections.abc import Iterator
from functools import cache, lru_cache

from msgspec.structs import replace

from chartsift.engine.facts.cancer.attributes import DIAGNOSIS, HISTOLOGY, SIDE, SITE
from chartsift.engine.facts.cancer.report import GAP, Report, Weighed, either
from chartsift.engine.facts.fact import Fact
from chartsift.engine.facts.knowledge import Knowledge
from chartsift.engine.terminology.concepts import Concept
from chartsift.engine.text.wordlists import data_file, phrases

LONGEST_HEADING = 110
_SITES = data_file("sites", __package__)
_ORGAN = either(",".join(site["words"] for site in _SITES.values()))
_ORGANS = re.compile(rf"{_ORGAN}(?!\s+(?:lymph|node|arter|vein|margin))")
_PROCEDURE = re.compile(r"biops|ectomy|resection|excision|aspirat|\bfna\b|\bbx\b|\bcore\b|curett")
_HEADING_END = re.compile(r":|\s[-–]\s?|\n")
_SECONDARY = re.compile(r"metasta\w+[^.;:]{0,45}$|(?:involve\w+|infiltrated|invaded|invasion) by[^.;:]{0,30}$")
_OWN_SITE = re.compile(
    r"(?: in situ)?,?\s+(?:of|arising (?:in|from)|originating (?:in|from)|in)\s+"
    rf"(?:(?!and|with)\w+\s+){{0,3}}?(?P<organ>{_ORGAN})"
)
_ORIGIN = re.compile(
    rf"(?P<organ>{_ORGAN})\s+(?:primary|origin)|(?:primary|origin)(?: site)?(?: in| is|:)?(?: the)? (?P<after>{_ORGAN})"
)
_SHOWED = re.compile(r"\b(?:show|reveal|demonstrat|confirm|consistent with|positive for|c/w|diagnostic of)")
_SIDE = r"\b(?P<side>left|right|lt|rt|bilateral)\b"
_SIDE_FIELD = re.compile(
    rf"(?:laterality|tumou?r (?:site|location)){GAP}+(?:[a-z]+{GAP}+){{0,2}}?{_SIDE}(?P<both> and (?:left|right))?"
)
_BOTH_LOBES = re.compile(
    r"(?:involv\w+|present in|tumou?r in|carcinoma in|of)\.?\s+(?:\w+\.?\s+){0,2}"
    r"(?:both\.?\s+(?:lobes|sides)|(?:right|left)\.?\s+and\.?\s+(?:right|left))"
    r"|\bbilateral(?:ly)?\b(?!\W+(?:\w+\W+)?(?:semin|pelvic|lymph|vas|nerve|obtur|neuro))|\bpt2c"
)


@lru_cache(maxsize=1024)
def site_named(text: str) -> str:
    """The first organ in some words."""
    organ = _ORGANS.search(text)
    return next((name for name in _SITES if _part(name, "words").fullmatch(organ[0])), "") if organ else ""


@cache
def _part(site: str, key: str) -> re.Pattern[str]:
    return re.compile(either(_SITES[site][key]))


@lru_cache(maxsize=2)
def _sites_of(knowledge: Knowledge) -> dict[Concept, str]:
    """The narrowest site of each cancer that has one."""
    families = {name: knowledge.below(knowledge.named(site["cancer"])) for name, site in _SITES.items()}
    families["eye"] = frozenset()
    return {each: name for name in sorted(families, key=lambda name: -len(families[name])) for each in families[name]}


@lru_cache(maxsize=2)
def _of_any_organ(knowledge: Knowledge) -> frozenset[Concept]:
    names = phrases(data_file("words", __package__)["of_any_organ"])
    return frozenset().union(*(knowledge.below(knowledge.named(name)) for name in names))


def heading_of(report: Report, fact: Fact) -> str:
    """The words that name the tissue which a diagnosis is of: "Lung, right upper lobe, lobectomy"."""
    start = fact.term[0]
    specimen = report.specimen_at(start) if report.is_pathology else None
    if specimen is not None:
        heading = _HEADING_END.split(report.text[specimen : min(start, specimen + LONGEST_HEADING)])[0]
        if _PROCEDURE.search(heading) or _ORGANS.search(heading) or "node" in heading:
            return heading
    before = report.text[fact.sentence[0] : start]
    if shown := _SHOWED.search(before):
        return before[: shown.start()] if _PROCEDURE.search(before) or "patholog" in before else ""
    label = re.search(r"([^.:;\n]+)(?::|\s[-–]\s)[\s.-]*[^.:;\n]{0,60}$", report.before(start, 170))
    return label[1] if label and (_PROCEDURE.search(label[1]) or len(label[1].split()) <= 5) else ""


def tumors(report: Report) -> list[tuple[Fact, str]]:
    """Each cancer that is named, with the site where it arose, if the note tells."""
    knowledge = report.knowledge
    named = [fact for fact in report.cancers if fact.concept not in knowledge.metastases]
    found = [(fact, _sites_of(knowledge).get(fact.concept) or _site_beside(report, fact)) for fact in named]
    if not report.is_pathology:
        return found
    # A resection takes in its neighbours, and a scanned report has lost its layout: what it most speaks of decides.
    votes = Counter(site_named(organ[0]) for organ in _ORGANS.finditer(report.text))
    votes["skin"] //= 4
    for fact, site in found:
        votes[site] += 5 * fact.is_affirmed
    del votes[""]
    main = max(votes, key=lambda site: votes[site], default="")
    if any(site == main and fact.is_affirmed for fact, site in found) or not votes[main]:
        return found
    has_spread = any(
        fact.is_affirmed and _is_secondary(report, fact) and site_named(heading_of(report, fact)) == main
        for fact in named
    )
    return [(fact, site or ("" if has_spread or _is_secondary(report, fact) else main)) for fact, site in found]


def _is_secondary(report: Report, fact: Fact) -> bool:
    return bool(_SECONDARY.search(report.before(fact.term[0], 60)) or re.match(r",? metasta", fact.after.lower()))


def _site_beside(report: Report, fact: Fact) -> str:
    after = fact.after.lower()
    if origin := _ORIGIN.search(after[:120]):
        return site_named(origin["organ"] or origin["after"])
    own = _OWN_SITE.match(after)
    if own and (" in " not in own[0] or not _is_secondary(report, fact)):
        return site_named(own["organ"])
    return "" if _is_secondary(report, fact) else site_named(heading_of(report, fact))


def primary_site(report: Report) -> str:
    sites = Counter(site for fact, site in report.read(tumors) if site and fact.is_affirmed)
    return max(sites, key=lambda site: sites[site], default="")


def sited_cancers(report: Report) -> Iterator[Fact]:
    """What no one term names: "Right upper lobe: adenocarcinoma" is a lung adenocarcinoma."""
    knowledge = report.knowledge
    for fact, site in report.read(tumors):
        if (
            site
            and fact.is_affirmed
            and fact.concept not in _sites_of(knowledge)
            and fact.concept not in _of_any_organ(knowledge)
        ):
            cancer = knowledge.named(_SITES[site]["cancer"])
            finer = knowledge.terminology.find(f"{site} {fact.concept.name}")
            if cancer not in _of_any_organ(knowledge) and site not in ("bone", "brain", "thymus"):
                yield replace(fact, concept=finer if finer and finer in knowledge.below(cancer) else cancer)
    for fact in report.cancers:
        if fact.concept == knowledge.named("metastatic cancer") and not report.is_near("nodes", fact.term, 40):
            site = site_named(heading_of(report, fact))
            spread = knowledge.terminology.find(f"{site} metastases") if site != primary_site(report) else None
            if site and spread:
                yield replace(fact, concept=spread)


def site_facts(report: Report) -> list[Weighed]:
    knowledge, main = report.knowledge, primary_site(report)
    weighed: list[Weighed] = []
    for fact, site in report.read(tumors):
        if not fact.is_affirmed:
            continue
        if site:
            weighed.append(((site == main, -fact.term[0]), replace(fact, concept=SITE, result=site)))
        if re.search(r"oma\b|leukemia|small cell", fact.concept.name):
            weight = "in situ" not in fact.concept.name, site == main, -len(knowledge.below(fact.concept))
            weighed.append((weight, replace(fact, concept=HISTOLOGY, result=fact.concept.name)))
        if fact.dated or (
            not fact.context.past and (report.is_pathology or re.search(r"\bnew(?:ly)?\b", fact.before.lower()))
        ):
            when = -fact.date.toordinal() if fact.date else 0
            weighed.append(((bool(fact.dated), when), replace(fact, concept=DIAGNOSIS)))
    sides = list(_sides(report, main)) if main else []
    votes = Counter[str]()
    for weight, fact in sides:
        votes[fact.result] += weight
    return weighed + [((votes[fact.result], weight), fact) for weight, fact in sides]


def _sides(report: Report, site: str) -> Iterator[tuple[int, Fact]]:
    """Each sign of the side, with its weight."""
    text = report.text
    for field in _SIDE_FIELD.finditer(text):
        yield 20, report.fact(SIDE, field.span(), "bilateral" if field["both"] else _side(field["side"]))
    if site == "prostate":
        # It is one gland, and a tumor on one side says nothing of the other.
        yield from ((30, report.fact(SIDE, both.span(), "bilateral")) for both in _BOTH_LOBES.finditer(text))
        return
    for fact, own in report.read(tumors):
        if own == site and fact.is_affirmed:
            lead = re.search(rf"{_SIDE}(?:[ -]sided)?\s+(?:[\w+/-]+\s+){{0,4}}$", fact.before.lower())
            trail = re.match(rf"[\s,(]+(?:(?:of|in|the|involving)\s+){{0,3}}{_SIDE}", fact.after.lower())
            heading = heading_of(report, fact)
            said = lead or trail or (re.search(_SIDE, heading) if "node" not in heading else None)
            if side := _side(said["side"]) if said else _side_of_part(site, f"{heading} {fact.statement.lower()}"):
                yield 5, replace(fact, concept=SIDE, result=side)
    if report.is_pathology:
        organ = _part(site, "words").pattern
        for said in re.finditer(
            rf"{_SIDE}(?={GAP}+(?:\w+\s+){{0,2}}{organ})|{organ}{GAP}+(?P<after>left|right)\b", text
        ):
            yield 1, report.fact(SIDE, said.span(), _side(said["side"] or said["after"]))


def _side(word: str) -> str:
    return {"l": "left", "r": "right", "b": "bilateral"}[word[0]]


def _side_of_part(site: str, text: str) -> str:
    return next((side for side in ("left", "right") if side in _SITES[site] and _part(site, side).search(text)), "")
