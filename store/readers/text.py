"""Bytes to text."""

import gzip
import io
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, TextIO, cast

from chartsift.engine.errors import ChartsiftError
from chartsift.store.readers.limits import LARGEST_DOCUMENT, LONGEST_CELL, TOO_LONG

_BLOCK = 1 << 18
_BYTES_JUDGED = 32
_BYTE_ORDER_MARK = "\ufeff"


@contextmanager
def open_bytes(path: Path) -> Iterator[IO[bytes]]:
    """A file's content, unpacked if it is gzipped."""
    if path.exists() and not path.is_file():
        kind = "a folder" if path.is_dir() else "a pipe or a device, which can be read only once"
        raise ChartsiftError(f"{path} is {kind}. Name a file")
    with path.open("rb") as file:
        try:
            yield cast("IO[bytes]", gzip.GzipFile(fileobj=file)) if file.peek(2).startswith(b"\x1f\x8b") else file
        except (EOFError, zlib.error, gzip.BadGzipFile):
            raise ChartsiftError(f"{path} is a damaged or unfinished gzip file") from None


def read_bytes(path: Path) -> bytes:
    with open_bytes(path) as file:
        content = file.read(LARGEST_DOCUMENT + 1)
    if len(content) > LARGEST_DOCUMENT:
        raise ChartsiftError(f"{path} is over the limit of {LARGEST_DOCUMENT // 10**6} MB for a file of its kind")
    return content


def encoding_of(content: bytes, name: object) -> str:
    if content.isascii():
        if content[:_BYTES_JUDGED].count(0) > _BYTES_JUDGED // 4:
            raise ChartsiftError(f"{name} is not text, or is UTF-16 with no byte-order mark. Save it as UTF-8")
        return "utf_8"
    import charset_normalizer

    # A note full of tables is no less text for being untidy, and a charset named inside one is not the file's.
    matches = charset_normalizer.from_bytes(
        content, cp_isolation=["utf_8", "utf_16", "cp1252"], threshold=10, preemptive_behaviour=False
    )
    if not matches:
        raise ChartsiftError(f"{name} is not text in UTF-8, UTF-16 or Windows-1252")
    # Left to its own taste, the library reads a lone "≥" as three letters of Windows-1252.
    return min(matches, key=lambda match: match.encoding != "utf_8").encoding


def read_text(path: Path) -> str:
    content = read_bytes(path)
    return content.decode(encoding_of(content, path)).removeprefix(_BYTE_ORDER_MARK)


class TextFile:
    """A text of any size, which can be read more than once."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._encoding = encoding_of(self._telling_block(), path)

    def head(self) -> str:
        with self._open() as file:
            return file.read(_BLOCK // 4)

    def lines(self) -> Iterator[str]:
        """With their line ends, as the file has them."""
        with self._open() as file:
            while line := file.readline(LONGEST_CELL + 1):
                if len(line) > LONGEST_CELL:
                    raise ChartsiftError(f"{self.path} has a line {TOO_LONG}")
                yield line

    @contextmanager
    def _open(self) -> Iterator[TextIO]:
        encoding = "utf_8_sig" if self._encoding == "utf_8" else self._encoding
        with open_bytes(self.path) as file:
            try:
                yield io.TextIOWrapper(file, encoding, newline="")
            except UnicodeDecodeError:
                raise ChartsiftError(f"{self.path} mixes text encodings, or is cut short. Save it as UTF-8") from None

    def _telling_block(self) -> bytes:
        """The first that goes beyond ASCII, which may come after any sample of a fixed size."""
        with open_bytes(self.path) as file:
            line_length = 0
            while (block := file.read(_BLOCK)) and block.isascii():
                line_length = 0 if b"\n" in block or b"\r" in block else line_length + len(block)
                if line_length > LONGEST_CELL:
                    break
            if block.isascii():
                file.seek(0)
                return file.read(_BYTES_JUDGED)
            sample = bytearray(block)
            while not sample[-2:].isascii() and len(sample) < 2 * _BLOCK and (rest_of_character := file.read(2)):
                sample += rest_of_character
        return bytes(sample)
