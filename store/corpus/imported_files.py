"""Which files a project has imported."""

import hashlib
import os
from collections.abc import Iterable
from pathlib import Path

from chartsift.store.project import Project


def remember_imported(project: Project, paths: Iterable[Path]) -> None:
    digests = [[_digest(path)] for path in paths]
    with project.transaction():
        project.connection.executemany("insert or ignore into imported_files values (?)", digests)


def was_imported(project: Project, path: Path) -> bool:
    return bool(project.count("select count(*) from imported_files where path_digest = ?", [_digest(path)]))


def _digest(path: Path) -> bytes:
    return hashlib.sha256(os.fsencode(path.resolve())).digest()[:16]
