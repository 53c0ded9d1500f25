"""The cues and word lists under `data/`, which a clinician can edit."""

import tomllib
from functools import cache
from importlib.resources import files
from typing import Any


@cache
def data_file(name: str, package: str = "chartsift.engine.text") -> dict[str, Any]:
    return tomllib.loads((files(package) / "data" / f"{name}.toml").read_text("utf-8"))


def phrases(listed: str) -> list[str]:
    """A list is written as one string, with commas or line breaks between its entries."""
    return [phrase for entry in listed.replace("\n", ",").split(",") if (phrase := entry.strip())]


@cache
def word_set(file: str, name: str) -> frozenset[str]:
    return frozenset(phrases(data_file(file)[name]))
