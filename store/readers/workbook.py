"""Excel workbooks. Every sheet is read, or named with the cause."""

import datetime
import re
import warnings
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import closing, contextmanager
from itertools import islice
from pathlib import Path
from typing import Any

import openpyxl
from openpyxl.utils.escape import unescape

from chartsift.engine.errors import ChartsiftError
from chartsift.store.readers.columns import ROWS_ABOVE_HEADER, Columns, squashed
from chartsift.store.readers.limits import LARGEST_WORKBOOK
from chartsift.store.readers.rows import Header, Place, RawRow, Rejection, Skipped

_DIGITS_EXCEL_KEEPS = 15
_ON_ALL_SHEETS_OR_NONE = ("date", "line", "version", "question", "value")
_ZERO_PADDED = re.compile(r"0+")
_DAMAGE = (zipfile.BadZipFile, zlib.error, SyntaxError, LookupError, ValueError, TypeError, OSError)


class Workbook:
    def __init__(self, path: Path, columns: Columns) -> None:
        self._path = path
        found: list[tuple[tuple[int, ...], str, int, Header]] = []
        self.hidden_sheets: list[Skipped] = []
        with self._open() as book:
            for sheet in book.worksheets:
                if sheet.sheet_state != "visible":
                    rows = sum(map(any, _rows(sheet)))
                    self.hidden_sheets.append(Skipped(f"Rows of sheet {sheet.title}, which is hidden", rows))
                elif any(map(any, _rows(sheet))):
                    head = list(islice(_rows(sheet), ROWS_ABOVE_HEADER))
                    likeness, index = columns.best_header(head)
                    found.append((likeness, sheet.title, index, tuple(map(str.strip, head[index]))))
        fields = {field for *_, header in found if not columns.missing(header) for field in columns.find(header)}
        needed = [*columns.required, *(field for field in _ON_ALL_SHEETS_OR_NONE if field in fields)]
        self._lacking = {
            title: lacking
            for _, title, _, header in found
            if (lacking := [field for field in needed if field not in columns.find(header)])
        }
        self._sheets = [sheet[1:] for sheet in found if sheet[1] not in self._lacking]
        self._sheets = self._sheets or [sheet[1:] for sheet in sorted(found)[-1:]]
        self.header: Header = ()
        for title, _, header in self._sheets:
            self._lacking.pop(title, None)
            self.header += _new_headings(header, self.header, columns)

    def __iter__(self) -> Iterator[RawRow | Rejection]:
        for title, lacking in self._lacking.items():
            cause = f"it has no column for {' or '.join(lacking)}, so it was not read"
            yield Rejection(Place(f"{self._path}, sheet {title}"), f"{cause}. Head it like the others, or hide it")
        with self._open() as book:
            for title, index, header in self._sheets:
                name = f"{self._path}, sheet {title}" if self._sheets[1:] else str(self._path)
                for number, cells in islice(enumerate(_rows(book[title]), 1), index + 1, None):
                    yield Place(name, number, "row"), header, cells + [""] * (len(header) - len(cells))

    @contextmanager
    def _open(self) -> Iterator[Any]:
        # It warns of the styles and extensions that it skips, none of which is a cell's value.
        warnings.filterwarnings("ignore", module="openpyxl")
        with self._path.open("rb") as file:
            try:
                if sum(part.file_size for part in zipfile.ZipFile(file).infolist()) > LARGEST_WORKBOOK:
                    raise ChartsiftError(f"{self._path} unzips to over the limit of {LARGEST_WORKBOOK // 10**9} GB")
                with closing(openpyxl.load_workbook(file, read_only=True, data_only=True)) as book:
                    yield book
            except _DAMAGE:
                raise ChartsiftError(
                    f"{self._path} is a zip file, but no readable .xlsx workbook. If it holds files, unzip it"
                ) from None


def _new_headings(header: Header, known: Header, columns: Columns) -> Header:
    """Those that name no column or field of the sheets before."""
    taken = {position for field, position in columns.find(header).items() if field in columns.find(known)}
    names = set(map(squashed, known))
    return tuple(heading for at, heading in enumerate(header) if at not in taken and squashed(heading) not in names)


def _rows(sheet: Any) -> Iterator[list[str]]:
    # Some programs state a wrong size, which would cut the sheet short.
    sheet.reset_dimensions()
    return ([_shown(cell) for cell in row] for row in sheet.iter_rows())


def _shown(cell: Any) -> str:
    match cell.value:
        case None:
            return ""
        case str(text):
            return unescape(text)
        case bool(truth):
            return str(truth)
        case datetime.datetime() as moment:
            return moment.isoformat(" ").removesuffix(" 00:00:00")
        case int(number) | float(number) if abs(number) >= 10**_DIGITS_EXCEL_KEEPS:
            return f"{number:.5E}"
        case int(number) | float(number) if number == int(number):
            # A record number may be kept as 123 and shown as 000123.
            return str(int(number)).zfill(len(cell.number_format) if _ZERO_PADDED.fullmatch(cell.number_format) else 0)
    return str(cell.value)
