"""The cues and word lists under `data/`, which a clinician can edit."""

from functools import cache
from importlib.resources import files
from typing import Any

import msgspec


@cache
def data_file(name: str, package: str = "chartsift.engine.text") -> dict[str, Any]:
    return msgspec.toml.decode((files(package) / "data" / f"{name}.toml").read_bytes(), type=dict[str, Any])


def phrases(listed: str) -> list[str]:
    """A list is written as one string, with commas or line breaks between its entries."""
    return [phrase for entry in listed.replace("\n", ",").split(",") if (phrase := entry.strip())]


@cache
def word_set(file: str, name: str) -> frozenset[str]:
    return frozenset(phrases(data_file(file)[name]))
