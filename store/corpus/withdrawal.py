"""Removing a patient, so that neither text nor id is left anywhere in the file."""

import sqlite3

from chartsift.engine.errors import ChartsiftError
from chartsift.store.corpus.search import purge_index
from chartsift.store.project import Project
from chartsift.store.properties import get_property, set_property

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
        for (table,) in project.execute(_TABLES_OF_PATIENTS).fetchall():
            project.execute(f'delete from "{table}" where patient_id = ?', [patient_id])
        set_property(project, _UNFINISHED, "yes")


def needs_scrubbing(project: Project) -> bool:
    return bool(get_property(project, _UNFINISHED))


def scrub(project: Project) -> None:
    """Deleted rows linger in the search index, in pages that once held them, and in the write-ahead log."""
    again = "The patient is removed, but traces remain in the file until withdraw is given again"
    purge_index(project)
    try:
        project.execute("vacuum")
        is_busy = project.count("pragma wal_checkpoint(truncate)")
    except sqlite3.OperationalError as error:
        raise ChartsiftError(f"Could not rewrite {project.path}: {error}. {again}") from None
    if is_busy:
        raise ChartsiftError(f"Another program is reading {project.path}. {again}")
    set_property(project, _UNFINISHED, "")
