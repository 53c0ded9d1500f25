"""A registry's table of patients: an id, the dates and facts that chartsift knows, and any other columns."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from contextlib import suppress
from functools import cached_property
from pathlib import Path

from chartsift.engine.errors import ChartsiftError
from chartsift.engine.records import Sex
from chartsift.engine.study.cells import decimal_mark, level_key, with_decimal_point
from chartsift.engine.study.vital_status import is_death_date, is_status_code
from chartsift.store.corpus.patients import DATES, Patient
from chartsift.store.readers.cells import is_missing, read_id
from chartsift.store.readers.dates import BadDate, DateColumn, DateOrder, UnsettledOrder
from chartsift.store.readers.rows import Place, Rejection, Skipped
from chartsift.store.readers.tables import read_table

LONGEST_CELL = 10_000

SPELLINGS = {
    "diagnosis_date": (
        *("date of diagnosis", "dx date", "date of dx", "date dx", "dx dt", "diag date", "diagnosis dt"),
        *("date of initial diagnosis", "date diagnosed", "diagnosed", "diagnosed on", "date diagnosis"),
    ),
    "index_date": ("date of index", "index dt", "as of", "as of date"),
    "birth_date": ("date of birth", "dob", "birth datetime", "birth dt", "born"),
    "sex": ("gender", "sex at birth", "patient sex", "gender source value"),
    "split": (),
}
_UNKNOWN_CODES = frozenset("3456789")
_TOTALS = {"total", "totals", "grand total"}
_SEXES: dict[str, Sex] = {"f": "female", "female": "female", "woman": "female"}
_SEXES |= {"m": "male", "male": "male", "man": "male"}


class _UnsettledCode(ChartsiftError):
    """A fault of the whole column, not of one row."""


class Registry:
    def __init__(
        self, path: Path, order: DateOrder | None = None, chosen: Mapping[str, str] | None = None, dead_code: str = ""
    ) -> None:
        self._dead_code = level_key(dead_code)
        self._table = read_table(path, ["patient_id"], SPELLINGS, chosen)
        self.headings = self._table.headings
        if "note_id" in self.headings:
            raise ChartsiftError(
                f"{path} has a note id, so it holds notes or labels. A patient table has a row a patient"
            )
        self._dates = {key: DateColumn(self._table, key, order, is_past=key == "birth_date") for key in DATES}
        self._other_dates = {
            key: DateColumn(self._table, key, order)
            for key in self.headings
            if key not in DATES and ("date" in key.split("_") or is_death_date(key))
        }

    def __iter__(self) -> Iterator[tuple[Place, Patient] | Rejection | Skipped]:
        yield from self._table.hidden_sheets
        for row in self._table:
            if isinstance(row, Rejection):
                yield row
                continue
            if level_key(row[1]["patient_id"]).rstrip(":") in _TOTALS:
                yield Skipped("Rows of totals")
                continue
            try:
                yield row[0], self._patient(row[1])
            except (UnsettledOrder, _UnsettledCode):
                raise
            except ChartsiftError as error:
                yield Rejection(row[0], str(error))

    def _patient(self, cells: dict[str, str]) -> Patient:
        patient_id = read_id(cells.pop("patient_id"), "patient_id")
        # "None" is an answer in a column such as insurance.
        given = {key: cell for key, cell in cells.items() if not is_missing(cell) or cell.lower() == "none"}
        dates = {}
        for key, column in self._dates.items():
            try:
                dates[key] = column.read(given.pop(key, ""))
            except BadDate as error:
                raise ChartsiftError(f"in {self.headings.get(key, key)}, {error}") from None
        split, sex = given.pop("split", "").lower() or None, _SEXES.get(level_key(given.get("sex", "")).rstrip("."))
        attributes = {key: self._attribute(key, cell) for key, cell in given.items() if not (key == "sex" and sex)}
        diagnosed, index, born = map(dates.get, DATES)
        if born and diagnosed and born > diagnosed:
            raise ChartsiftError(f"the birth date, read as {born}, is after the diagnosis")
        return Patient(patient_id, 0, diagnosed, index, born, sex, split, attributes)

    def _attribute(self, key: str, cell: str) -> str:
        """Dates and numbers are stored so that they can be compared. What cannot be read is kept as written."""
        if len(cell) > LONGEST_CELL:
            raise ChartsiftError(f"{self.headings.get(key, key)} is over the limit of {LONGEST_CELL:,} characters")
        if key in self._other_dates:
            with suppress(BadDate):
                try:
                    return str(self._other_dates[key].read(cell) or cell)
                except UnsettledOrder:
                    if is_death_date(key):
                        raise
                    del self._other_dates[key]
        if is_status_code(key, cell):
            return self._decoded(key, cell)
        if "," not in cell and "." not in cell:
            return cell
        # Whether 1,250 or 1.250 is more than a thousand shows in the rest of its column, or for 1.250 its file.
        has_commas = "," in self._decimal_marks[key] or ("," not in cell and self._decimal_marks[""] == {","})
        return with_decimal_point(cell) if has_commas else cell

    def _decoded(self, key: str, code: str) -> str:
        if not self._dead_code:
            raise _UnsettledCode(
                f"Does {code} mean dead or alive in column {self.headings.get(key, key)} of {self._table.path}?"
                " Registries differ. Give the code for dead, as in --dead-code 0"
            )
        return "dead" if level_key(code) == self._dead_code else "unknown" if code in _UNKNOWN_CODES else "alive"

    @cached_property
    def _decimal_marks(self) -> dict[str, set[str]]:
        """Of each column, and under "" of them all."""
        marks: dict[str, set[str]] = defaultdict(set)
        for row in self._table:
            for key, cell in () if isinstance(row, Rejection) else row[1].items():
                marks[key].update(decimal_mark(cell) if key != "patient_id" else "")
        marks[""] = set().union(*marks.values())
        return marks
