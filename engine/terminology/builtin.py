"""The terminology that ships with chartsift."""

from functools import cache
from importlib.resources import files

from chartsift.engine.terminology.concepts import Concept, Terminology


@cache
def builtin_terminology() -> Terminology:
    lines = (files(__package__) / "data/concepts.txt").read_text("utf-8").splitlines()
    rows = ([cell.split(", ") if cell else [] for cell in map(str.strip, line.split("|"))] for line in lines[1:])
    return Terminology("built-in", (Concept(name[0], tuple(terms), tuple(parents)) for name, parents, terms in rows))
