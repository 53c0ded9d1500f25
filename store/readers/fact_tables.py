"""Long tables of results, drugs, diagnoses and the like: plain, Synthea's, Clarity's and OMOP's."""

import re
import sqlite3
from collections.abc import Iterator, Mapping
from functools import lru_cache, partial
from pathlib import Path

from chartsift.engine.errors import ChartsiftError
from chartsift.engine.records import Sex
from chartsift.store.corpus.fact_rows import NewRow
from chartsift.store.readers.cells import read_id
from chartsift.store.readers.columns import Columns
from chartsift.store.readers.dates import DateColumn, DateOrder, UnsettledOrder
from chartsift.store.readers.rows import FoundPatient, FoundRow, Rejection, Skipped
from chartsift.store.readers.tables import Table, stem_of

LONGEST_CELL = 1000
_OMOP = ("measurement", "condition", "drug", "procedure", "observation")
SPELLINGS = {
    "date": (
        *("specimen taken time", "specimn taken time", "collection date", "collected", "result date", "result time"),
        *("recorded time", "start date", "start", "onset date", "noted date", "date noted", "taken time", "proc date"),
        *("measurement date", "condition start date", "drug exposure start date", "procedure date", "observation date"),
        *("ordering date", "order date", "contact date"),
    ),
    "end_date": ("stop", "stop date", "end", "resolved date", "condition end date", "drug exposure end date"),
    "discontinued": ("discon time", "discontinued date"),
    "name": (
        *(
            "component name",
            "flo meas name",
            "dx name",
            "allergen name",
            "medication name",
            "generic name",
            "proc name",
        ),
        *("test name", "lab name", "drug name", "description", "test", "medication", "drug", "diagnosis", "procedure"),
        *("allergen", "gene", "component", "concept name"),
    ),
    "code": ("current icd10 list", "icd10", "icd10 code", "icd code", "dx code", "snomed", "loinc", "loinc code"),
    "value": ("ord value", "meas value", "result", "result value", "value as number", "ord num value", "variant"),
    "unit": ("units", "reference unit", "unit source value"),
    "normal_range": ("reference range", "ref range", "ref normal vals"),
    "normal_low": ("reference low", "range low", "ref low"),
    "normal_high": ("reference high", "range high", "ref high"),
    "kind": (),
    "status": (
        *("result status c name", "lab status c name", "problem status c name", "alrgy status c name", "result status"),
        *("order status c name", "problem status", "order status", "lab status", "verification status"),
        *("problem status c", "order status c", "alrgy status c"),
    ),
    "concept_id": tuple(f"{table} concept id" for table in _OMOP),
    "source_value": tuple(f"{table} source value" for table in _OMOP),
    "order_id": ("order med id",),
}
_OF_PEOPLE = {
    "patient_id": ("person id", "id"),
    "birth_date": ("birth datetime",),
    "death_date": (),
    "sex": ("gender", "gender concept id"),
}
_KINDS = {
    "allergy": "allerg|alrgy|intoleran",
    "family": "family",
    "drug": r"drug|medic(?!al)|(?<![a-z])meds?(?![a-z])|prescri",
    "diagnosis": "diagnos|condition|problem|dx",
    "procedure": "procedure|surg",
}
_IS_RETRACTED = re.compile(r"(?i)cancel|error|delet|refut|void|retract|ruled.out|not.(?:done|given|taken)|invalid")
_HAS_ENDED = re.compile(r"(?i)stop|discontinu|resolved|inactive|expired")
_SEXES: dict[str, Sex] = {
    "f": "female",
    "female": "female",
    "8532": "female",
    "m": "male",
    "male": "male",
    "8507": "male",
}
_KIND_SAID_BY_CONCEPT = {"allerg": "allergy", "family history": "family"}


class _UnsettledStatus(ChartsiftError):
    """A fault of the whole column, not of one row."""


class Concepts:
    """OMOP's CONCEPT table, kept in a temporary file that has no name."""

    def __init__(self) -> None:
        self._connection = sqlite3.connect("")
        self._connection.execute("create table concepts (id text primary key, name, code) without rowid")
        self.named = lru_cache(maxsize=1 << 15)(self._named)

    def add(self, path: Path) -> None:
        rows = (
            row[1] for row in Table(path, Columns(["concept_id", "concept_name"])) if not isinstance(row, Rejection)
        )
        cells = ((row["concept_id"], row["concept_name"], row.get("concept_code", "")) for row in rows)
        self._connection.executemany("insert or ignore into concepts values (?, ?, ?)", cells)

    def close(self) -> None:
        self._connection.close()

    def _named(self, id_: str) -> tuple[str, str]:
        """Its name and code. Concept 0 is no concept."""
        sql = "select name, code from concepts where id = ? and id != '0'"
        return self._connection.execute(sql, [id_]).fetchone() or ("", "")


def fact_table(path: Path, chosen: Mapping[str, str]) -> Table:
    return Table(path, Columns(["patient_id", "date"], SPELLINGS, chosen))


