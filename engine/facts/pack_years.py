"""Pack-years where they are the unit of a number, or only their factors are given: "two packs a day for 25 years"."""

import re
from collections.abc import Iterator

from chartsift.engine.facts.fact import Amount, Fact
from chartsift.engine.facts.knowledge import Knowledge
from chartsift.engine.facts.mentions import mentioned_facts
from chartsift.engine.records import Assertion, Note
from chartsift.engine.terminology.annotator import Hit
from chartsift.engine.text.assertion import Context
from chartsift.engine.text.numbers import COUNT, VAGUE_COUNTS, count_of
from chartsift.engine.text.spacing import fold

CIGARETTES_IN_A_PACK, MOST = 20, 300
_DAILY = r"(?:(?: of cigarettes)? ?(?:a|per|/) ?day| daily)"
_FACTORS = re.compile(
    rf"(?<![\w./-])(?<!to )(?<!and )(?P<count>{COUNT})[ -]?"
    rf"(?:ppd|packs?{_DAILY}|(?P<singly>cig(?:arette)?s){_DAILY})"
    rf",? (?:for|x|×) ?(?:about |the (?:past|last) )?(?P<years>{COUNT}) ?y(?:ea)?rs?\b"
)
_STATED = re.compile(
    r"(?<![\w./<-])(?<!to )(?<!< )(?<!than )(?P<over>> ?|over |more than )?(\d{1,3}(?:\.\d)?)\+?[ -]"
    r"(?:pack|pk)[ -]?y(?:ea)?rs?\b"
)


def pack_year_facts(note: Note, order: int, knowledge: Knowledge) -> Iterator[Fact]:
    folded = fold(note.text)
    if not any(word in folded for word in ("ppd", "pack", "pk", "cig")):
        return
    found = list(_STATED.finditer(folded))
    found = found or [said for said in _FACTORS.finditer(folded) if VAGUE_COUNTS.keys().isdisjoint(said.groups())]
    hits = (Hit(knowledge.pack_years, *said.span()) for said in found)
    for said, fact in zip(found, mentioned_facts(note, order, hits, knowledge), strict=True):
        fact.amount, fact.dated = _amount(said), None
        # They stand when the smoking has stopped.
        fact.context = fact.context if fact.context.assertion is Assertion.FAMILY else Context()
        yield fact


def _amount(said: re.Match[str]) -> Amount:
    if said.re is _STATED:
        total = float(said[2])
        return Amount(total, MOST, f"above {total:g}") if said["over"] else Amount(total, total, f"{total:g}")
    total = count_of(said["count"]) * count_of(said["years"]) / (CIGARETTES_IN_A_PACK if said["singly"] else 1)
    return Amount(total, total, f"{total:g} (computed)")
