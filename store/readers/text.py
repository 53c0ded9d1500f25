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
_BYTE_ORDER_MARK = "\ufeff"


@contextmanager
def open_bytes(path: Path) -> Iterator[IO[bytes]]:
    """A file's content, unpacked if it is gzipped."""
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
        self._encoding = encoding_of(self._first_block_beyond_ascii(), path)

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

    def _first_block_beyond_ascii(self) -> bytes:
        """The first accent may come after any sample of a fixed size."""
        with open_bytes(self.path) as file:
            while (block := file.read(_BLOCK)) and block.isascii():
                pass
            sample = bytearray(block)
            while not sample[-2:].isascii() and (rest_of_character := file.read(2)):
                sample += rest_of_character
        return bytes(sample)