def is_concept_table(table: Table) -> bool:
    return "patient_id" not in table.fields and "vocabulary_id" in table.headings and "name" in table.fields


def read_fact_table(
    table: Table, order: DateOrder | None, concepts: Concepts
) -> Iterator[FoundRow | Rejection | Skipped]:
    table.check("Name them with --patient-column and --date-column")
    if not {"name", "code", "concept_id"} & table.fields.keys():
        raise ChartsiftError(f"{table.path} has no column for name. Name it with --name-column")
    dates = {key: DateColumn(table, key, order) for key in ("date", "end_date", "discontinued")}
    headings = (table.fields.get(key, "") for key in ("name", "concept_id", "order_id"))
    row_of = partial(_row, dates, concepts, kind_of(" ".join(headings)) or kind_of(stem_of(table.path)))
    yield from table.hidden_sheets
    for row in table:
        if isinstance(row, Rejection):
            yield row
            continue
        try:
            status = row[1].get("status", "")
            if status.isdigit():
                cause = f"Does {status} in column {table.fields['status']} of {table.path} retract a row?"
                raise _UnsettledStatus(f"{cause} Export the status in words")
            yield FoundRow(row[0], row_of(row[1]), bool(status and _IS_RETRACTED.search(status)))
        except (UnsettledOrder, _UnsettledStatus):
            raise
        except ChartsiftError as error:
            yield Rejection(row[0], str(error))


def people_table(path: Path) -> Table:
    """Synthea's patients, or OMOP's PERSON or DEATH, which come in the same folder as their rows."""
    return Table(path, Columns(["patient_id"], _OF_PEOPLE))


def read_people(table: Table, order: DateOrder | None) -> Iterator[FoundPatient | Rejection]:
    births, deaths = DateColumn(table, "birth_date", order, is_past=True), DateColumn(table, "death_date", order)
    for row in table:
        if isinstance(row, Rejection):
            yield row
            continue
        place, cells = row
        try:
            born, died = births.read(cells.get("birth_date", "")), deaths.read(cells.get("death_date", ""))
            death = {"death_date": str(died), "vital_status": "dead"} if died else {}
            sex = _SEXES.get(cells.get("sex", "").lower())
            yield FoundPatient(place, read_id(cells["patient_id"], "patient_id"), born, sex, death)
        except UnsettledOrder:
            raise
        except ChartsiftError as error:
            yield Rejection(place, str(error))


@lru_cache(maxsize=256)
def kind_of(words: str) -> str:
    """Empty for a result, and for words that name several kinds."""
    kinds = [kind for kind, pattern in _KINDS.items() if re.search(pattern, words.lower())]
    return kinds[0] if len(kinds) == 1 or kinds[:1] in (["allergy"], ["family"]) else ""


def _row(dates: Mapping[str, DateColumn], concepts: Concepts, kind: str, cells: dict[str, str]) -> NewRow:
    cell = cells.get
    name, code, value, unit = cell("name", ""), cell("code", ""), cell("value", ""), cell("unit", "")
    if "concept_id" in cells:
        known, code = concepts.named(cells["concept_id"])
        name, source = name or known or cell("source_value", ""), cell("source_value", "")
        # A source's ICD code is understood with no release of SNOMED CT.
        code = source if kind == "diagnosis" and source[:1].isalpha() and source[1:3].isdigit() else code
        operator = concepts.named(cell("operator_concept_id", "0"))[0].strip("=")
        value = value and operator + value
        value = value or concepts.named(cell("value_as_concept_id", "0"))[0] or cell("value_as_string", "")
        unit = concepts.named(cell("unit_concept_id", "0"))[1] or unit
        kind = next((said for words, said in _KIND_SAID_BY_CONCEPT.items() if name.lower().startswith(words)), kind)
    if not (name := name or code):
        raise ChartsiftError(
            "its concept is unknown. Import CONCEPT with it" if "concept_id" in cells else "name is empty"
        )
    if len(name) + len(value) > LONGEST_CELL:
        raise ChartsiftError(f"name and value are over {LONGEST_CELL:,} characters. Import text as notes")
    date, end = dates["date"].read(cells["date"]), dates["end_date"].read(cell("end_date", ""))
    if stopped := cell("discontinued") and dates["discontinued"].read(cells["discontinued"]):
        end = min(end or stopped, stopped)
    if not end and (status := cell("status")) and _HAS_ENDED.search(status):
        end = date
    low, high = cell("normal_low", ""), cell("normal_high", "")
    normal = cell("normal_range") or (f"{low}-{high}" if low and high else f"<{high}" if high else low and f">{low}")
    kind = kind_of(cells["kind"]) if cell("kind") else kind
    patient_id, order = read_id(cells["patient_id"], "patient_id"), cell("order_id", "")
    days = str(date) if date else None, str(end) if end else None
    return NewRow(patient_id, *days, kind, name, code, value, unit, normal, order)
