"""The tables of a terminology's release, in a folder or a zip, at any depth."""

import gzip
import zipfile
import zlib
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from functools import partial
from pathlib import Path, PurePosixPath
from typing import IO, NamedTuple

from chartsift.engine.errors import ChartsiftError

_LINES_BETWEEN_REPORTS = 50_000


class ReleaseFile(NamedTuple):
    name: str
    open: Callable[[], IO[bytes]]


@contextmanager
def release_files(path: Path) -> Iterator[list[ReleaseFile]]:
    """Every file of the release. A full UMLS release keeps its tables in inner zips, named *-meta.nlm."""
    if not path.exists():
        raise ChartsiftError("there is no such file or folder")
    if not (path.is_dir() or zipfile.is_zipfile(path)):
        raise ChartsiftError("it is neither a folder nor a whole zip file")
    with ExitStack() as stack:

        def inside(archive: IO[bytes] | Path) -> list[ReleaseFile]:
            opened = stack.enter_context(zipfile.ZipFile(archive))
            return [ReleaseFile(PurePosixPath(name).name, partial(opened.open, name)) for name in opened.namelist()]

        try:
            if path.is_dir():
                files = [ReleaseFile(file.name, partial(_open, file)) for file in path.rglob("*") if file.is_file()]
            else:
                files = inside(path)
            inner = (stack.enter_context(file.open()) for file in files if file.name.endswith("-meta.nlm"))
            yield sorted([*files, *(file for archive in inner for file in inside(archive))], key=lambda file: file.name)
        except (zipfile.BadZipFile, gzip.BadGzipFile, zlib.error, EOFError) as error:
            raise ChartsiftError(f"it is damaged or cut short ({error})") from error


def _open(file: Path) -> IO[bytes]:
    return file.open("rb")


def rows(
    parts: Sequence[ReleaseFile], separator: str, width: int | None, report: Callable[[int], object]
) -> Iterator[list[str]]:
    """The rows of a table that may have been cut into parts, mid-line. Without `width`, the first row sets it."""
    for number, line in enumerate(_lines(parts), 1):
        try:
            cells = line.decode("utf-8-sig" if number == 1 else "utf-8").rstrip("\r\n").split(separator)
        except UnicodeDecodeError:
            raise ChartsiftError(f"line {number:,} of {parts[0].name} is not UTF-8") from None
        width = width or len(cells)
        if len(cells) == width:
            yield cells
        elif line.strip():
            raise ChartsiftError(
                f"line {number:,} of {parts[0].name} has {len(cells)} fields, not {width}: it is damaged or cut short"
            )
        if not number % _LINES_BETWEEN_REPORTS:
            report(_LINES_BETWEEN_REPORTS)


def _lines(parts: Sequence[ReleaseFile]) -> Iterator[bytes]:
    rest = b""
    for part in parts:
        with part.open() as file:
            for line in gzip.GzipFile(fileobj=file) if part.name.endswith(".gz") else file:
                if line.endswith(b"\n"):
                    yield rest + line
                    rest = b""
                else:
                    rest += line
    if rest:
        yield rest
