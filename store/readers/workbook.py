"""Excel workbooks. Every visible sheet that has the columns is read."""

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
from chartsift.store.readers.broken_rows import are_alike
from chartsift.store.readers.columns import ROWS_ABOVE_HEADER, Columns
from chartsift.store.readers.limits import LARGEST_WORKBOOK
from chartsift.store.readers.rows import Header, Place, RawRow, Rejection

_DIGITS_EXCEL_KEEPS = 15
_ZERO_PADDED = re.compile(r"0+")
_DAMAGE = (zipfile.BadZipFile, zlib.error, SyntaxError, LookupError, ValueError, TypeError, OSError)


class Workbook:
    def __init__(self, path: Path, columns: Columns) -> None:
        self._path = path
        found: list[tuple[tuple[int, ...], str, int, Header]] = []
        heads: dict[str, list[list[str]]] = {}
        with self._open() as book:
            for sheet in book.worksheets:
                if sheet.sheet_state == "visible" and (head := list(islice(_rows(sheet), ROWS_ABOVE_HEADER))):
                    likeness, index = columns.best_header(head)
                    found.append((likeness, sheet.title, index, tuple(map(str.strip, head[index]))))
                    heads[sheet.title] = head
        self._sheets = [sheet[1:] for sheet in found if not columns.missing(sheet[3])]
        self._sheets = self._sheets or [sheet[1:] for sheet in sorted(found)[-1:]]
        self.header: Header = self._sheets[0][2] if self._sheets else ()
        below = [row for title, index, _ in self._sheets for row in heads.pop(title)[index + 1 :]]
        self._headless = [title for title, head in heads.items() if any(_is_more_of(row, head[0]) for row in below)]

    def __iter__(self) -> Iterator[RawRow | Rejection]:
        for title in self._headless:
            cause = "it seems to hold more rows, but has no header, so none was read. Copy the header to it"
            yield Rejection(Place(f"{self._path}, sheet {title}"), cause)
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


def _is_more_of(row: list[str], first: list[str]) -> bool:
    return len(first) == len(row) > 1 and are_alike(first, row)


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
