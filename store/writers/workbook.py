"""Saving a workbook of one sheet. Left to itself, openpyxl keeps the rows in a named file, which a kill leaves."""

import shutil
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from tempfile import TemporaryFile
from typing import Any
from zipfile import ZIP64_LIMIT, ZIP_DEFLATED, ZipFile

from openpyxl.worksheet._writer import WorksheetWriter
from openpyxl.writer.excel import ExcelWriter


@contextmanager
def streaming(sheet: Any, out: Path) -> Iterator[None]:
    """The rows that are appended within the block wait in a file with no name."""
    with TemporaryFile(dir=out.parent) as rows, ZipFile(out, "w", ZIP_DEFLATED) as archive:

        class Writer(ExcelWriter):
            def write_worksheet(self, ws: Any) -> None:
                with archive.open(ws.path[1:], "w", force_zip64=rows.tell() > ZIP64_LIMIT // 2) as part:
                    rows.seek(0)
                    shutil.copyfileobj(rows, part)
                ws._drawing, ws._rels = None, ws._writer._rels
                self.manifest.append(ws)

        sheet._writer = WorksheetWriter(sheet, rows)
        sheet._writer.write_top()
        with closing(sheet):
            yield
        Writer(sheet.parent, archive).write_data()
