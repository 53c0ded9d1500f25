"""SNOMED CT from a UMLS release, through PyMedTermino2.

PyMedTermino2 drops the rest of a table at a bad line, and finds tables only at certain paths, both in silence. So it
is given a checked copy of SNOMED CT's rows. It keeps its state in globals, so it runs as a process of its own.
"""

import subprocess
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from importlib.util import find_spec
from pathlib import Path
from tempfile import TemporaryDirectory
from zipfile import ZipFile

from msgspec import msgpack

from chartsift.engine.errors import ChartsiftError
from chartsift.engine.terminology.snomed import ReleaseEntry
from chartsift.store.readers.release_files import ReleaseFile, rows

SOURCE = "SNOMEDCT_US"
SECONDS_BETWEEN_REPORTS = 0.2

# Each table's width, and the rows of it that are needed.
_TABLES: dict[str, tuple[int, Callable[[list[str]], bool]]] = {
    "MRRANK": (5, lambda row: row[1] in (SOURCE, "SRC")),
    "MRCONSO": (19, lambda row: row[1] == "ENG" and (row[11] == SOURCE or row[13] in ("V-SRC", f"V-{SOURCE}"))),
    "MRREL": (17, lambda row: row[3] in ("PAR", "CHD") and row[10] in (SOURCE, "SRC")),
}


def is_umls(files: Sequence[ReleaseFile]) -> bool:
    return any(".RRF" in file.name for file in files)


def read_umls(files: Sequence[ReleaseFile], report: Callable[[int], object]) -> list[ReleaseEntry]:
    if not find_spec("owlready2"):
        raise ChartsiftError("a UMLS release needs PyMedTermino2. In the clone, run: pip install '.[umls]'")
    with TemporaryDirectory(prefix="chartsift-") as name:
        folder = Path(name)
        _copy_snomed(files, folder / "umls-snomed.zip", report)
        with (folder / "log").open("wb") as log:
            process = subprocess.Popen([sys.executable, "-P", "-m", __name__, name], stdout=log, stderr=log)
        try:
            while process.returncode is None:
                report(0)
                with suppress(subprocess.TimeoutExpired):
                    process.wait(SECONDS_BETWEEN_REPORTS)
        finally:
            process.kill()
            process.wait()
        if process.returncode:
            last_words = (folder / "log").read_text("utf-8", "replace").strip().rpartition("\n")[2]
            raise ChartsiftError(f"PyMedTermino2 stopped part way, with status {process.returncode}: {last_words}")
        return msgpack.decode((folder / "entries").read_bytes(), type=list[ReleaseEntry])


def _copy_snomed(files: Sequence[ReleaseFile], copy: Path, report: Callable[[int], object]) -> None:
    with ZipFile(copy, "w") as archive:
        for table, (width, is_needed) in _TABLES.items():
            if not (parts := [file for file in files if file.name.startswith(f"{table}.RRF")]):
                raise ChartsiftError(f"it has no {table}.RRF")
            if len({part.name for part in parts}) < len(parts):
                raise ChartsiftError(f"it has more than one {table}.RRF. Give the folder of one release")
            written = rows(parts, "|", width, report)
            needed = filter(is_needed, _filled(written) if table == "MRREL" else written)
            with archive.open(f"META/{table}.RRF", "w", force_zip64=True) as out:
                out.writelines(("|".join(row) + "\n").encode() for row in needed)


def _filled(table: Iterable[list[str]]) -> Iterator[list[str]]:
    """In NLM's MRREL a blank field repeats the row above, whatever that row's vocabulary."""
    above: list[str] = []
    for row in table:
        above = [cell or earlier for cell, earlier in zip(row, above or row, strict=True)]
        yield above


def _import(folder: Path) -> Iterator[ReleaseEntry]:
    from owlready2 import default_world
    from owlready2.pymedtermino2.umls import import_umls

    default_world.set_backend(filename=folder / "quadstore")
    unneeded = ["fts_index", "extract_groups", "extract_attributes", "extract_relations", "extract_definitions"]
    import_umls(str(folder / "umls-snomed.zip"), [SOURCE, "CUI"], ["en"], **dict.fromkeys(unneeded, False))
    default_world.get_ontology("http://PYM/").load()
    for concept in default_world.search(iri=f"http://PYM/{SOURCE}/*"):
        if concept.label:
            parents = [parent.name for parent in concept.parents if parent.name != SOURCE]
            terms = [str(term) for term in (*concept.label, *concept.synonyms)]
            yield ReleaseEntry(concept.name, terms, sorted(parents), sorted(cui.name for cui in concept.unifieds))


if __name__ == "__main__":
    Path(sys.argv[1], "entries").write_bytes(msgpack.encode(sorted(_import(Path(sys.argv[1])), key=lambda e: e.code)))
