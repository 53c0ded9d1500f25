"""A stand-in for a project, on which an import can be tried."""

import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from chartsift.store.project import Project

_WHOLE = ("patients", "note_versions", "fhir_notes", "retracted_notes", "questions", "suppressed", "properties")
_COPIES = (
    "notes select id, patient_id, note_id, date, revision, digest, '' from original.notes",
    "standing select * from original.standing where rank = 2",
    *(f"{name} select * from original.{name}" for name in _WHOLE),
)


@contextmanager
def stand_in(project: Project | None) -> Iterator[Project]:
    """It knows the project's notes by their digests, and its questions and reference labels. It is then deleted."""
    with (
        tempfile.TemporaryDirectory(prefix="chartsift-") as folder,
        Project(Path(folder, "dry-run.db"), create=True) as copy,
    ):
        copy.execute("pragma synchronous = off")
        if project:
            copy.execute("attach ? as original", [str(project.path)])
            for rows in _COPIES:
                copy.execute(f"insert or replace into main.{rows}")
            copy.execute("detach original")
        yield copy
