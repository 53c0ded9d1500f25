"""Backing a project up, while it is in use."""

from pathlib import Path

from chartsift.store.project import Project
from chartsift.store.snapshot import write_snapshot
from chartsift.store.workflows.progress import Listener, Progress, unheard
from chartsift.store.writers.whole_file import whole_file


def backup(project: Project, out: Path, *, force: bool = False, progress: Listener = unheard) -> str:
    """Returns an account for the user."""
    with whole_file(project, out, force=force) as scratch:
        write_snapshot(project, scratch, lambda done, total: progress(Progress(done, total, "pages")))
    return f"Backed up to {out}. It opens as any project does"
