"""Pieces of notes, sorted on disk, since a warehouse's export comes in no order and may not fit in memory."""

import datetime
import sqlite3
from collections.abc import Iterator
from typing import NamedTuple

import msgspec

from chartsift.engine.errors import ChartsiftError
from chartsift.store.readers.rows import Place


class Piece(NamedTuple):
    patient_id: str
    note_id: str
    version: str
    line: int
    date: datetime.date | None
    text: str
    place: Place
    fault: str
    service_date: datetime.date | None = None
    is_retracted: bool = False


class SortedPieces:
    """SQLite keeps them in a temporary file that has no name, and is gone when this is closed or killed."""

    def __init__(self) -> None:
        self._connection = sqlite3.connect("")
        self._connection.execute("create table pieces (patient_id, note_id, version, line, piece)")

    def add(self, piece: Piece) -> None:
        try:
            self._connection.execute(
                "insert into pieces values (?, ?, ?, ?, ?)", (*piece[:4], msgspec.msgpack.encode(piece))
            )
        except UnicodeEncodeError:
            self.add(piece._replace(text="", fault="text holds a broken character"))
        except sqlite3.OperationalError as error:
            raise ChartsiftError(f"Could not sort the rows in the temporary folder: {error}") from None

    def __iter__(self) -> Iterator[Piece]:
        self._connection.execute("create index in_order on pieces (patient_id, note_id, version, line)")
        rows = self._connection.execute("select piece from pieces order by patient_id, note_id, version, line")
        decode = msgspec.msgpack.Decoder(Piece).decode
        return (decode(piece) for (piece,) in rows)

    def close(self) -> None:
        self._connection.close()
