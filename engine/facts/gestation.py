"""Gestational age where a note gives it with no name: "G2P1 at 39w2d", "born at 32 weeks"."""

import re
from collections.abc import Iterator

from chartsift.engine.facts.fact import Amount, Fact
from chartsift.engine.facts.knowledge import Knowledge
from chartsift.engine.facts.mentions import mentioned_facts
from chartsift.engine.records import Note
from chartsift.engine.terminology.annotator import Hit
from chartsift.engine.text.spacing import fold

AT_BIRTH = "at birth"
_TRIMESTERS = {"first": (3, 13), "second": (14, 27), "third": (28, 42)}
_WEEKS = r"(?:weeks?|wks?|w)"
_AGE = re.compile(
    rf"(?i)(?<![\w./-])(?:(?P<weeks>[1-3]\d|4[0-4]|[4-9])(?:(?:\+| )[0-6](?:/7)?)?[ -]?{_WEEKS}"
    rf"(?:,? ?(?:and )?[0-6] ?d(?:ays?)?)?|(?P<trimester>{'|'.join(_TRIMESTERS)})[ -]trimester"
    r"(?! (?:scan|u/?s|ultra|screen|dating|labs)))\b"
)
_MAY_HOLD_AGE = re.compile(r"w(?:(?<=\dw)|(?<=\d[ -]w))|trimester")
_SAID_BEFORE = re.compile(
    r"(?i)\b(?:G\d+ ?P[\d-]+|pregnan\w+|\w*gravida|IUP|born|deliver\w+|birth)"
    r"(?:,? (?:now|currently|presents|presenting|admitted|here|female|woman|F|preterm|prematurely|vaginally))*"
    r",? (?:at|@|now|currently) ?$|\bex[ -]$|\b(?:gestational age|EGA)(?::| of| is)? $"
)
_PARITY = re.compile(r"(?i)\bG\d+ ?P[\d-]+,? $")
_WITH_DAYS = re.compile(r"(?i)\d(?:\+|w)[0-6]")
_SAID_AFTER = re.compile(r"(?i)'? (?:of )?(?:gestation|pregnan|E?GA\b)")
_SINCE_AN_EVENT = re.compile(r"(?i) (?:post|pp\b|after|s/p|of (?:age|life)|old|follow|visit|check)")
_IS_OVER = re.compile(r"(?i)\b(?:born|birth|delivered|ex|s/p|prior|previous|miscarri\w+|loss|SVD|postpartum)\b")
_OWN_BIRTH = re.compile(r"(?i)\bborn\b|\bex[ -]$")


def gestation_facts(note: Note, order: int, knowledge: Knowledge) -> Iterator[Fact]:
    found = list(_AGE.finditer(note.text)) if _MAY_HOLD_AGE.search(fold(note.text)) else []
    hits = (Hit(knowledge.gestation, *said.span()) for said in found)
    for said, fact in zip(found, mentioned_facts(note, order, hits, knowledge), strict=True):
        is_after_parity = _PARITY.search(fact.before) and _WITH_DAYS.search(said[0])
        is_said = (is_after_parity or _SAID_BEFORE.search(fact.before)) and not _SINCE_AN_EVENT.match(fact.after)
        if said["trimester"]:
            fact.amount = Amount(*_TRIMESTERS[said["trimester"].lower()], "")
        elif is_said or _SAID_AFTER.match(fact.after):
            # Protocols count completed weeks, so 28w3d is within "24-28 weeks".
            fact.amount = Amount(int(said["weeks"]), int(said["weeks"]), said["weeks"])
        else:
            continue
        if _IS_OVER.search(fact.before.rpartition(",")[2]):
            fact.context = fact.context._replace(past=True)
        fact.result = AT_BIRTH if _OWN_BIRTH.search(fact.before) else ""
        yield fact
