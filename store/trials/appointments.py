"""The days on which patients are due in clinic."""

import datetime
from collections import defaultdict

from chartsift.store.project import Project

WEEK = datetime.timedelta(7)


def add_appointment(project: Project, patient_id: str, day: datetime.date) -> bool:
    """Whether it is new."""
    project.execute("insert or ignore into patients (patient_id) values (?)", [patient_id])
    return bool(project.execute("insert or ignore into appointments values (?, ?)", (patient_id, str(day))).rowcount)


def cancel_appointment(project: Project, patient_id: str, day: datetime.date) -> None:
    project.execute("delete from appointments where patient_id = ? and date = ?", (patient_id, str(day)))


def appointments_from(project: Project, day: datetime.date) -> dict[str, list[datetime.date]]:
    """Each patient's, soonest first."""
    found = defaultdict(list)
    sql = "select patient_id, date from appointments where date >= ? order by date"
    for patient_id, date in project.execute(sql, [str(day)]):
        found[patient_id].append(datetime.date.fromisoformat(date))
    return dict(found)
