"""Criteria written as TOML."""

import tomllib
from collections import Counter
from importlib.resources import files

import msgspec

from chartsift.engine.eligibility.criteria import Criterion
from chartsift.engine.errors import ChartsiftError


class _File(msgspec.Struct, forbid_unknown_fields=True):
    criterion: list[Criterion]


def parse_criteria(text: str, file_name: str = "criteria") -> list[Criterion]:
    try:
        criteria = msgspec.convert(tomllib.loads(text), _File).criterion
    except (tomllib.TOMLDecodeError, msgspec.ValidationError) as error:
        raise ChartsiftError(f"{file_name}: {error}") from None
    for id_, count in Counter(criterion.id for criterion in criteria).items():
        if count > 1:
            raise ChartsiftError(f"{file_name}: the id {id_} is used {count} times")
    return criteria


def n2c2_criteria() -> list[Criterion]:
    return parse_criteria((files(__package__) / "data/n2c2.toml").read_text("utf-8"))
