"""Parquet."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import pyarrow
import pyarrow.parquet

from chartsift.engine.errors import ChartsiftError
from chartsift.store.readers.rows import Place, RawRow

_ROWS_IN_BATCH = 500
_BUFFER_BYTES = 1 << 20


class Parquet:
    def __init__(self, path: Path) -> None:
        self._path = path
        with self._open() as file:
            self.header = tuple(field.name for field in file.schema_arrow if not pyarrow.types.is_nested(field.type))

    def __iter__(self) -> Iterator[RawRow]:
        with self._open() as file:
            batches = file.iter_batches(_ROWS_IN_BATCH, columns=list(self.header), use_threads=False)
            rows = (row for batch in batches for row in zip(*map(_texts, batch.columns), strict=True))
            for number, row in enumerate(rows, 1):
                yield Place(str(self._path), number, "row"), self.header, list(row)

    @contextmanager
    def _open(self) -> Iterator[Any]:
        with self._path.open("rb") as source:
            try:
                # Without a buffer, a whole row group is read at once, and one group may be the whole file.
                yield pyarrow.parquet.ParquetFile(source, buffer_size=_BUFFER_BYTES, pre_buffer=False)
            except (pyarrow.ArrowException, OSError, UnicodeDecodeError):
                raise ChartsiftError(f"{self._path} is a damaged or unfinished Parquet file") from None


def _texts(column: Any) -> list[str]:
    if pyarrow.types.is_timestamp(column.type):
        column = column.cast(pyarrow.timestamp("s", column.type.tz), safe=False)
    return [_text(value) for value in column.to_pylist()]


def _text(value: object) -> str:
    if isinstance(value, bytes):
        return value.decode()
    is_missing = value is None or value != value
    return "" if is_missing else str(value)
