"""The pre-screening log: what was done about each candidate, by whom and when. Entries are only ever added."""

import datetime
from enum import StrEnum
from typing import NamedTuple

from chartsift.engine.errors import ChartsiftError
from chartsift.store.corpus.notes import date_from
from chartsift.store.project import Project
from chartsift.store.trials.protocols import Trial


class Status(StrEnum):
    TO_APPROACH = "to-approach"
    APPROACHED = "approached"
    DECLINED = "declined"
    ENROLLED = "enrolled"
    NOT_SUITABLE = "not-suitable"
    LOOK_AGAIN = "look-again"


class LogEntry(NamedTuple):
    trial: str
    patient_id: str
    status: Status
    look_again_on: datetime.date | None
    comment: str
    reviewer: str
    made_at: str

    def __str__(self) -> str:
        return self.status.replace("-", " ") + (f" on {self.look_again_on}" if self.look_again_on else "")

    def is_settled(self, as_of: datetime.date | None) -> bool:
        if self.look_again_on:
            return not as_of or as_of < self.look_again_on
        return self.status in (Status.DECLINED, Status.ENROLLED, Status.NOT_SUITABLE)


def add_entry(
    project: Project,
    trial: Trial,
    patient_id: str,
    status: Status,
    reviewer: str,
    on: datetime.date | None = None,
    comment: str = "",
) -> None:
    if (status is Status.LOOK_AGAIN) != bool(on):
        raise ChartsiftError("Give the day on which to look again" if not on else "Only look-again takes a day")
    sql = """
        insert into prescreening_log (trial, patient_id, status, look_again_on, comment, reviewer)
        select ?, patient_id, ?, ?, ?, ? from patients where patient_id = ?
    """
    with project.transaction():
        if not project.execute(sql, (trial.id, status, on and on.isoformat(), comment, reviewer, patient_id)).rowcount:
            raise ChartsiftError(f"The project has no patient {patient_id}")


def list_entries(project: Project, trial: Trial | None = None) -> list[LogEntry]:
    """Oldest first. The time is local."""
    sql = """
        select trial, patient_id, status, look_again_on, comment, reviewer, datetime(made_at, 'localtime')
        from prescreening_log where trial = coalesce(?, trial) order by id
    """
    rows = project.execute(sql, [trial and trial.id])
    return [LogEntry(id_, patient, Status(status), date_from(on), *rest) for id_, patient, status, on, *rest in rows]
