"""Notes, from a file of any kind that holds them."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing, suppress
from enum import StrEnum
from pathlib import Path

from msgspec import Struct

from chartsift.engine.errors import ChartsiftError
from chartsift.store.readers.clarity import join_pieces
from chartsift.store.readers.dates import DateOrder, UnsettledOrder
from chartsift.store.readers.fhir import read_fhir
from chartsift.store.readers.fhir_links import Links
from chartsift.store.readers.json_values import JSON_ENDINGS, first_object
from chartsift.store.readers.n2c2 import read_n2c2
from chartsift.store.readers.note_tables import note_table, read_note_table, starts_like_table
from chartsift.store.readers.pieces import Piece, SortedPieces
from chartsift.store.readers.rows import FoundNote, FoundPatient, FoundRow, Label, Place, Rejection, Retraction, Skipped
from chartsift.store.readers.tables import Table, ending_of
from chartsift.store.readers.text import TextFile
from chartsift.store.readers.text_notes import TEXT_ENDINGS, check_names, read_text_note

Found = FoundNote | FoundPatient | FoundRow | Label | Retraction | Rejection | Skipped

_NOT_YET_COUNTED = Skipped("", 0)
"""Stands for a piece, so that the import can show progress and be stopped while pieces are gathered."""


class ReadOptions(Struct, frozen=True):
    """What the user says of the files. All of it is worked out if left unsaid."""

    columns: Mapping[str, str] = {}
    """The heading for a field, or "" if there is none."""
    date_order: DateOrder | None = None
    names: str = ""
    """How text files are named, such as `{patient_id}_{note_id}`."""


class Kind(StrEnum):
    N2C2 = "n2c2 XML"
    FHIR = "FHIR"
    TEXT = "Text files"


def identify(path: Path, reading: ReadOptions) -> Kind | Table:
    ending = ending_of(path)
    if ending == ".xml":
        return Kind.N2C2
    if is_fhir(path):
        return Kind.FHIR
    may_be_table = ending == ".txt" and not reading.names
    if ending in TEXT_ENDINGS and not (may_be_table and (reading.columns or starts_like_table(TextFile(path).head()))):
        return Kind.TEXT
    return note_table(path, reading.columns)


def is_fhir(path: Path) -> bool:
    return ending_of(path) in JSON_ENDINGS and "resourceType" in first_object(TextFile(path))


def links_among(files: Sequence[tuple[Path, Path]]) -> Links:
    links = Links()
    for path, _ in files:
        # A faulty file is rejected when its turn comes.
        with suppress(ChartsiftError, OSError):
            if is_fhir(path):
                links.gather(TextFile(path))
    return links


def read_file(
    kind: Kind | Table, path: Path, within: Path, reading: ReadOptions, links: Links
) -> Iterator[Found | Piece]:
    match kind:
        case Table() as table:
            yield from read_note_table(table, reading.date_order)
        case Kind.N2C2:
            yield from read_n2c2(path)
        case Kind.FHIR:
            yield from read_fhir(TextFile(path), links)
        case Kind.TEXT:
            yield read_text_note(path, within, reading.names)


def read_notes(files: Sequence[tuple[Path, Path]], reading: ReadOptions) -> Iterator[Found]:
    """One bad file among several is a rejection. Pieces are joined last, as a note's may lie in several files."""
    check_names(reading.names, [within for _, within in files])
    with closing(SortedPieces()) as pieces, closing(links_among(files)) as links:
        for path, within in files:
            found = None
            has_pieces = False
            try:
                for found in read_file(identify(path, reading), path, within, reading, links):
                    if isinstance(found, Piece):
                        has_pieces = True
                        pieces.add(found)
                        yield _NOT_YET_COUNTED
                    else:
                        yield found
            except (ChartsiftError, OSError) as error:
                # Without the rest of their file, notes in pieces would come in cut short.
                if has_pieces or isinstance(error, UnsettledOrder):
                    raise
                cause = error.strerror if isinstance(error, OSError) else error
                rejection = Rejection(Place(str(path)), f"{cause}{'. The rest of it was not read' if found else ''}")
                if len(files) == 1 and not found:
                    raise ChartsiftError(str(rejection)) from None
                yield rejection
        yield from join_pieces(pieces)
