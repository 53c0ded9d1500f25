"""A stand-in for a project, on which an import can be tried."""

import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from chartsift.store.project import Project

_WHOLE = ("patients", "questions", "suppressed", "properties")
_OF_SOURCES = ("note_versions", "fhir_notes", "fhir_texts", "retracted_notes")
_COPIES = {
    "fact_rows (patient_id, digest, name)": "select patient_id, digest, '' from fact_rows",
    "notes": "select id, patient_id, note_id, date, revision, digest, '' from notes",
    "standing": "select * from standing where rank = 2",
    **{name: f"select * from {name}" for name in (*_WHOLE, *_OF_SOURCES)},
}


@contextmanager
def stand_in(project: Project | None) -> Iterator[Project]:
    """It knows the project's notes by their digests, and its questions and reference labels. It is then deleted."""
    with (
        tempfile.TemporaryDirectory(prefix="chartsift-") as folder,
        Project(Path(folder, "dry-run.db"), create=True) as copy,
    ):
        copy.execute("pragma synchronous = off")
        if project:
            with copy.transaction():
                for table, sql in _COPIES.items():
                    rows = project.execute(sql)
                    places = ", ".join("?" * len(rows.description))
                    copy.connection.executemany(f"insert or replace into {table} values ({places})", rows)
        yield copy
