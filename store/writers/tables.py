"""Answers as a table, long or wide, in CSV or a workbook."""

import csv
import re
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from chartsift.engine.errors import ChartsiftError
from chartsift.engine.questions.open_types import plain_decimal
from chartsift.engine.questions.question import Unit
from chartsift.store.corpus.fact_rows import any_rows
from chartsift.store.readers.limits import EXCEL_CELL_LIMIT
from chartsift.store.writers.cells import guarded
from chartsift.store.writers.selection import Selection

EXCEL_ROW_LIMIT = 1_048_576

_NEEDS_ESCAPE = re.compile(r"[\x00-\x08\x0b-\x1f\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4}_)")
_TEXT_FORMAT = "@"
_COLUMN_WIDTH = 16

Rows = Iterable[Sequence[str | float]]


def write_long_csv(selection: Selection, out: Path) -> None:
    write_csv(_long_rows(selection), out)


def write_wide_csv(selection: Selection, out: Path) -> None:
    write_csv(_wide_rows(selection), out)


def write_long_xlsx(selection: Selection, out: Path) -> None:
    write_xlsx(_long_rows(selection), out)


def write_wide_xlsx(selection: Selection, out: Path) -> None:
    write_xlsx(_wide_rows(selection), out)


def _long_rows(selection: Selection) -> Iterator[list[str]]:
    """A row for each answer. Its evidence is the spans that decided it."""
    has_rows = any_rows(selection.project)
    header = ["patient_id", "note_id", "question", "value", "basis", "source", "stale", "evidence"]
    yield [*header, *(("quotes", "reason", "comment") if selection.with_text else ()), *["rows"] * has_rows]
    for stored in selection.by_question():
        answer = stored.answer
        cited = [span for span in answer.evidence if span.cited]
        row = [answer.patient_id, answer.note_id or "", answer.question, answer.value, answer.basis.value]
        row += [selection.source.name, str(stored.stale).lower()]
        row += ["\n".join(f"{span.note_id}:{span.start}-{span.end}" for span in cited if not span.is_row)]
        if selection.with_text:
            quotes = "\n".join(span.quote(selection.note_under(answer, span)) for span in cited)
            row += [quotes, answer.reason, stored.comment]
        yield row + ["\n".join(span.note_id.split()[-1] for span in cited if span.is_row)] * has_rows


def _wide_rows(selection: Selection) -> Iterator[list[str]]:
    """A row for each patient or note, and a column for each question. A cell with no answer is empty."""
    ids = [question.id for question in selection.questions]
    subject_columns = 2 if any(question.unit is Unit.NOTE for question in selection.questions) else 1
    yield [*("patient_id", "note_id")[:subject_columns], *ids]
    for subject, answers in selection.by_subject():
        yield [*subject[:subject_columns], *(answers[id_].answer.value if id_ in answers else "" for id_ in ids)]


def write_csv(rows: Rows, out: Path, *, for_excel: bool = True) -> None:
    """Excel reads UTF-8 only after a byte-order mark, and a database loader takes that for part of a name."""
    with out.open("w", encoding="utf-8-sig" if for_excel else "utf-8", newline="") as file:
        csv.writer(file).writerows(
            [guarded(cell) if isinstance(cell, str) else plain_decimal(cell) for cell in row] for row in rows
        )


def write_xlsx(rows: Rows, out: Path, title: str = "answers") -> None:
    """Text is typed as text, so that nothing is run, rounded or taken for a date."""
    from openpyxl import Workbook
    from openpyxl.cell import Cell, WriteOnlyCell

    from chartsift.store.writers.workbook import streaming

    book = Workbook(write_only=True)
    sheet = book.create_sheet(title)
    sheet.freeze_panes = "A2"
    sheet.sheet_format.defaultColWidth = _COLUMN_WIDTH

    def cell(text: str) -> Cell:
        escaped = _NEEDS_ESCAPE.sub(lambda character: f"_x{ord(character[0]):04X}_", text)
        if len(escaped) > EXCEL_CELL_LIMIT:
            raise ChartsiftError(f"A cell is over Excel's limit of {EXCEL_CELL_LIMIT:,} characters. Export as .jsonl")
        written = WriteOnlyCell(sheet, escaped)
        written.data_type, written.number_format = "s", _TEXT_FORMAT
        return written

    with streaming(sheet, out):
        for number, row in enumerate(rows, 1):
            if number > EXCEL_ROW_LIMIT:
                raise ChartsiftError(f"A sheet holds at most {EXCEL_ROW_LIMIT:,} rows. Export as .csv")
            sheet.append([(cell(each) if each else None) if isinstance(each, str) else each for each in row])
