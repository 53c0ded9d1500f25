"""The charts that each pass read. One that has not changed, and whose marks are known, is not read again."""

import datetime
from collections.abc import Iterable, Mapping

import msgspec

from chartsift.engine.questions.criteria import Criterion
from chartsift.engine.trials.outlook import Marked
from chartsift.store.project import Project
from chartsift.store.trials.history import cells_of

_FINGERPRINT = "digest" + "".join(
    f" || ' ' || coalesce({column}, '')" for column in ("birth_date", "sex", "death_date", "vital_status")
)


def chart_fingerprints(project: Project) -> dict[str, str]:
    sql = f"select patient_id, {_FINGERPRINT} from patients where note_count + row_count order by 1"
    return dict(project.execute(sql))


def unchanged_charts(project: Project, pass_: int | None, on: datetime.date = datetime.date.min) -> dict[str, bool]:
    """The patients whose marks from a pass are known for a day, each with whether they are in hospice."""
    sql = f"""
        select patient_id, in_hospice from screened_charts join patients using (patient_id)
        where pass = ? and known_until > ? and fingerprint = {_FINGERPRINT}
    """
    return {patient_id: bool(flag) for patient_id, flag in project.execute(sql, (pass_, on.isoformat()))}


def patients_in_pass(project: Project, pass_: int | None) -> set[str]:
    return {id_ for (id_,) in project.execute("select patient_id from screened_charts where pass = ?", [pass_])}


def add_pass(
    project: Project, earlier: int | None, carried: Iterable[str], read: Iterable[tuple[str, str, datetime.date, bool]]
) -> int:
    """Of the charts that are carried over from an earlier pass, and those that were read."""
    pass_ = 1 + project.count("select max(pass) from screenings")
    sql = """
        insert into screened_charts select ?, patient_id, fingerprint, known_until, in_hospice
        from screened_charts where pass = ? and patient_id = ?
    """
    project.connection.executemany(sql, ((pass_, earlier, patient_id) for patient_id in carried))
    sql = "insert into screened_charts select ?, patient_id, ?, ?, ? from patients where patient_id = ?"
    rows = ((pass_, fingerprint, day.isoformat(), flag, patient_id) for patient_id, fingerprint, day, flag in read)
    project.connection.executemany(sql, rows)
    return pass_


def put_later_marks(project: Project, screening: int, marks: Iterable[tuple[str, datetime.date, Marked]]) -> None:
    """Each with its patient, and the day from which it holds."""
    sql = "insert into later_marks select ?, patient_id, ?, ?, ?, ? from patients where patient_id = ?"
    rows = ((screening, day.isoformat(), *cells_of(marked), id_) for id_, day, marked in marks)
    project.connection.executemany(sql, rows)


def carry_marks(project: Project, earlier: int, screening: int, as_of: datetime.date, read_again: str) -> None:
    """`read_again` lists, as JSON, the patients whose marks are not carried over."""
    carried = "screening = :earlier and patient_id not in (select value from json_each(:read_again))"
    given = {"earlier": earlier, "screening": screening, "day": as_of.isoformat(), "read_again": read_again}
    select = "select :screening, patient_id, marks, eligible_from, doubts"
    for sql in (
        f"insert into screened {select} from screened where {carried}",
        f"insert or replace into screened {select} from later_marks where {carried} and day <= :day order by day",
        f"update later_marks set screening = :screening where {carried} and day > :day",
    ):
        project.execute(sql, given)


def forget_old_passes(project: Project) -> None:
    project.execute(
        "delete from screened_charts where pass not in (select pass from screenings where pass is not null)"
    )


def read_criteria(project: Project, ruleset: int) -> dict[tuple[str, int], Criterion]:
    """By id and version."""
    rows = project.execute("select question, version, criterion from read_criteria where ruleset = ?", [ruleset])
    return {(id_, version): msgspec.json.decode(criterion, type=Criterion) for id_, version, criterion in rows}


def keep_criteria(project: Project, ruleset: int, criteria: Mapping[tuple[str, int], Criterion]) -> None:
    rows = ((*key, ruleset, msgspec.json.encode(criterion).decode()) for key, criterion in criteria.items())
    with project.transaction():
        project.connection.executemany("insert or replace into read_criteria values (?, ?, ?, ?)", rows)
