"""Gestational age where a note gives it with no name: "G2P1 at 39w2d", "born at 32 weeks"."""

import re
from collections.abc import Iterator

from chartsift.engine.facts.context import context_of
from chartsift.engine.facts.fact import Amount, Fact
from chartsift.engine.facts.knowledge import Knowledge
from chartsift.engine.records import Note
from chartsift.engine.text.sections import section_at
from chartsift.engine.text.sentences import sentence_around

_TRIMESTERS = {"first": (3, 13.9), "second": (14, 27.9), "third": (28, 42)}
_WEEKS = r"(?:weeks?|wks?|w)"
_AGE = re.compile(
    rf"(?i)(?<![\w./-])(?:(?P<weeks>[1-3]\d|4[0-4]|[4-9])(?:(?:\+| )[0-6](?:/7)?)?[ -]?{_WEEKS}"
    rf"(?:,? ?(?:and )?[0-6] ?d(?:ays?)?)?|(?P<trimester>{'|'.join(_TRIMESTERS)})[ -]trimester)\b"
)
_SAID_BEFORE = re.compile(
    r"(?i)(?:\bG\d+ ?P[\d-]+|pregnan\w+|gravida|\bIUP|\bborn|deliver\w+|\bbirth)\b[^.;\d]{0,20}(?:\bat|@) ?$|\bex[ -]$"
)
_SAID_AFTER = re.compile(r"(?i)'? (?:of )?(?:gestation|pregnan|E?GA\b)")
_IS_OVER = re.compile(r"(?i)\b(?:born|birth|delivered|ex|s/p|prior|previous|miscarri\w+|loss|SVD|postpartum)\b")


def gestation_facts(note: Note, order: int, knowledge: Knowledge) -> Iterator[Fact]:
    for said in _AGE.finditer(note.text):
        sentence = sentence_around(note.text, *said.span())
        fact = Fact(note, order, knowledge.gestation, said.span(), sentence, section_at(note.text, said.start()))
        if said["trimester"]:
            fact.amount = Amount(*_TRIMESTERS[said["trimester"].lower()], "")
        elif _SAID_BEFORE.search(fact.before) or _SAID_AFTER.match(fact.after):
            # Protocols count completed weeks, so 28w3d is within "24-28 weeks".
            fact.amount = Amount(int(said["weeks"]), int(said["weeks"]), "")
        else:
            continue
        fact.context = context_of(fact, knowledge)
        if _IS_OVER.search(fact.before.rpartition(",")[2]):
            fact.context = fact.context._replace(past=True)
        yield fact
