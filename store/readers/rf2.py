"""SNOMED CT's own format, RF2: an edition, with any extensions beside it."""

from collections.abc import Callable, Sequence

from chartsift.engine.errors import ChartsiftError
from chartsift.engine.terminology.snomed import Entry
from chartsift.store.readers.release_files import ReleaseFile, rows

IS_A = "116680003"
FULLY_SPECIFIED_NAME = "900000000000003001"


def is_rf2(files: Sequence[ReleaseFile]) -> bool:
    return any(file.name.startswith("sct2_") for file in files)


def read_rf2(files: Sequence[ReleaseFile], report: Callable[[int], object]) -> list[Entry]:
    def active(table: str, width: int, columns: Sequence[int]) -> list[list[str]]:
        """Where an extension restates a row, the later one stands."""
        parts = [file for file in files if file.name.startswith(f"sct2_{table}_") and "Snapshot" in file.name]
        if not parts:
            raise ChartsiftError(f"it has no sct2_{table}_Snapshot file")
        latest: dict[str, tuple[str, list[str] | None]] = {}
        for row in (row for part in parts for row in rows([part], "\t", width, report) if row[0] != "id"):
            if row[0] not in latest or latest[row[0]][0] <= row[1]:
                latest[row[0]] = row[1], [row[column] for column in columns] if row[2] == "1" else None
        return [cells for _, cells in latest.values() if cells]

    entries = {code: Entry(code, [], [], []) for (code,) in active("Concept", 5, [0])}
    for code, language, kind, term in active("Description", 9, [4, 5, 6, 7]):
        if code in entries and language == "en":
            terms = entries[code].terms
            terms.insert(0 if kind == FULLY_SPECIFIED_NAME else len(terms), term)
    for child, parent, kind in active("Relationship", 10, [4, 5, 7]):
        if kind == IS_A and child in entries and parent in entries:
            entries[child].parents.append(parent)
    return list(entries.values())
