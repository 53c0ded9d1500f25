"""The side that a tumor is on."""

import re
from collections import Counter
from collections.abc import Iterator

from chartsift.engine.facts.cancer.attributes import SIDE
from chartsift.engine.facts.cancer.organs import heading_of, organs, organs_in
from chartsift.engine.facts.cancer.report import GAP, Report, Span, Weighed
from chartsift.engine.facts.cancer.sites import primary_site, tumors
from chartsift.engine.facts.fact import Fact

OF_A_FIELD, OF_A_DIAGNOSIS, OF_THE_ORGAN = 20, 5, 1
"""How much each sign of a side weighs."""
_SIDES = {"l": "left", "r": "right", "b": "bilateral"}
_BOTH = r"(?:right|left)\.?\s+and\.?\s+(?:right|left)"
_SIDE = rf"\b(?P<side>{_BOTH}|left|right|lt|rt|bilateral)\b"
_FIELD = re.compile(rf"(?:laterality|tumou?r (?:site|location)){GAP}+(?:[a-z]+{GAP}+){{0,2}}?{_SIDE}")
_LEADING = re.compile(rf"{_SIDE}(?:[ -]sided)?\s+(?:[\w+/-]+\s+){{0,4}}$")
_TRAILING = re.compile(rf"[\s,(]+(?:(?:of|in|the|involving|\w+ variant,?)\s+){{0,3}}{_SIDE}")
_BEFORE_ORGAN = re.compile(rf"{_SIDE}{GAP}+(?:\w+\s+){{0,2}}$")
_AFTER_ORGAN = re.compile(rf"\s?[,(]\s*{_SIDE}")
_BOTH_LOBES = re.compile(
    rf"(?:involv\w+|present in|tumou?r in|carcinoma in)\.?\s+(?:\w+\.?\s+){{0,2}}(?:both\.?\s+(?:lobes|sides)|{_BOTH})"
    r"|\bbilateral(?:ly)?\b(?!\W+(?:\w+\W+)?(?:semin|pelvic|lymph|vas|nerve|obtur|neuro))|\bpt2c"
)


def side_facts(report: Report) -> list[Weighed]:
    """The side with the most signs stands. Of two tumors, a report gives the dominant one first."""
    signs = list(_signs(report)) if report.read(tumors) else []
    votes = Counter[str]()
    for weight, side, _ in signs:
        votes[side] += weight
    return [((votes[side], weight, -span[0]), report.fact(SIDE, span, side)) for weight, side, span in signs]


def _signs(report: Report) -> Iterator[tuple[int, str, Span]]:
    text, site = report.text, primary_site(report)
    if site == "prostate":
        # It is one gland, and a tumor on one side says nothing of the other.
        yield from ((OF_A_FIELD, "bilateral", both.span()) for both in _BOTH_LOBES.finditer(text))
        return
    if field := _FIELD.search(text):
        yield OF_A_FIELD, _side(field), field.span()
    for fact, own in report.read(tumors):
        if own and own == site and fact.is_affirmed and (side := _side_of(report, fact)):
            yield OF_A_DIAGNOSIS, side, fact.term
    for start, end, own, side in report.read(organs) if report.is_pathology else ():
        said = _BEFORE_ORGAN.search(report.before(start, 40)) or _AFTER_ORGAN.match(text, end)
        if own == site and (side := side or (_side(said) if said else "")):
            yield OF_THE_ORGAN, side, (start, end)


def _side_of(report: Report, fact: Fact) -> str:
    heading = heading_of(report, fact)
    is_of_nodes = re.search("node|neck|axill", report.text[slice(*heading)])
    said = (
        _LEADING.search(fact.before.lower())
        or _TRAILING.match(fact.after.lower())
        or (None if is_of_nodes else re.search(_SIDE, report.text[slice(*heading)]))
    )
    parts = (*organs_in(report, heading), *organs_in(report, (fact.term[0] - 30, fact.term[1] + 30)))
    return _side(said) if said else next((part.side for part in parts if part.side), "")


def _side(said: re.Match[str]) -> str:
    return "bilateral" if "and" in said["side"] else _SIDES[said["side"][0]]
