"""The patient table: what a registry says of each patient, who may have no notes."""

import datetime
from collections.abc import Iterable, Iterator
from typing import Any

import msgspec

from chartsift.engine.records import Sex
from chartsift.engine.study.vital_status import Death, death_in, is_status_code, is_status_column
from chartsift.store.corpus.notes import date_from
from chartsift.store.project import Project

DATES = ("diagnosis_date", "index_date", "birth_date")
FACTS = (*DATES, "sex", "split")
AGE = "age"

_DEATH = ("death_date", "vital_status")
_SELECT = f"select patient_id, note_count, {', '.join(FACTS)}, attributes from patients"
_decode_attributes = msgspec.json.Decoder(dict[str, str]).decode


class Patient(msgspec.Struct, frozen=True, gc=False):
    patient_id: str
    note_count: int = 0
    diagnosis_date: datetime.date | None = None
    index_date: datetime.date | None = None
    birth_date: datetime.date | None = None
    sex: Sex | None = None
    split: str | None = None
    attributes: dict[str, str] = {}
    """The registry's other columns. A sex that is neither female nor male is kept here, as written."""

    @property
    def death(self) -> Death:
        """What the attributes say of it, which is also kept in the columns `death_date` and `vital_status`."""
        return death_in(self.attributes)

    def stored(self, column: str) -> str:
        """A cell as it was imported, or the empty string."""
        fact = getattr(self, column) if column in FACTS or column == "patient_id" else None
        return str(fact) if fact else self.attributes.get(column, "")

    def cell(self, column: str) -> str:
        """The same, but age, unless the registry gives it, is in whole years at diagnosis or else the index date."""
        born, then = self.birth_date, self.diagnosis_date or self.index_date
        if column == AGE and AGE not in self.attributes and born and then and born <= then:
            return str(then.year - born.year - ((then.month, then.day) < (born.month, born.day)))
        return self.stored(column)


def _patient_from(row: tuple[Any, ...]) -> Patient:
    diagnosed, index, born = map(date_from, row[2:5])
    return Patient(row[0], row[1], diagnosed, index, born, row[5], row[6], _decode_attributes(row[7]))


def find_patient(project: Project, patient_id: str) -> Patient | None:
    row = project.execute(f"{_SELECT} where patient_id = ?", [patient_id]).fetchone()
    return _patient_from(row) if row else None


def iter_patients(project: Project) -> Iterator[Patient]:
    return map(_patient_from, project.execute(f"{_SELECT} order by patient_id"))


def patient_columns(project: Project) -> list[str]:
    """The columns that hold something, besides the id."""
    counts = project.execute(f"select {', '.join(f'count({fact})' for fact in FACTS)} from patients").fetchone()
    facts = [fact for fact, count in zip(FACTS, counts, strict=True) if count]
    age = [AGE] if "birth_date" in facts and {"diagnosis_date", "index_date"} & set(facts) else []
    own = [name for (name,) in project.execute("select name from patient_columns order by rowid")]
    return list(dict.fromkeys([*facts, *age, *own]))


def put_patient(project: Project, patient: Patient) -> None:
    """Store a patient's facts and attributes in place of those that were there."""
    columns = (*FACTS, *_DEATH, "attributes")
    sql = f"""
        insert into patients (patient_id, {", ".join(columns)}) values (?{", ?" * len(columns)})
        on conflict do update set {", ".join(f"{column} = excluded.{column}" for column in columns)}
    """
    facts = (fact and str(fact) for fact in (*(getattr(patient, name) for name in FACTS), *patient.death))
    project.execute(sql, (patient.patient_id, *facts, msgspec.json.encode(patient.attributes).decode()))


def report_death(project: Project, patient_id: str, cells: dict[str, str]) -> None:
    """A source that knows of no death does not undo another's."""
    known = cells and find_patient(project, patient_id)
    if known and (known.death.status != "dead" or death_in(cells).date):
        put_patient(project, msgspec.structs.replace(known, attributes=known.attributes | cells))
        add_columns(project, cells)


def coded_status_notice(project: Project) -> str:
    """Format 1 kept a vital status of 0 or 1 without asking which is dead."""
    sql = """
        select min(patient_id), value from patients, json_each(attributes)
        where key = ? and vital_status is not 'dead' group by value
    """
    for column in filter(is_status_column, [name for (name,) in project.execute("select name from patient_columns")]):
        for patient_id, cell in project.execute(sql, [column]).fetchall():
            if is_status_code(column, cell):
                return (
                    f"Patient {patient_id} has {column} {cell}, which may mean dead, so no trial lists candidates."
                    " Import the patient table again, with --dead-code and --update"
                )
    return ""


def mark_fhir_id(project: Project, patient_id: str) -> None:
    project.execute("update patients set is_fhir_id = 1 where patient_id = ? and not is_fhir_id", [patient_id])


def add_columns(project: Project, names: Iterable[str]) -> None:
    project.connection.executemany("insert or ignore into patient_columns values (?)", ([name] for name in names))


def set_patient_facts(
    project: Project,
    patient_id: str,
    *,
    birth_date: datetime.date | None = None,
    sex: Sex | None = None,
    split: str | None = None,
) -> None:
    """Set the facts that are given and keep the rest. The patient need have no notes yet."""
    sql = """
        insert into patients (patient_id, birth_date, sex, split) values (?1, ?2, ?3, ?4) on conflict do update
        set birth_date = coalesce(?2, birth_date), sex = coalesce(?3, sex), split = coalesce(?4, split)
    """
    with project.transaction():
        project.execute(sql, (patient_id, birth_date and birth_date.isoformat(), sex, split))
