"""Cells that hold a label, or none."""

from chartsift.engine.performance.question import ECOG
from chartsift.engine.questions.types import AnswerType, YesNo, spelling
from chartsift.store.readers.cells import is_missing, unguarded

WITHDRAWN = "withdrawn"
_USUAL = {*YesNo().spellings, *ECOG.type.spellings}


def is_no_label(cell: str) -> bool:
    """A missing label is not a negative. `None` might be either, so it is left to be refused."""
    return (is_missing(cell) and cell.lower() != "none") or cell == WITHDRAWN


def looks_like_label(cell: str) -> bool:
    return spelling(unguarded(cell)) in _USUAL


def label_value(cell: str, type_: AnswerType) -> str:
    return type_.parse(unguarded(cell))
