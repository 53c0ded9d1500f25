"""Removing a patient, so that neither text nor id is left anywhere in the file."""

import sqlite3

from chartsift.engine.errors import ChartsiftError
from chartsift.store.corpus.admission import suppress_patient
from chartsift.store.corpus.search import purge_index
from chartsift.store.project import Project
from chartsift.store.properties import get_property, set_property

TRACES_REMAIN = (
    "A withdrawal is unfinished: traces of the patient remain in the file. chartsift wipes them when it next can,"
    " which needs free space the size of the project and no other program reading it"
)
_UNFINISHED = "withdrawal unfinished"
_TABLES_OF_PATIENTS = """
    select tables.name from sqlite_master tables, pragma_table_info(tables.name) columns
    where tables.type = 'table' and columns.name = 'patient_id'
"""


def holdings(project: Project, patient_id: str) -> dict[str, int]:
    """How many rows each table has of a patient."""
    tables = [name for (name,) in project.execute(_TABLES_OF_PATIENTS)]
    counts = {
        name: project.count(f'select count(*) from "{name}" where patient_id = ?', [patient_id]) for name in tables
    }
    return {name: count for name, count in counts.items() if count}


def delete_patient(project: Project, patient_id: str) -> None:
    project.execute("pragma secure_delete = on")
    with project.transaction():
        project.execute("pragma defer_foreign_keys = on")
        if holdings(project, patient_id):
            suppress_patient(project, patient_id)
        for (table,) in project.execute(_TABLES_OF_PATIENTS).fetchall():
            project.execute(f'delete from "{table}" where patient_id = ?', [patient_id])
        set_property(project, _UNFINISHED, "yes")


def needs_scrubbing(project: Project) -> bool:
    return bool(get_property(project, _UNFINISHED))


def scrub(project: Project) -> None:
    """Deleted rows linger in the search index, in pages that once held them, and in the write-ahead log."""
    try:
        # First too, so that no rewrite is spent while a reader keeps the old pages alive.
        _empty_log(project)
        purge_index(project)
        project.execute("vacuum")
        _empty_log(project)
    except (sqlite3.OperationalError, ChartsiftError) as error:
        raise ChartsiftError(f"Could not rewrite the file: {error}. {TRACES_REMAIN}") from None
    set_property(project, _UNFINISHED, "")


def _empty_log(project: Project) -> None:
    if project.count("pragma wal_checkpoint(truncate)"):
        raise ChartsiftError("another program is reading it")
