"""The cues and word lists under `data/`, which a clinician can edit."""

import re
from functools import cache
from importlib.resources import files
from itertools import product
from typing import Any

import msgspec

_CHOICE = re.compile(r"\{([^{}]*)\}")


@cache
def data_file(name: str, package: str = "chartsift.engine.text") -> dict[str, Any]:
    return msgspec.toml.decode((files(package) / "data" / f"{name}.toml").read_bytes(), type=dict[str, Any])


def phrases(listed: str) -> list[str]:
    """A list is written as one string, with commas or line breaks between its entries."""
    return [phrase for entry in listed.replace("\n", ",").split(",") if (phrase := entry.strip())]


@cache
def word_set(file: str, name: str) -> frozenset[str]:
    return frozenset(phrases(data_file(file)[name]))


def choices(pattern: str) -> list[str]:
    """Every term that "{acute/} {MI/heart attack}" stands for."""
    if "{" not in pattern:
        return [" ".join(pattern.split())]
    parts = [part.split("/") if place % 2 else [part] for place, part in enumerate(_CHOICE.split(pattern))]
    return [" ".join("".join(words).split()) for words in product(*parts)]
