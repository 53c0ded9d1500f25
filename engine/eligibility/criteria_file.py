"""Criteria written as TOML."""

import difflib
import re
import tomllib
from collections.abc import Iterator
from importlib.resources import files
from typing import Any, Literal, get_args, get_origin

import msgspec

from chartsift.engine.errors import ChartsiftError
from chartsift.engine.questions.criteria import Criterion
from chartsift.engine.terminology.concepts import Terminology

LARGEST_FILE = 2_000_000
DEEPEST_PARTS = 8

_HEADER = re.compile(r"^[ \t]*\[\[\s*criterion\s*\]\]", re.MULTILINE)
_FIELDS = {field.name: field.type for field in msgspec.structs.fields(Criterion)}
_LISTS = {name for name, kind in _FIELDS.items() if get_origin(kind) is tuple and name != "parts"}


def parse_criteria(text: str, file_name: str = "criteria", terminology: Terminology | None = None) -> list[Criterion]:
    """A mistake is reported with its line and field. Given a terminology, a concept that it lacks is one."""
    criteria: dict[str, Criterion] = {}
    for number, table in enumerate(_tables(text, file_name)):
        try:
            criterion = msgspec.convert(_tidied(table), Criterion, strict=False)
            if criterion.id.casefold() in criteria:
                raise _Mistake("id", f"{criterion.id} is used twice")
            if terminology:
                _check_concepts(criterion, terminology)
        except msgspec.ValidationError as error:
            raise _located(_explained(error), text, number, file_name) from None
        except _Mistake as mistake:
            raise _located(mistake, text, number, file_name) from None
        criteria[criterion.id.casefold()] = criterion
    return list(criteria.values())


def n2c2_criteria() -> list[Criterion]:
    return parse_criteria((files(__package__) / "data/n2c2.toml").read_text("utf-8"))


def criterion_toml(criterion: Criterion) -> str:
    import tomlkit

    fields = msgspec.json.decode(msgspec.json.encode(criterion))
    return tomlkit.dumps({"criterion": [{"id": fields.pop("id"), "question": fields.pop("question"), **fields}]})


def no_such_concept(name: str, terminology: Terminology) -> str:
    close = terminology.suggest(name)
    advice = f"Did you mean {close[0]!r}?" if close else "To match these very words, put them in `terms`"
    return f"the {terminology.name} terminology has no {name!r}. {advice}"


class _Mistake(Exception):
    def __init__(self, field: str, cause: str, written: str = "") -> None:
        self.field, self.cause, self.written = field, cause, written


def _tables(text: str, file_name: str) -> list[dict[str, Any]]:
    if len(text) > LARGEST_FILE:
        raise ChartsiftError(f"{file_name} is over {LARGEST_FILE:,} characters, the limit for criteria")
    try:
        document = tomllib.loads(text.replace("\r\n", "\n").replace("\r", "\n"))
    except RecursionError:
        raise ChartsiftError(f"{file_name} is nested too deeply") from None
    except tomllib.TOMLDecodeError as error:
        advice = 'Text goes in straight quotes, as in id = "GOUT"' if "Invalid value" in str(error) else ""
        raise ChartsiftError(f"{file_name}: {error}. {advice}".rstrip(". ")) from None
    tables = document.pop("criterion", None)
    tables = [tables] if isinstance(tables, dict) else tables
    if document or not isinstance(tables, list) or not all(isinstance(table, dict) for table in tables):
        found = f", and not {next(iter(document))!r}" if document else ""
        raise ChartsiftError(f"{file_name}: each criterion starts with a line [[criterion]]{found}")
    return tables


def _tidied(table: Any, depth: int = 0) -> Any:
    """What people type: any case in a field's name or a fixed value, one word for a list, a number for an id."""
    if depth > DEEPEST_PARTS:
        raise _Mistake("parts", f"they are nested more than {DEEPEST_PARTS} deep")
    if not isinstance(table, dict):
        return table
    tidy = {}
    for written, value in table.items():
        name = written.strip().lower().replace("-", "_")
        if name == "parts" and isinstance(value, list):
            value = [_tidied(part, depth + 1) for part in value]
        elif name in _LISTS and isinstance(value, list | str):
            value = [str(entry).strip() for entry in ([value] if isinstance(value, str) else value)]
        elif isinstance(value, str) or (name == "id" and isinstance(value, int)):
            value = str(value).strip()
            value = next(
                (choice for choice in _choices(name) if choice.lower() == value.lower().replace("_", " ")), value
            )
        tidy[name] = value
    return tidy


def _choices(field: str) -> Iterator[str]:
    for kind in (_FIELDS.get(field), *get_args(_FIELDS.get(field))):
        if get_origin(kind) is Literal:
            yield from get_args(kind)


def _check_concepts(criterion: Criterion, terminology: Terminology) -> None:
    for condition in (criterion, *criterion.leaves()):
        for field in ("concepts", "leave_out"):
            for name in getattr(condition, field):
                if not terminology.find(name):
                    raise _Mistake(field, no_such_concept(name, terminology), name)


def _explained(error: msgspec.ValidationError) -> _Mistake:
    message, _, path = str(error).partition(" - at ")
    named = re.search(r"`(\w+)`", message)
    if named and "unknown field" in message:
        close = difflib.get_close_matches(named[1], _FIELDS, 1, 0.5)
        return _Mistake(named[1], "there is no such field" + (f". Did you mean `{close[0]}`?" if close else ""))
    if named and "missing required" in message:
        return _Mistake(named[1], "it is missing, and every criterion needs an id and a question")
    if "is not a period" in message:
        return _Mistake("within", message)
    field = next(reversed(re.findall(r"\.(\w+)", path)), named[1] if named else "")
    choices = ", ".join(map(repr, _choices(field)))
    return _Mistake(field, f"it should be one of {choices}" if choices else message)


def _located(mistake: _Mistake, text: str, number: int, file_name: str) -> ChartsiftError:
    starts = [header.start() for header in _HEADER.finditer(text)]
    start, end = [*starts, len(text)][number : number + 2] if number < len(starts) else (0, len(text))
    sought = f"""["']{re.escape(mistake.written)}""" if mistake.written else rf"\b{mistake.field}\s*="
    found = re.compile(sought, re.IGNORECASE).search(text, start, end)
    line = text.count("\n", 0, found.start() if found else start) + 1
    field = f", field `{mistake.field}`" if mistake.field else ""
    return ChartsiftError(f"{file_name}, line {line}{field}: {mistake.cause}")
