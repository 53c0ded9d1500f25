"""A file is written whole or not at all."""

import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from chartsift.engine.errors import ChartsiftError
from chartsift.store.project import Project


@contextmanager
def whole_file(project: Project, out: Path, *, force: bool) -> Iterator[Path]:
    """A scratch path, readable by its owner alone, that becomes `out` if the block ends well."""
    own = project.path.resolve()
    if out.resolve() in {own.with_name(own.name + suffix) for suffix in ("", "-wal", "-shm")}:
        raise ChartsiftError(f"{out} is the project itself")
    if out.exists() and not force:
        raise ChartsiftError(f"{out} exists. Choose another name, or replace it with --force")
    if not out.parent.is_dir():
        raise ChartsiftError(f"There is no folder {out.parent}")
    handle, name = tempfile.mkstemp(dir=out.parent, prefix=f".{out.name}.", suffix=".part")
    os.close(handle)
    scratch = Path(name)
    try:
        yield scratch
        scratch.replace(out)
    finally:
        scratch.unlink(missing_ok=True)
