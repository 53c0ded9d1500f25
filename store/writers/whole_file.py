"""A file is written whole or not at all, and never over the project or an input."""

import os
import tempfile
import zlib
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from chartsift.engine.errors import ChartsiftError
from chartsift.store.corpus.imported_files import was_imported
from chartsift.store.project import Project


@contextmanager
def whole_file(project: Project, out: Path, *, force: bool, inputs: Sequence[Path] = ()) -> Iterator[Path]:
    """A scratch path, readable by its owner alone, that becomes `out` if the block ends well."""
    check_target(project, out, force=force, inputs=inputs)
    prefix = f".chartsift-{zlib.crc32(os.fsencode(out.name)):08x}-"
    for left_by_a_kill in out.parent.glob(f"{prefix}*.part*"):
        left_by_a_kill.unlink(missing_ok=True)
    handle, name = tempfile.mkstemp(dir=out.parent, prefix=prefix, suffix=".part")
    scratch = Path(name)
    try:
        os.close(handle)
        yield scratch
        with scratch.open("r+b") as written:
            os.fsync(written.fileno())
        scratch.replace(out)
    finally:
        scratch.unlink(missing_ok=True)


def is_project_file(project: Project, path: Path) -> bool:
    """The project, or one of the files that SQLite keeps beside it, under any name."""
    own = os.path.realpath(project.path)
    beside = os.path.realpath(path) in (f"{own}-wal", f"{own}-shm", f"{own}-journal")
    return beside or (path.exists() and path.samefile(own))


def check_target(project: Project, out: Path, *, force: bool, inputs: Sequence[Path] = ()) -> None:
    if is_project_file(project, out):
        raise ChartsiftError(f"{out} is the project itself")
    if not out.parent.is_dir():
        raise ChartsiftError(f"There is no folder {out.parent}")
    if not out.exists():
        return
    if not out.is_file():
        raise ChartsiftError(f"{out} is {'a folder' if out.is_dir() else 'not an ordinary file'}. Name a file")
    if was_imported(project, out) or any(map(out.samefile, inputs)):
        raise ChartsiftError(f"{out} is a file that this project imports from. Choose another name")
    if not force:
        raise ChartsiftError(f"{out} exists. Choose another name, or replace it with --force")


@contextmanager
def whole_folder(project: Project, out: Path, ending: str, *, force: bool) -> Iterator[Path]:
    """The same for a folder. Only one that holds nothing but files with that ending is ever replaced."""
    out = out.resolve()
    if not out.parent.is_dir():
        raise ChartsiftError(f"There is no folder {out.parent}")
    if out.exists() and not out.is_dir():
        raise ChartsiftError(f"{out} is a file, and this format is a folder")
    if out == Path.cwd().resolve():
        raise ChartsiftError("Name a new folder, not the current one")
    for file in out.iterdir() if out.exists() else ():
        if file.suffix != ending or not file.is_file():
            raise ChartsiftError(f"{out} holds other files than {ending}. Name a new folder")
        check_target(project, file, force=force)
    with tempfile.TemporaryDirectory(dir=out.parent, prefix=".chartsift-", suffix=".part") as name:
        scratch = Path(name, "new")
        scratch.mkdir(mode=0o700)
        yield scratch
        if out.exists():
            out.rename(Path(name, "old"))
        scratch.rename(out)
