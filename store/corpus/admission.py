"""Whom an import may add: no one who withdrew, and no one whose id is another's without its leading zeros."""

import hashlib
import secrets
from functools import cached_property

from chartsift.engine.errors import ChartsiftError
from chartsift.store.project import Project
from chartsift.store.properties import get_property, set_property

WITHDRAWN = "its patient was withdrawn. `chartsift readmit` lets them be imported again"
_SALT = "suppression salt"


class Admission:
    """For one import. `distinct_ids` is the user's word that 007 and 7 are two patients."""

    def __init__(self, project: Project, *, distinct_ids: bool = False) -> None:
        self._project, self._distinct_ids = project, distinct_ids

    def refusal(self, patient_id: str) -> str | None:
        """Why this patient's rows are refused, if they are."""
        if self._project.count("select count(*) from patients where patient_id = ?", [patient_id]):
            return None
        if is_suppressed(self._project, patient_id):
            return WITHDRAWN
        if patient_id.isdigit() and not self._distinct_ids:
            twin = self._by_number.setdefault(loosely(patient_id), patient_id)
            if twin != patient_id:
                return (
                    f"patient {patient_id} is new, but the project has {twin}. Leading zeros were lost from one."
                    " If they are two patients, give --distinct-ids"
                )
        return None

    @cached_property
    def _by_number(self) -> dict[str, str]:
        sql = "select patient_id from patients where patient_id not glob '*[^0-9]*'"
        return {loosely(id_): id_ for (id_,) in self._project.execute(sql)}


def loosely(patient_id: str) -> str:
    """An id without what a spreadsheet or a typist loses: leading zeros, and case."""
    return patient_id.lstrip("0").casefold()


def suppress_patient(project: Project, patient_id: str) -> None:
    with project.transaction():
        set_property(project, _SALT, get_property(project, _SALT) or secrets.token_hex(16))
        project.execute("insert or ignore into suppressed values (?)", [_digest(project, patient_id)])


def is_suppressed(project: Project, patient_id: str) -> bool:
    return bool(project.count("select count(*) from suppressed where id_digest = ?", [_digest(project, patient_id)]))


def lift_suppression(project: Project, patient_id: str) -> None:
    with project.transaction():
        if not project.execute("delete from suppressed where id_digest = ?", [_digest(project, patient_id)]).rowcount:
            raise ChartsiftError(f"Patient {patient_id} is not among those withdrawn")


def _digest(project: Project, patient_id: str) -> bytes:
    return hashlib.sha256(f"{get_property(project, _SALT)}\0{loosely(patient_id)}".encode(errors="replace")).digest()
