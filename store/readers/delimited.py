"""CSV, with any usual separator."""

import csv
import io
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import islice

from chartsift.engine.errors import ChartsiftError
from chartsift.store.readers.broken_rows import Line, are_rows, without_first_fragments, without_last_fragments
from chartsift.store.readers.columns import ROWS_ABOVE_HEADER, Columns
from chartsift.store.readers.limits import LONGEST_CELL, TOO_LONG
from chartsift.store.readers.rows import Place, RawRow, Rejection
from chartsift.store.readers.text import TextFile

SEPARATORS = ",\t;|"

_QUOTING = "Put a cell that holds a quote in quotes, and double the one inside"
_OPENING = 40
_FOOTER = re.compile(r"\(\d+ rows?(?:\(s\))?(?: affected)?\)|\d+ rows? selected\.|Completion time: \d{4}-\S+")


class Delimited:
    def __init__(self, file: TextFile, columns: Columns) -> None:
        csv.field_size_limit(LONGEST_CELL)
        self._file = file
        head = file.head()
        readings = {
            separator: list(islice(csv.reader(io.StringIO(head, newline=""), delimiter=separator), ROWS_ABOVE_HEADER))
            for separator in SEPARATORS
        }
        headers = {separator: columns.best_header(rows) for separator, rows in readings.items()}
        self._separator = max(headers, key=lambda separator: headers[separator][0])
        self._above = headers[self._separator][1]
        written = readings[self._separator][self._above] if head else []
        self._padded = len(written) > 1 and written[1].startswith(" ")
        self.header = tuple(heading.strip().strip('"') for heading in written)
        self._fields = columns.find(self.header)
        self._text_column = self._fields.get("text")
        self._width = max((position for position, heading in enumerate(self.header, 1) if heading), default=1)

    def __iter__(self) -> Iterator[RawRow | Rejection]:
        if self._text_column == 0:
            return without_last_fragments(self._lines(), self._width)
        if self._text_column:
            return without_first_fragments(self._lines(), self._width, self._fields)
        return (row for row, _ in self._lines())

    def _lines(self) -> Iterator[Line]:
        name, lines = str(self._file.path), self._file.lines()
        above = csv.reader(lines, delimiter=self._separator)
        line = 1 + max((above.line_num for _ in islice(above, self._above + 1)), default=0)
        record: list[str] = []

        def remembered() -> Iterator[str]:
            for text in lines:
                record.append(text)
                yield text

        rows = self._parse(remembered())
        while True:
            place = Place(name, line)
            try:
                row: RawRow | Rejection = place, self.header, next(rows)
            except StopIteration:
                return
            except csv.Error as error:
                if "field limit" in str(error):
                    raise ChartsiftError(f"{place}: a cell is {TOO_LONG}, or its quote is never closed") from None
                row = self._loosely_quoted(place, record)
            if record[1:] and are_rows(self._split(record[0]), self._split(record[-1]), self._width, self._fields):
                cause = (
                    f"a quote is not closed on line {line}, and joins the rows down to line {line + len(record) - 1}"
                )
                for number, text in enumerate(record, line):
                    yield Rejection(Place(name, number), f"{cause}. {_QUOTING}", self._split(text)), True
            elif isinstance(row, Rejection) or not self._is_no_row(row[2]):
                yield row, self._has_quoted_text(row[2], record)
            line += len(record)
            record.clear()

    def _split(self, line: str) -> tuple[str, ...]:
        return tuple(line.rstrip("\r\n").split(self._separator))

    def _is_no_row(self, cells: list[str]) -> bool:
        """An empty line, the header again, or the count that a database's client prints below the rows."""
        trimmed = tuple(map(str.strip, cells))
        return not any(trimmed) or trimmed == self.header or (len(cells) == 1 and bool(_FOOTER.fullmatch(trimmed[0])))

    def _has_quoted_text(self, cells: Sequence[str], record: list[str]) -> bool:
        if len(record) > 1 or self._text_column is None or self._text_column >= len(cells):
            return len(record) > 1
        return '"' + cells[self._text_column][:_OPENING].replace('"', '""') in record[0]

    def _parse(self, lines: Iterator[str]) -> Iterator[list[str]]:
        # Unless it is strict, one stray quote silently swallows the rows after it.
        return csv.reader(lines, delimiter=self._separator, skipinitialspace=self._padded, strict=True)

    def _loosely_quoted(self, place: Place, record: list[str]) -> RawRow | Rejection:
        """Spaces may follow the last quote, and a database that writes tabs quotes nothing."""
        with suppress(csv.Error):
            return place, self.header, next(self._parse(iter([*record[:-1], record[-1].rstrip()])))
        if self._separator == "\t" and len(record) == 1:
            return place, self.header, record[0].rstrip("\r\n").split("\t")
        extent = f", so nothing up to line {place.line + len(record) - 1} could be read" if record[1:] else ""
        cells = tuple(cell.strip('"') for cell in record[0].split(self._separator))
        return Rejection(place, f"a quote is not closed, or one inside a cell is not doubled{extent}", cells)
