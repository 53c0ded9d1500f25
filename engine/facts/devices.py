"""Whether a line, a tube or an implant has been taken out."""

import re

from chartsift.engine.facts.fact import Fact
from chartsift.engine.records import Assertion
from chartsift.engine.text.assertion import Context

_OUT = r"removed|explanted|pulled(?! back)|retrieved|taken out|discontinued"
_OUT_AFTER = re.compile(
    r"(?i)(?: (?:catheter|line|tube|lead|system)s?)?(?: and (?:[\w-]+ ){1,3}?(?=(?:were|have) ))?"
    rf"(?: ?(?:was|were|has|have|had|been|is|since|now|then|later|[a-z]+ly))* ?\b({_OUT})\b"
    r"(?!.*\b(?:replaced|reinserted|exchanged)\b)"
)
_OUT_BEFORE = re.compile(
    rf"(?i)\b((?:(?:interval|s/p|post|after|following|underwent) removal|explantation) of|{_OUT})"
    r"(?: (?!and|but|with|from|for|via|through)[\w-]+){0,3} $"
)
_SIDE = re.compile(r"(?i)\b(left|right)\b[^,;]{0,25}$")


def device_context(fact: Fact) -> Context:
    """A removal that is only planned, or that made way for another, leaves the device in place."""
    out = _OUT_AFTER.match(fact.after) or _OUT_BEFORE.search(fact.before)
    return Context(Assertion.STOPPED, out[1].lower()) if out else fact.context


def is_same_device(one: Fact, other: Fact) -> bool:
    """A port outlasts a PICC, and a left chest tube the right one."""
    names = sorted((fact.name.lower() for fact in (one, other)), key=len)
    sides = {side[1].lower() for fact in (one, other) if (side := _SIDE.search(fact.before))}
    return names[0] in names[1] and len(sides) < 2
