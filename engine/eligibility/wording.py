"""Deriving a criterion's fields from its question."""

import re

from msgspec.structs import replace

from chartsift.engine.eligibility.criteria import Criterion
from chartsift.engine.terminology.concepts import Terminology
from chartsift.engine.text.dates import PERIOD, Period

_WINDOW = re.compile(rf"(?:in|within) the (?:past|last) {PERIOD}")
_NOW = re.compile(r"\b(?:currently|now)\b")
_FILLER = re.compile(r"\b(?:has|had|have|is|does|the|patient|ever|an?|history of|taking|on)\b|[?.]")


def read_wording(criterion: Criterion, terminology: Terminology) -> Criterion:
    """The criterion with what it leaves out filled in, if all of its question is understood."""
    if any(criterion.leaves()):
        return criterion
    question = criterion.question.lower()
    window = _WINDOW.search(question)
    subject = " ".join(_FILLER.sub("", _NOW.sub("", _WINDOW.sub("", question))).split())
    concept = terminology.find(subject)
    if not concept:
        return criterion
    return replace(
        criterion,
        concepts=(concept.name,),
        when="now" if _NOW.search(question) else criterion.when,
        within=criterion.within or (str(Period.parse(" ".join(filter(None, window.groups())))) if window else None),
    )
