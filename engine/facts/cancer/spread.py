"""How far a cancer has spread, and its stage: as written, and as it now stands."""

import re
from collections.abc import Iterator
from typing import Literal

from msgspec.structs import replace

from chartsift.engine.facts.cancer.attributes import CATEGORIES, CURRENT_STAGE, STAGE
from chartsift.engine.facts.cancer.report import GAP, Report, Weighed, words
from chartsift.engine.facts.cancer.sites import heading_of, primary_site, site_named
from chartsift.engine.facts.cancer.tnm import category_facts
from chartsift.engine.facts.fact import Fact
from chartsift.engine.records import Assertion
from chartsift.engine.text.assertion import Context

STAGES = ("0", "I", "II", "III", "IV")
GROUP = r"(?:iv|i{1,3}|[0-4])(?:[abc][123]?|[es])?(?![\w/]|\.\d)"
Reach = Literal["nodes", "distant", "unsited", "unclear"]

_ORDINALS = ("first", "second", "third", "fourth")
_NUMBERS = ("one", "two", "three", "four")
_STATED = re.compile(
    r"\b(?:[yr]?[pc]?stage(?: group(?:ing)?)?|stg\.?|st\.?(?= ?[iv])|figo(?! grade))"
    r"(?: \(\w+[^)]{0,20}\))?(?: is| was)?[\s:=-]*"
    rf"(?:(?P<group>{GROUP})(?: (?P<letter>[bc])\b)?|(?P<number>{'|'.join(_NUMBERS)})\b)"
    rf"|\b(?P<ordinal>{'|'.join(_ORDINALS)})[ -]stage(?= (?:\w+ ){{0,2}}(?:cancer|\w*oma)\b)"
)
_CLAUSE_END = re.compile(r"[,.;\n]|\band\b|\bwith\b")
_AT_FIRST = re.compile(r"initial|original|at diagnosis|diagnosed|previous|history of|h/o|presented")
_LABEL = re.compile(
    rf"\s*(?:\(\w+\))?\s*(?::|\.?\s*\(?[pc]?m[x0o1]\b|\.\s+(?:not|cannot))|{GAP}*(?:cannot|not (?:appl|assess))"
)
_YES = re.compile(rf"(?:\s*\(\w+\))?{GAP}*(?:yes|present|positive|identified|{words('distant_sites').pattern})")
_RETURNED = re.compile(
    r"\b(?:recurr\w+|relapse\w*|spread)(?: \w+){0,3}? (?:in|to|involving) (?:the |her |his |both |left |right )*"
    + words("distant_sites").pattern
    + rf"|{words('distant_sites').pattern} (?:recurrence|relapse)|\bdistant (?:recurrence|relapse)"
)


def stage_name(written: str) -> str:
    """ "3b" and "iiib" are both "IIIB"."""
    written = written.upper().rstrip("ES")
    return STAGES[int(written[0])] + written[1:] if written[0].isdigit() else written


def stage_group(stage: str) -> str:
    """ "IIIB" is in group "III"."""
    return re.sub(r"[ABC]\d?$", "", stage)


def metastases(report: Report) -> list[tuple[Fact, Reach]]:
    """Each mention of spread, with where to."""
    knowledge = report.knowledge
    found = [(fact, _reach(report, fact)) for fact in report.cancers if fact.concept in knowledge.metastases]
    for match in _RETURNED.finditer(report.text):
        if site_named(match[0]) != primary_site(report):
            found.append((report.mention(knowledge.named("metastatic cancer"), match.span()), "distant"))
    return found


