"""Filters on a patient table's columns, as people type them: `stage = IV* and age >= 18`."""

import datetime
import operator
import re
from collections.abc import Callable, Collection, Mapping
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from chartsift.engine.errors import ChartsiftError
from chartsift.engine.questions.open_types import Date, Number, days_of
from chartsift.engine.questions.types import AnswerType
from chartsift.engine.records import NOT_REPORTED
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
_IS_DATE = re.compile(r"\d{4}-\d\d-\d\d")
_QUOTED = r'"[^"]*"'
_AND = re.compile(rf"{_QUOTED}|(;| and )", re.IGNORECASE)
_VALUE = re.compile(rf"(?: *{_QUOTED}|[^,])+")


class Filter(Struct, frozen=True):
    column: str
    comparison: str
    values: tuple[str, ...] = ()
    """Any one of them will do."""
    is_question: bool = False
    """Whether `column` is a question's id."""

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
        if self.is_ordering and self.is_question and _IS_DATE.fullmatch(self.values[0]):
            # A month or a year passes if all of its days do, and cannot say if only some do.
            passed = {_ORDERINGS[self.comparison](day.isoformat(), self.values[0]) for day in days_of(cell)}
            return passed.pop() if len(passed) == 1 else None
        if self.is_ordering:
            found, bound = _ordered(cell), _ordered(self.values[0])
            return _ORDERINGS[self.comparison](found, bound) if type(found) is type(bound) else None
        if self.comparison == "contains":
            return any(level_key(value) in level_key(cell) for value in self.values)
        return any(_matches(value, cell) for value in self.values) == (self.comparison == "=")


def as_answers(condition: Filter, type_: AnswerType) -> Filter:
    """A filter on a question, with its values as the question spells them: `HF = 1` is `HF = met`."""
    condition = replace(condition, is_question=True)
    if condition.comparison == "contains" or any(value.endswith("*") for value in condition.values):
        return condition
    try:
        values = tuple(map(type_.parse, condition.values))
    except ChartsiftError as error:
        raise ChartsiftError(f"{condition}: {error}") from None
    if not all(type_.is_value(value) and value != NOT_REPORTED for value in values):
        raise ChartsiftError(f"{condition}: that is empty in the dataset. Write {condition.column} {MISSING}")
    if not condition.is_ordering:
        if isinstance(type_, Date):
            values = tuple(value + "*" * (value.count("-") < 2) for value in values)
        return replace(condition, values=values)
    if isinstance(type_, Date):
        return replace(condition, values=(days_of(values[0])[condition.comparison in ("<=", ">")].isoformat(),))
    if isinstance(type_, Number):
        return replace(condition, values=values)
    if not type_.levels:
        raise ChartsiftError(f"{condition}: its values have no order")
    test, bound = _ORDERINGS[condition.comparison], type_.levels.index(values[0])
    if not (levels := tuple(level for place, level in enumerate(type_.levels) if test(place, bound))):
        raise ChartsiftError(f"{condition}: no choice is")
    return replace(condition, comparison="=", values=levels)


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


def clash(question: str, column: str) -> str:
    return (
        f"The question {question} and the column {column} have one name."
        " Remove the question, and add it under another id"
    )


def known_column(heading: str, columns: Collection[str]) -> str:
    """Among the columns may be questions' ids, which follow the table's own."""
    found = [column for column in columns if column_name(column) == column_name(heading)]
    if len(found) > 1:
        raise ChartsiftError(clash(found[1], found[0]))
    if found:
        return found[0]
    known = ", ".join(columns) or "none yet; import-patients adds them"
    raise ChartsiftError(f"The patient table has no column {heading.strip()!r}. It has: {known}")


def parse_filters(text: str, columns: Collection[str], types: Mapping[str, AnswerType] = {}) -> tuple[Filter, ...]:
    """`types` are those of the questions, by id."""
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
    return tuple(_parse_filter(part, [*columns, *types], types) for part in parts)


def _parse_filter(text: str, columns: Collection[str], types: Mapping[str, AnswerType]) -> Filter:
    signs = list(_COMPARISON.finditer(text))
    if not signs:
        raise ChartsiftError(f"{text!r} compares nothing. Write it like stage = IV, age >= 18 or race is missing")
    # A heading may itself hold "in" or "is".
    sign = next((sign for sign in signs if column_name(text[: sign.start()]) in map(column_name, columns)), signs[0])
    column, comparison = known_column(text[: sign.start()], columns), _SAME_AS.get(sign[0].lower(), sign[0].lower())
    listed = text[sign.end() :].strip()
    if re.search(r" or .*[=<>]", re.sub(_QUOTED, "", listed), re.IGNORECASE):
        raise ChartsiftError("Conditions are joined only by and. For one of several values, write stage = III, IV")
    listed = listed[1:-1] if listed.startswith("(") and listed.endswith(")") else listed
    if comparison in _ORDERINGS and column not in types:
        if _ordered(bound := listed.strip("\"'")) is None:
            raise ChartsiftError(f"{text!r} needs a number, or a date as YYYY-MM-DD, after {comparison}")
        return Filter(column, comparison, (bound,))
    values = tuple(value for typed in _VALUE.findall(listed) if (value := typed.strip().strip("\"'").strip()))
    if bool(values) == (comparison in (MISSING, PRESENT)):
        raise ChartsiftError(f"{text!r} {'takes no' if values else 'needs a'} value")
    if column not in types:
        return Filter(column, comparison, values)
    is_one = comparison in _ORDERINGS or listed in types[column].classes
    return as_answers(Filter(column, comparison, (listed.strip("\"'"),) if is_one else values), types[column])
