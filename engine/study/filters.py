"""Filters on a patient table's columns, as people type them: `stage = IV* and age >= 18`."""

import datetime
import operator
import re
from collections.abc import Callable, Collection
from typing import Any

from msgspec import Struct

from chartsift.engine.errors import ChartsiftError
from chartsift.engine.study.cells import as_number, column_name, level_key

LONGEST_FILTER = 10_000
MISSING, PRESENT = "is missing", "is present"

_ORDERINGS: dict[str, Callable[[Any, Any], bool]] = {
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}
_SAME_AS = {"==": "=", "is": "=", "in": "=", "<>": "!=", "≠": "!=", "is not": "!=", "not in": "!=", "≥": ">="}
_SAME_AS |= {"≤": "<=", "is not missing": PRESENT}
_WORDS = r"is\ not\ missing | is\ missing | is\ present | is\ not | not\ in | contains | is | in"
_COMPARISON = re.compile(rf"[<>!=]= | <> | [=<>≠≤≥] | (?<=\ )(?:{_WORDS})(?=[ (]|$)", re.VERBOSE | re.IGNORECASE)
_QUOTED = r'"[^"]*"'
_AND = re.compile(rf"{_QUOTED}|(;| and )", re.IGNORECASE)
_VALUE = re.compile(rf"(?: *{_QUOTED}|[^,])+")


class Filter(Struct, frozen=True):
    column: str
    comparison: str
    values: tuple[str, ...] = ()
    """Any one of them will do."""

    def __str__(self) -> str:
        values = (f'"{value}"' if re.search(r"[,;=<>()]| and ", value, re.I) else value for value in self.values)
        return f"{self.column} {self.comparison} {', '.join(values)}".strip()

    @property
    def is_ordering(self) -> bool:
        return self.comparison in _ORDERINGS

    def test(self, cell: str) -> bool | None:
        """None where the cell cannot say: it is missing, or is not the number or date that an ordering needs."""
        if self.comparison in (MISSING, PRESENT):
            return bool(cell) == (self.comparison == PRESENT)
        if not cell:
            return None
        if self.is_ordering:
            found, bound = _ordered(cell), _ordered(self.values[0])
            return _ORDERINGS[self.comparison](found, bound) if type(found) is type(bound) else None
        if self.comparison == "contains":
            return any(level_key(value) in level_key(cell) for value in self.values)
        return any(_matches(value, cell) for value in self.values) == (self.comparison == "=")


def _ordered(cell: str) -> float | datetime.date | None:
    if (number := as_number(cell)) is not None:
        return number
    try:
        return datetime.date.fromisoformat(cell[:10])
    except ValueError:
        return None


def _matches(value: str, cell: str) -> bool:
    if value.endswith("*"):
        return level_key(cell).startswith(level_key(value[:-1]))
    return level_key(cell) == level_key(value)


def known_column(heading: str, columns: Collection[str]) -> str:
    if (name := column_name(heading)) in columns:
        return name
    known = ", ".join(columns) or "none yet; import-patients adds them"
    raise ChartsiftError(f"The patient table has no column {heading.strip()!r}. It has: {known}")


def parse_filters(text: str, columns: Collection[str]) -> tuple[Filter, ...]:
    if len(text) > LONGEST_FILTER:
        raise ChartsiftError(f"A cohort's filter may have up to {LONGEST_FILTER:,} characters")
    text = " ".join(text.replace("“", '"').replace("”", '"').split())
    cuts = [0, *(edge for match in _AND.finditer(text) if match[1] for edge in match.span()), len(text)]
    parts: list[str] = []
    for start, end in zip(cuts[::2], cuts[1::2], strict=True):
        # In "site = head and neck", what follows "and" compares nothing.
        if parts and text[start - 1] != ";" and not _COMPARISON.search(text[start:end]):
            parts[-1] += f" and {text[start:end]}"
        elif text[start:end].strip():
            parts.append(text[start:end].strip())
    if not parts:
        raise ChartsiftError("A cohort needs a filter, such as stage = IV")
    return tuple(_parse_filter(part, columns) for part in parts)


def _parse_filter(text: str, columns: Collection[str]) -> Filter:
    signs = list(_COMPARISON.finditer(text))
    if not signs:
        raise ChartsiftError(f"{text!r} compares nothing. Write it like stage = IV, age >= 18 or race is missing")
    # A heading may itself hold "in" or "is".
    sign = next((sign for sign in signs if column_name(text[: sign.start()]) in columns), signs[0])
    column, comparison = known_column(text[: sign.start()], columns), _SAME_AS.get(sign[0].lower(), sign[0].lower())
    listed = text[sign.end() :].strip()
    if re.search(r" or .*[=<>]", re.sub(_QUOTED, "", listed), re.IGNORECASE):
        raise ChartsiftError("Conditions are joined only by and. For one of several values, write stage = III, IV")
    listed = listed[1:-1] if listed.startswith("(") and listed.endswith(")") else listed
    if comparison in _ORDERINGS:
        if _ordered(bound := listed.strip("\"'")) is None:
            raise ChartsiftError(f"{text!r} needs a number, or a date as YYYY-MM-DD, after {comparison}")
        return Filter(column, comparison, (bound,))
    values = tuple(value for typed in _VALUE.findall(listed) if (value := typed.strip().strip("\"'").strip()))
    if bool(values) == (comparison in (MISSING, PRESENT)):
        raise ChartsiftError(f"{text!r} {'takes no' if values else 'needs a'} value")
    return Filter(column, comparison, values)
