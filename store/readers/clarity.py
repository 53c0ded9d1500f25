"""Joining Epic Clarity's rows, each of which holds one line of one version of a note."""

from collections.abc import Iterable, Iterator, Sequence
from functools import reduce
from itertools import groupby
from operator import attrgetter

from chartsift.engine.errors import ChartsiftError
from chartsift.engine.records import Note
from chartsift.store.corpus.intake import Version
from chartsift.store.readers.markup import VisibleText
from chartsift.store.readers.note_tables import read_note_text
from chartsift.store.readers.pieces import Piece
from chartsift.store.readers.rows import FoundNote, Rejection, Retraction, Skipped

EARLIER_VERSION = "Earlier versions, dropped"
_JOINED = "Rows joined to the first line of their note"


def join_pieces(pieces: Iterable[Piece]) -> Iterator[FoundNote | Retraction | Rejection | Skipped]:
    """From pieces sorted by patient, note, version and line. Only a note's latest version is kept."""
    for _, of_note in groupby(pieces, attrgetter("patient_id", "note_id")):
        versions = [list(lines) for _, lines in groupby(of_note, attrgetter("version"))]
        latest = reduce(lambda kept, other: other if _version(other).follows(_version(kept)) else kept, versions)
        yield Skipped(EARLIER_VERSION, sum(map(len, versions)) - len(latest))
        first = latest[0]
        ids, version = (first.patient_id, first.note_id), _version(latest) if first.version else None
        if any(piece.is_retracted for piece in latest):
            yield Retraction(first.place, *ids, version, rows=len(latest))
            continue
        service_date = next((piece.service_date for piece in latest if piece.service_date), None)
        date = service_date or min((piece.date for lines in versions for piece in lines if piece.date), default=None)
        try:
            text, misread = _joined(latest)
        except ChartsiftError as error:
            yield from (Rejection(piece.place, f"note {first.note_id}: {error}") for piece in latest)
        else:
            note = Note(*ids, date, text)
            yield FoundNote(
                first.place, note, version, "", misread, is_joined=True, is_dated_by_contact=not service_date
            )
            yield Skipped(_JOINED, len(latest) - 1)


def _version(lines: Sequence[Piece]) -> Version:
    return Version(lines[0].version, next((piece.date for piece in lines if piece.date), None))


def _joined(lines: Sequence[Piece]) -> VisibleText:
    texts: dict[int, str] = {}
    for piece in lines:
        if piece.fault:
            raise ChartsiftError(piece.fault)
        if texts.setdefault(piece.line, piece.text) != piece.text:
            raise ChartsiftError(f"LINE {piece.line} comes twice, with different text")
    if gap := next((line for line in range(1, max(texts)) if line not in texts), None):
        raise ChartsiftError(f"there is a gap, as LINE {gap} is missing")
    return read_note_text(" ".join(filter(None, texts.values())))
