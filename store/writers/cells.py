"""Cells that other programs will take as they are meant."""

from chartsift.store.readers.cells import FORMULA_STARTS


def guarded(cell: str) -> str:
    """With an apostrophe before anything that starts like a formula. `readers.cells.unguarded` takes it off."""
    return f"'{cell}" if cell.lstrip("'").lstrip().startswith(FORMULA_STARTS) else cell
