"""Taking structured rows in. A retracted row leaves its chart, and is kept for the evidence that points to it."""

import hashlib
from typing import NamedTuple

from chartsift.store.project import Project


class NewRow(NamedTuple):
    patient_id: str
    date: str | None
    end_date: str | None
    kind: str
    name: str
    code: str = ""
    value: str = ""
    unit: str = ""
    normal_range: str = ""
    source_id: str = ""
    """Its source's own id, by which a later version replaces it. After a # comes the number of a component."""

    @property
    def digest(self) -> int:
        return int.from_bytes(hashlib.sha256(repr(self[1:]).encode()).digest()[:7])


_COLUMNS = f"fact_rows (digest, is_retracted, {', '.join(NewRow._fields)}) values (?, ?{', ?' * len(NewRow._fields)})"


def add_row(project: Project, row: NewRow) -> bool:
    """Whether it is new. One that was replaced or retracted does not come back."""
    digest = row.digest
    is_new = bool(project.execute(f"insert or ignore into {_COLUMNS}", (digest, 0, *row)).rowcount)
    if is_new and row.source_id:
        sql = """
            update fact_rows set is_retracted = 1
            where patient_id = ? and source_id = ? and source_id != '' and digest != ?
        """
        project.execute(sql, (row.patient_id, row.source_id, digest))
    return is_new


def retract_row(project: Project, row: NewRow) -> None:
    project.execute("insert or ignore into patients (patient_id) values (?)", [row.patient_id])
    project.execute(f"insert into {_COLUMNS} on conflict do update set is_retracted = 1", (row.digest, 1, *row))
    if whole := row.source_id.partition("#")[0]:
        sql = """
            update fact_rows set is_retracted = 1
            where patient_id = ?1 and source_id != '' and (source_id = ?2 or source_id between ?2 || '#' and ?2 || '$')
        """
        project.execute(sql, (row.patient_id, whole))


def any_rows(project: Project) -> bool:
    return bool(project.count("select exists (select 1 from fact_rows)"))
