"""Bytes to text."""

from pathlib import Path

import charset_normalizer

from chartsift.engine.errors import ChartsiftError


def read_text(path: Path) -> str:
    match = charset_normalizer.from_path(path, cp_isolation=["utf_8", "utf_16", "cp1252"]).best()
    if match is None:
        raise ChartsiftError(f"{path} is not a text file")
    return str(match)
