"""A copy of a project as it stands. Copying the file itself would miss what is still in its write-ahead log."""

import sqlite3
from collections.abc import Callable
from contextlib import closing
from pathlib import Path

from chartsift.engine.errors import ChartsiftError
from chartsift.store.project import Project

PAGES_IN_STEP = 2000


def write_snapshot(project: Project, out: Path, on_step: Callable[[int, int], None]) -> None:
    """`on_step` is told how many pages are done, of how many."""
    # Outside one read, the copy would start again each time that someone saved a label.
    project.execute("begin")
    try:
        project.count("select count(*) from sources")
        with closing(sqlite3.connect(out)) as copy:
            project.connection.backup(
                copy, pages=PAGES_IN_STEP, progress=lambda _, left, total: on_step(total - left, total)
            )
    except sqlite3.OperationalError as error:
        raise ChartsiftError(f"Could not write the backup: {error}") from None
    finally:
        project.connection.rollback()
