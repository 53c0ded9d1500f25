"""Backing a project up, while it is in use."""

from pathlib import Path

from chartsift.engine.errors import ChartsiftError
from chartsift.store.corpus.integrity import is_intact
from chartsift.store.corpus.withdrawal import needs_scrubbing, scrub
from chartsift.store.project import DAMAGED, Project
from chartsift.store.snapshot import write_snapshot
from chartsift.store.workflows.progress import Listener, Progress, unheard
from chartsift.store.writers.whole_file import whole_file


def backup(project: Project, out: Path, *, force: bool = False, progress: Listener = unheard) -> str:
    """Returns an account for the user."""
    with whole_file(project, out, force=force) as scratch:
        # SQLite would apply the old file's log to the new one.
        if log := next(filter(Path.exists, (Path(f"{out}-wal"), Path(f"{out}-journal"))), None):
            raise ChartsiftError(f"{out} is open, or was not closed, as {log} is there. Choose another name")
        write_snapshot(project, scratch, lambda done, total: progress(Progress(done, total, "pages")))
        with Project(scratch) as copy:
            if not is_intact(copy):
                raise ChartsiftError(f"No backup was written, as {project.path} {DAMAGED}")
            if had_traces := needs_scrubbing(copy):
                scrub(copy)
    traces = ". A withdrawal is unfinished in the project, but the backup holds no trace of that patient"
    return f"Backed up to {out}. It opens as any project does{traces * had_traces}"
