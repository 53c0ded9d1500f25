"""Pack-years where a note gives only their factors: "two packs a day for 25 years"."""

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

CIGARETTES_IN_A_PACK = 20
_DAILY = r"(?:(?: of cigarettes)? ?(?:a|per|/) ?day| daily)"
_FACTORS = re.compile(
    rf"(?<![\w./-])(?<!to )(?<!and )(?P<count>{COUNT})[ -]?"
    rf"(?:ppd|packs?{_DAILY}|(?P<singly>cig(?:arette)?s){_DAILY})"
    rf",? (?:for|x|×) ?(?:about |the (?:past|last) )?(?P<years>{COUNT}) ?y(?:ea)?rs?\b"
)


def pack_year_facts(note: Note, order: int, knowledge: Knowledge) -> Iterator[Fact]:
    folded = fold(note.text)
    if "pack-year" in folded or "pack year" in folded or not any(word in folded for word in ("ppd", "pack", "cig")):
        return
    found = [said for said in _FACTORS.finditer(folded) if VAGUE_COUNTS.keys().isdisjoint(said.groups())]
    hits = (Hit(knowledge.pack_years, *said.span()) for said in found)
    for said, fact in zip(found, mentioned_facts(note, order, hits, knowledge), strict=True):
        total = count_of(said["count"]) * count_of(said["years"]) / (CIGARETTES_IN_A_PACK if said["singly"] else 1)
        fact.amount, fact.dated = Amount(total, total, f"{total:g} (computed)"), None
        # They stand when the smoking has stopped.
        fact.context = fact.context if fact.context.assertion is Assertion.FAMILY else Context()
        yield fact