def _reach(report: Report, fact: Fact) -> Reach:
    knowledge, (start, end) = report.knowledge, fact.term
    if fact.name.lower().startswith("distant"):
        is_label = _LABEL.match(report.text, end) and not _YES.match(report.text, end)
        return "unclear" if is_label and fact.is_affirmed else "distant"
    if "node" in fact.concept.name or "nodal" in fact.concept.name.lower():
        return "nodes"
    if fact.concept != knowledge.named("metastatic cancer"):
        return "nodes" if re.match(r" (?:\w+ )?(?:lymph|node)", fact.after.lower()) else "distant"
    near = report.text[max(fact.sentence[0], start - 70) : min(fact.sentence[1], end + 90)]
    heading = heading_of(report, fact)
    for place in (near, heading):
        organs = [m for m in words("distant_sites").finditer(place) if site_named(m[0]) != primary_site(report)]
        organs = [
            m
            for m in organs
            if not re.match(r" (?:\w+ )?(?:lymph|node|arter|flexure|primary|origin)", place[m.end() :])
        ]
        is_nodal = words("nodes").search(place) or words("node_stations").search(place)
        if organs and not (is_nodal and report.is_pathology):
            return "distant"
        # "Metastatic breast cancer, node positive" is more than its nodes.
        if is_nodal and (report.is_pathology or not _describes_a_cancer(report, fact)):
            return "nodes"
    if report.is_pathology:
        return "nodes" if report.is_near("nodes", fact.term, 120) else "unclear"
    return "unsited"


def _describes_a_cancer(report: Report, fact: Fact) -> bool:
    named = next((each for each in report.cancers if 0 < each.term[0] - fact.term[1] < 3), None)
    is_sited = named and named.concept not in report.knowledge.unsited_cancers
    return bool(named and is_sited and not re.match(r",? (?:in|to|involving|with)\b", named.after.lower()))


def stage_facts(report: Report) -> list[Weighed]:
    """With M, which distant spread gives where no category is written."""
    stated = list(_stated(report))
    weighed: list[Weighed] = [((True, -fact.term[0]), fact) for fact in stated]
    now = [replace(fact, concept=CURRENT_STAGE) for fact in stated]
    for _, fact in report.read(category_facts):
        if fact.result.startswith("M1"):
            weighed.append(((False, 0), replace(fact, concept=STAGE, result="IV")))
            now.append(replace(fact, concept=CURRENT_STAGE, result="IV"))
    for fact, reach in report.read(metastases):
        # Spread to no named place may be within the region, so a stage that the note goes on to give still stands.
        is_restaged = (
            reach == "unsited"
            and not _describes_a_cancer(report, fact)
            and any(
                each.is_affirmed and each.term > fact.term and not _AT_FIRST.search((each.before + each.after).lower())
                for each in stated
            )
        )
        if reach not in ("distant", "unsited") or is_restaged:
            continue
        if fact.context.assertion is Assertion.NEGATED:
            if not fact.context.denied_of and fact.concept == report.knowledge.named("metastatic cancer"):
                weighed.append(
                    ((False, False, ""), replace(fact, concept=CATEGORIES["M", ""], result="M0", context=Context()))
                )
        else:
            weighed.append(((True, True, "1"), replace(fact, concept=CATEGORIES["M", ""], result="M1")))
            now.append(replace(fact, concept=CURRENT_STAGE, result="IV"))
    # In the head and neck, the bladder and the womb, IVA is not distant.
    spread = (
        fact
        for fact in stated
        if fact.result == "IV"
        or (fact.result.startswith("IV") and primary_site(report) in ("lung", "colon", "rectum", "colon or rectum"))
    )
    weighed += [((False, True, "1"), replace(fact, concept=CATEGORIES["M", ""], result="M1")) for fact in spread]
    return weighed + [
        ((stage_group(fact.result) == "IV", len(fact.result) * (stage_group(fact.result) == "IV"), fact.term), fact)
        for fact in now
    ]


def _stated(report: Report) -> Iterator[Fact]:
    for match in _STATED.finditer(report.text):
        if match["group"]:
            stage = stage_name(match["group"] + (match["letter"] or ""))
        else:
            stage = STAGES[
                1 + (_NUMBERS.index(match["number"]) if match["number"] else _ORDINALS.index(match["ordinal"]))
            ]
        fact = report.fact(STAGE, match.span(), stage)
        before, after = fact.before.lower(), fact.after.lower()
        clause = f"{_CLAUSE_END.split(before[-30:])[-1]} {_CLAUSE_END.split(after[:30])[0]}"
        has_cancer = any(
            each.sentence[0] < fact.sentence[1] and fact.sentence[0] < each.sentence[1] for each in report.cancers
        )
        is_other = words("staged_otherwise").search(clause if has_cancer else before[-70:] + " " + after[:40])
        if not is_other and (
            has_cancer or match[0].startswith(("stage", "figo", "pstage", "cstage")) or report.cancers
        ):
            yield fact
