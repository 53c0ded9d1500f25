"""SNOMED CT's own format, RF2: an edition, with any extensions beside it."""

from collections.abc import Callable, Sequence
from functools import partial
from operator import itemgetter

from chartsift.engine.errors import ChartsiftError
from chartsift.engine.terminology.snomed import ReleaseEntry
from chartsift.store.readers.release_files import ReleaseFile, rows

IS_A = "116680003"
FULLY_SPECIFIED_NAME = "900000000000003001"


def is_rf2(files: Sequence[ReleaseFile]) -> bool:
    return any(file.name.startswith("sct2_") for file in files)


def read_rf2(files: Sequence[ReleaseFile], report: Callable[[int], object]) -> list[ReleaseEntry]:
    active = partial(_active_rows, files, report)
    entries = {code: ReleaseEntry(code, [], [], []) for (code,) in active("Concept", ["id"])}
    for code, language, kind, term in active("Description", ["conceptId", "languageCode", "typeId", "term"]):
        if code in entries and language == "en":
            terms = entries[code].terms
            terms.insert(0 if kind == FULLY_SPECIFIED_NAME else len(terms), term)
    for child, parent, kind in active("Relationship", ["sourceId", "destinationId", "typeId"]):
        if kind == IS_A and child in entries and parent in entries:
            entries[child].parents.append(parent)
    return list(entries.values())


def _active_rows(
    files: Sequence[ReleaseFile], report: Callable[[int], object], table: str, columns: Sequence[str]
) -> list[Sequence[str]]:
    """Where an extension restates a row, the later one stands."""
    parts = [file for file in files if file.name.startswith(f"sct2_{table}_") and "Snapshot" in file.name]
    if not parts:
        raise ChartsiftError(f"it has no sct2_{table}_Snapshot file")
    needed = ["id", "effectiveTime", "active", *columns]
    latest: dict[str, tuple[str, Sequence[str] | None]] = {}
    for part in parts:
        lines = rows([part], "\t", None, report)
        header = next(lines, [])
        if lacking := [name for name in needed if name not in header]:
            raise ChartsiftError(f"{part.name} has no tab-separated column {lacking[0]}")
        for id_, time, is_active, *cells in map(itemgetter(*map(header.index, needed)), lines):
            if id_ not in latest or latest[id_][0] <= time:
                latest[id_] = time, cells if is_active == "1" else None
    return [kept for _, kept in latest.values() if kept]
