"""Notes in a table: a row for each, or Epic Clarity's row for each piece."""

import hashlib
import re
from collections.abc import Callable, Iterator, Mapping
from itertools import islice
from pathlib import Path

from chartsift.engine.errors import ChartsiftError
from chartsift.engine.records import Note
from chartsift.store.readers.cells import read_id
from chartsift.store.readers.columns import ID_SPELLINGS, ROWS_ABOVE_HEADER, Columns, Spellings, squashed
from chartsift.store.readers.dates import BadDate, DateColumn, DateOrder, UnsettledOrder, is_date
from chartsift.store.readers.delimited import SEPARATORS
from chartsift.store.readers.limits import EXCEL_CELL_LIMIT, LONGEST_CELL, TOO_LONG
from chartsift.store.readers.markup import VisibleText, read_body
from chartsift.store.readers.pieces import Piece
from chartsift.store.readers.rows import FoundNote, Place, Rejection, Retraction, Skipped
from chartsift.store.readers.tables import Table

NOTE_FIELDS = ("patient_id", "note_id", "date", "text")
NO_COLUMN = "none"

_SERVICE_DATES = ("date_of_servic_dttm", "date_of_service_dttm")
_SPELLINGS: Spellings = {
    "note_id": (*ID_SPELLINGS["note_id"], "row_id", "id"),
    "date": (
        *("note_date", "text_date", "contact_date", "chartdate", "charttime", "note_datetime", "service_date"),
        *("date_of_service", "encounter_date", "visit_date", "document_date", "report_date", "datetime"),
        *_SERVICE_DATES,
    ),
    "text": ("note_text", "report_text", "document_text", "note_body", "body", "content", "note", "report"),
    "version": ("note_csn_id",),
    "line": (),
}
_REQUIRED = ("patient_id", "note_id", "text")
_KNOWN = Columns(_REQUIRED, _SPELLINGS)
_LONGEST_HEADING = 40
_OF_PATIENTS = {"birth_date", "date_of_birth", "dob", "sex", "gender", "diagnosis_date"}
_LAYOUTS = {
    "OMOP NOTE": {"personid", "notetext"},
    "MIMIC": {"subjectid", "hadmid"},
    "CEDARS": {"textid", "textdate"},
}
_NAMES_A_DATE = re.compile(r"(?:.*_)?(?:date|datetime|timestamp|dt|dttm|time)(?:_.*)?")
_DATES_THE_PATIENT = re.compile(r"birth|death|diagnos|index|(?:^|_)do[bd](?:_|$)")
_ROWS_SAMPLED = 50
_RETRACTING: dict[re.Pattern[str], Callable[[str], object]] = {
    re.compile(r"delete(?:instant)?(?:dttm|date)|deleted(?:at|date)"): is_date,
    re.compile(r"iserror|(?:is)?deleted(?:yn)?"): re.compile(r"1(?:\.0)?|y|yes|true", re.IGNORECASE).fullmatch,
    re.compile(r"notestatusc"): re.compile(r"4(?:\.0)?").fullmatch,
    re.compile(r"(?:note|doc|document|report)?status(?:c|cname|name)?"): re.compile(
        r"deleted|retracted|(?:entered.)?in.error|erroneous", re.IGNORECASE
    ).fullmatch,
}
"""The headings under which a row may be retracted, each with a test of the cell."""


def note_table(path: Path, chosen: Mapping[str, str]) -> Table:
    if "" in (chosen.get("patient_id"), chosen.get("text")):
        raise ChartsiftError("Notes need a column for the patient and one for the text")
    return Table(path, Columns(_REQUIRED, _SPELLINGS, chosen))


def starts_like_table(head: str) -> bool:
    """Of a .txt file, which may be one note, or a table that Excel saved as "Unicode text"."""
    lines = head.splitlines()[:ROWS_ABOVE_HEADER]
    tabs = [line.strip().count("\t") for line in lines[:3]]
    if len(tabs) > 1 and min(tabs) == max(tabs) > 1:
        return True
    rows = (cells for line in lines if len(cells := re.split(f"[{SEPARATORS}]", line)) > 1)
    found = (_KNOWN.find(cells).keys() for cells in rows if max(map(len, cells)) < _LONGEST_HEADING)
    return any("patient_id" in fields and fields & {"text", "note_id"} for fields in found)


def is_clarity(table: Table) -> bool:
    """A lone `line` may be a line of therapy, and a lone `version` anything at all."""
    headings = {key: squashed(heading) for key, heading in table.headings.items()}
    return headings.get("version") == "notecsnid" or ("line" in headings and headings.get("text") == "notetext")


def layout_of(table: Table) -> str:
    headings = set(map(squashed, table.headings.values()))
    known = (name for name, telling in _LAYOUTS.items() if telling <= headings)
    return "Epic Clarity rows, to be joined" if is_clarity(table) else next(known, "Table")


