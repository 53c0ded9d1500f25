"""Cells that other programs will take as they are meant."""

import re

from chartsift.store.readers.cells import FORMULA_STARTS

_NEGATIVE = re.compile(r"-[0-9]+(?:\.[0-9]+)?")


def guarded(cell: str) -> str:
    """With an apostrophe before anything that starts like a formula. `readers.cells.unguarded` takes it off."""
    return (
        f"'{cell}" if cell.lstrip("'").lstrip().startswith(FORMULA_STARTS) and not _NEGATIVE.fullmatch(cell) else cell
    )
