"""The ways that people spell a label."""

import re
from functools import lru_cache

from chartsift.engine.errors import ChartsiftError
from chartsift.engine.records import ECOG_GRADES, FAILED, MET, NOT_MET, NOT_REPORTED, UNKNOWN
from chartsift.store.readers.cells import is_missing, unguarded
from chartsift.store.readers.columns import squashed

WITHDRAWN = "withdrawn"

_UNKNOWN = dict.fromkeys(("unknown", "u", "unk", "unclear", "unsure", "?"), UNKNOWN)
_OF_CRITERION = {
    **dict.fromkeys(("met", "yes", "y", "1", "true", "t"), MET),
    **dict.fromkeys(("notmet", "unmet", "no", "n", "0", "false", "f"), NOT_MET),
    **_UNKNOWN,
}
_OF_PERFORMANCE = {
    **{prefix + grade: grade for grade in ECOG_GRADES for prefix in ("", "ecog", "ps", "ecogps")},
    **dict.fromkeys(("notreported", "nr", "-", "notdocumented", "notrecorded", "notstated"), NOT_REPORTED),
    **_UNKNOWN,
}
_WHOLE_NUMBER = re.compile(r"(\d)[.,]0*")
_WORDS = re.compile(r"[^\W\d][\w -]*\.?")
_LONGEST_QUOTED = 20


def is_no_label(cell: str) -> bool:
    """A missing label is not a negative. `None` might be either, so it is left to be refused."""
    return (is_missing(cell) and cell.lower() != "none") or cell == WITHDRAWN


def looks_like_label(cell: str) -> bool:
    return _spelling(cell) in _OF_CRITERION or _spelling(cell) in _OF_PERFORMANCE


def label_value(cell: str, per_note: bool) -> str:
    spellings = _OF_PERFORMANCE if per_note else _OF_CRITERION
    if value := spellings.get(_spelling(cell)):
        return value
    if cell == FAILED:
        raise ChartsiftError("failed is a run's lack of an answer, not a label")
    named = repr(cell) if len(cell) <= _LONGEST_QUOTED else "the value"
    raise ChartsiftError(f"{named} is not one of {', '.join(dict.fromkeys(spellings.values()))}")


@lru_cache(maxsize=1024)
def _spelling(cell: str) -> str:
    """Punctuation means nothing among words, and much among numbers: -1 is not 1."""
    if whole := _WHOLE_NUMBER.fullmatch(cell):
        return whole[1]
    words = " ".join(cell.split())
    return squashed(words) if _WORDS.fullmatch(words) or words.isdigit() else unguarded(cell)
