"""The organs that a cancer has spread to, where no one term says it: "a metastasis in the right cerebellum"."""

import re
from collections.abc import Iterator

from msgspec.structs import replace

from chartsift.engine.facts.cancer.organs import Organ, heading_of, organs_in, site_in
from chartsift.engine.facts.cancer.report import Report
from chartsift.engine.facts.cancer.sites import primary_site
from chartsift.engine.facts.fact import Fact
from chartsift.engine.records import Assertion
from chartsift.engine.text.assertion import Context

_LESION = r"(?:lesions?|deposits?|disease|nodules?|foc(?:i|us)|mass(?:es)?|involvement|uptake)"
_PLACES = re.compile(
    rf"(?P<noun> {_LESION})?(?: (?:is|are|was|were))?(?: (?:seen|noted|present|identified))?"
    r"(?P<link> \(|: | (?:in|to|at|of|on|within|throughout|involving) )"
    r"(?:(?!\b(?:with|without|but|from|is|are|was|were|has|had|no|not|an?|after|on|for|s/p|status)\b)[^.;:()\n]){0,90}"
)
_TAKEN_FOR = (
    r"(?:(?:consistent|compatible|in keeping) with|c/w|represent\w*"
    r"|(?:suggestive|suspicious|concerning|worrisome) (?:of|for)) (?:\w+ )?"
)
_SEEN_AS = re.compile(rf"(?: \w+){{0,2}} {_LESION}(?: (?!no|and)\w+){{0,3}}?,? {_TAKEN_FOR}")
_SEEN_IN = re.compile(
    rf"{_LESION} (?:in|within|throughout) (?P<places>(?:(?!with|and an?\b|{_LESION})[\w-]++ ?){{1,10}}?)"
    rf"(?:with (?:[\w-]++ ?){{1,4}}?)?(?:, )?{_TAKEN_FOR}\Z"
)
_ON_A_SCAN = re.compile(
    r"\b(?:(?P<bone>bone scan)|(?:brain|head) (?:mri|ct)|(?:mri|ct)(?: scan)? (?:of the )?(?:brain|head))\b"
    r"(?:(?!\b(?:ct|pet|scan|for|and)\b)[^,;])*$"
)
_WHOLE_BRAIN = re.compile(r"\b(?:wbrt|whole.brain (?:radi\w+|irradiation|x?rt))\b")
_IS_THE_ORIGIN = re.compile(r" (?:\w+ ){0,2}?(?:primary|origin|cancer|\w*carcinoma)")


def sited_metastases(report: Report) -> Iterator[Fact]:
    knowledge = report.knowledge
    for fact in (each for each in report.cancers if each.concept == knowledge.named("metastatic cancer")):
        for site in dict.fromkeys(_sites_of(report, fact)):
            spread = knowledge.terminology.find(f"{site.removesuffix(' gland')} metastases")
            if spread and site != primary_site(report):
                yield replace(fact, concept=spread)


def irradiated_brain(report: Report) -> Iterator[Fact]:
    """The whole brain is irradiated for metastases, but also to prevent them, so it leaves them in doubt."""
    matches = list(report.matches(_WHOLE_BRAIN, "wbrt", "whole"))
    if not matches or "prophyla" in report.text:
        return
    knowledge = report.knowledge
    explained = knowledge.below(knowledge.named("brain tumor")) | knowledge.below(knowledge.named("CNS metastases"))
    if not any(fact.concept in explained for fact in (*report.cancers, *report.read(sited_metastases))):
        for match in matches:
            fact = report.mention(knowledge.named("brain metastases"), match.span())
            if fact.context.assertion in (Assertion.AFFIRMED, Assertion.STOPPED):
                yield replace(fact, context=Context(Assertion.UNCERTAIN, "whole-brain radiation"))


def _sites_of(report: Report, fact: Fact) -> list[str]:
    """Those that are named with it, or else that of its scan or its specimen."""
    if beside := [each.site for each in _beside(report, fact) if not _IS_THE_ORIGIN.match(report.text, each.end)]:
        return beside
    if report.is_near("nodes", fact.term, 40):
        return []
    if scan := _ON_A_SCAN.search(fact.before.lower()):
        return ["bone" if scan["bone"] else "brain"]
    return [site] if (site := site_in(report, heading_of(report, fact))) else []


def _beside(report: Report, fact: Fact) -> list[Organ]:
    text, (start, end) = report.text, fact.term
    is_noun = not text.endswith("metastatic", 0, end)
    places = _PLACES.match(text, end, fact.sentence[1])
    if places and (is_noun or places["noun"] or places["link"] == " to "):
        return organs_in(report, places.span())
    if seen := _SEEN_IN.search(text, fact.sentence[0], start):
        return organs_in(report, seen.span("places"))
    last = organs_in(report, (fact.sentence[0], start))[-1:]
    is_joined = last and is_noun and text[last[0].end : start] in (" ", " lobe ")
    return last if is_joined or (last and _SEEN_AS.fullmatch(text, last[0].end, start)) else []