def read_note_table(
    table: Table, order: DateOrder | None
) -> Iterator[FoundNote | Piece | Retraction | Rejection | Skipped]:
    options = " and ".join(f"--{field.removesuffix('_id')}-column" for field in table.missing)
    if {"question", "value"} <= table.headings.keys():
        table.check("These are labels, which import-labels reads")
    if {"note_id", "text"} <= set(table.missing) and table.headings.keys() & _OF_PATIENTS:
        table.check(f"If this is a patient table, import-patients reads it. If not, say which with {options}")
    if_no_ids = ". If the notes have no ids, give --note-column none" if "note_id" in table.missing else ""
    table.check(f"Say which with {options}{if_no_ids}")
    _check_date_column(table)
    yield from table.hidden_sheets
    dates, in_pieces = DateColumn(table, "date", order), is_clarity(table)
    has_ids = "note_id" in table.columns.required
    headings = {key: squashed(heading) for key, heading in table.headings.items()}
    retracting = [
        (key, test) for name, test in _RETRACTING.items() for key in headings if name.fullmatch(headings[key])
    ]
    service = next((key for key in headings if headings[key] in map(squashed, _SERVICE_DATES)), "")
    service = "" if "date" in table.columns.chosen and service != "date" else service
    service_dates = DateColumn(table, service, order)
    for row in table:
        if isinstance(row, Rejection):
            yield _faulty_piece(row, table, dates) if in_pieces else row
            continue
        place, cells = row
        try:
            patient_id = read_id(cells["patient_id"], "patient_id")
            note_id = read_id(cells["note_id"], "note_id") if has_ids else _id_from_content(cells)
            is_retracted = any(test(cells.get(key, "")) for key, test in retracting)
            if in_pieces:
                piece = _piece(place, patient_id, note_id, cells, dates)._replace(is_retracted=is_retracted)
                yield _served(piece, service_dates, cells.get(service, ""))
            elif is_retracted:
                yield Retraction(place, patient_id, note_id)
            else:
                date, (text, misread) = dates.read(cells.get("date", "")), _text(cells)
                yield FoundNote(place, Note(patient_id, note_id, date, text), misread=misread)
        except UnsettledOrder:
            raise
        except ChartsiftError as error:
            yield Rejection(place, str(error))


def read_note_text(body: str, read: Callable[[str], VisibleText] = read_body) -> VisibleText:
    if len(body) > LONGEST_CELL:
        raise ChartsiftError(f"text is {TOO_LONG}")
    reading = read(body)
    if not reading.text or reading.text.isspace():
        raise ChartsiftError("text is empty")
    return reading


def _text(cells: dict[str, str]) -> VisibleText:
    if len(cells["text"]) == EXCEL_CELL_LIMIT:
        raise ChartsiftError(
            f"text stops at {EXCEL_CELL_LIMIT:,} characters, where Excel cuts a cell. Export it as CSV"
        )
    return read_note_text(cells["text"])


def _check_date_column(table: Table) -> None:
    """Notes that came in undated would never count as inside a window."""
    if "date" in table.headings or "date" in table.columns.chosen:
        return
    rows = [row[1] for row in islice(table, _ROWS_SAMPLED) if not isinstance(row, Rejection)]
    others = (key for key in table.headings if key not in table.fields and not _DATES_THE_PATIENT.search(key))
    dated = (key for key in others if _NAMES_A_DATE.fullmatch(key) or any(is_date(row.get(key, "")) for row in rows))
    if likely := [table.headings[key] for key in dated]:
        raise ChartsiftError(
            f"{table.path}: is {' or '.join(likely)} the note's date? Say which with --date-column NAME, or none"
        )


def _id_from_content(cells: dict[str, str]) -> str:
    return hashlib.sha256(f"{cells.get('date', '')}\0{cells['text']}".encode(errors="replace")).hexdigest()[:12]


def _faulty_piece(row: Rejection, table: Table, dates: DateColumn) -> Piece | Rejection:
    """Were this a note's last line, the others would pass for the whole."""
    cells = dict(zip(table.keys, map(str.strip, row.cells), strict=False))
    try:
        ids = read_id(cells.get("patient_id", ""), "patient_id"), read_id(cells.get("note_id", ""), "note_id")
        # Prose that fills the columns is not to be quoted as an id.
        if " " in "".join(ids):
            return row
        return _piece(row.place, *ids, cells | {"text": ""}, dates)._replace(fault=row.cause)
    except ChartsiftError:
        return row


def _served(piece: Piece, dates: DateColumn, cell: str) -> Piece:
    try:
        return piece._replace(service_date=dates.read(cell))
    except BadDate as error:
        return piece._replace(fault=str(error))


def _piece(place: Place, patient_id: str, note_id: str, cells: dict[str, str], dates: DateColumn) -> Piece:
    """A faulty piece is kept with its fault, so that the rest of its note does not pass for the whole."""
    version = read_id(cells["version"], "NOTE_CSN_ID") if "version" in cells else ""
    line = re.fullmatch(r"(\d{1,9})(?:\.0+)?", cells.get("line", "1"))
    try:
        date, fault = dates.read(cells.get("date", "")), "" if line else "LINE is not a whole number"
    except BadDate as error:
        date, fault = None, str(error)
    return Piece(patient_id, note_id, version, int(line[1]) if line else 0, date, cells["text"], place, fault)
