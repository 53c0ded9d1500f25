"""How often a thing happened and at what age, where its own sentence says."""

import re

from chartsift.engine.facts.fact import Fact
from chartsift.engine.text.numbers import COUNT, count_of

_COUNT_BEFORE = re.compile(
    rf"(?<![\w./-])(?<!type )(?<!grade )(?<!stage )({COUNT}) (?:(?:episodes|bouts|prior|previous|of) )*$"
)
_COUNT_AFTER = re.compile(rf" (?:x ?(\d)\b(?! ?(?:day|week|wk|mo|y))|({COUNT}) times|(twice))")
_AT_AGE = re.compile(
    r"[^.;]{0,25}?\b(?:(?:at|since) (?:the )?age (?:of )?|diagnosed at |(?:since|when) s?he was "
    r"|at (?=\d\d?(?:[,.;]| and\b|$)))(\d\d?)\b"
)


def times_of(fact: Fact) -> int | None:
    said = _COUNT_BEFORE.search(fact.before.lower()) or _COUNT_AFTER.match(fact.after.lower())
    if not said or (written := said[said.lastindex or 1]) in ("a", "an"):
        return None
    return 2 if written == "twice" else int(count_of(written))


def age_at(fact: Fact) -> int | None:
    said = _AT_AGE.match(fact.after.lower())
    return int(said[1]) if said else None
