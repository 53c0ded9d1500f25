"""Criteria and variables written as TOML."""

import difflib
import re
import tomllib
from collections.abc import Iterator
from importlib.resources import files
from typing import Any, Literal, get_args, get_origin

import msgspec

from chartsift.engine.errors import ChartsiftError
from chartsift.engine.questions.criteria import Criterion
from chartsift.engine.questions.question import Variable
from chartsift.engine.terminology.concepts import Terminology

LARGEST_FILE = 2_000_000
DEEPEST_PARTS = 8

_HEADER = re.compile(r"^[ \t]*\[\[\s*(criterion|variable)\s*\]\]", re.MULTILINE)
_KINDS: dict[str, type[Criterion | Variable]] = {"criterion": Criterion, "variable": Variable}
_FIELDS = {kind: {field.name: field.type for field in msgspec.structs.fields(of)} for kind, of in _KINDS.items()}
_LISTS = {name for own in _FIELDS.values() for name, of in own.items() if get_origin(of) is tuple} - {
    "parts",
    "abbreviations",
}


def parse_criteria(text: str, file_name: str = "criteria", terminology: Terminology | None = None) -> list[Criterion]:
    return [each for each in parse_questions(text, file_name, terminology) if isinstance(each, Criterion)]


def parse_questions(text: str, file_name: str, terminology: Terminology | None = None) -> list[Criterion | Variable]:
    """A mistake is reported with its line and field. Given a terminology, a concept that it lacks is one."""
    questions: dict[str, Criterion | Variable] = {}
    for kind, tables in _tables(text, file_name).items():
        for number, table in enumerate(tables):
            try:
                question = msgspec.convert(_tidied(table, kind), _KINDS[kind], strict=False)
                if question.id.casefold() in questions:
                    raise _Mistake("id", f"{question.id} is used twice")
                if terminology and isinstance(question, Criterion):
                    _check_concepts(question, terminology)
            except msgspec.ValidationError as error:
                raise _located(_explained(error, kind), text, kind, number, file_name) from None
            except _Mistake as mistake:
                raise _located(mistake, text, kind, number, file_name) from None
            questions[question.id.casefold()] = question
    return list(questions.values())


def n2c2_criteria() -> list[Criterion]:
    return parse_criteria((files(__package__) / "data/n2c2.toml").read_text("utf-8"))


def criterion_toml(criterion: Criterion | Variable) -> str:
    import tomlkit

    fields = msgspec.json.decode(msgspec.json.encode(criterion))
    kind = "criterion" if isinstance(criterion, Criterion) else "variable"
    return tomlkit.dumps({kind: [{"id": fields.pop("id"), "question": fields.pop("question"), **fields}]})


def no_such_concept(name: str, terminology: Terminology) -> str:
    close = terminology.suggest(name)
    advice = f"Did you mean {close[0]!r}?" if close else "To match these very words, put them in `terms`"
    return f"the {terminology.name} terminology has no {name!r}. {advice}"


class _Mistake(Exception):
    def __init__(self, field: str, cause: str, written: str = "") -> None:
        self.field, self.cause, self.written = field, cause, written


def _tables(text: str, file_name: str) -> dict[str, list[dict[str, Any]]]:
    if len(text) > LARGEST_FILE:
        raise ChartsiftError(f"{file_name} is over {LARGEST_FILE:,} characters, the limit for criteria")
    try:
        document = tomllib.loads(text.replace("\r\n", "\n").replace("\r", "\n"))
    except RecursionError:
        raise ChartsiftError(f"{file_name} is nested too deeply") from None
    except tomllib.TOMLDecodeError as error:
        advice = 'Text goes in straight quotes, as in id = "GOUT"' if "Invalid value" in str(error) else ""
        raise ChartsiftError(f"{file_name}: {error}. {advice}".rstrip(". ")) from None
    kinds = {kind: tables if isinstance(tables, list) else [tables] for kind, tables in document.items()}
    odd = [kind for kind in kinds if kind not in _KINDS or not all(isinstance(table, dict) for table in kinds[kind])]
    if odd or not kinds:
        found = f", and not {odd[0]!r}" if odd else ""
        raise ChartsiftError(
            f"{file_name}: each criterion starts with a line [[criterion]]{found}, and each variable with [[variable]]"
        )
    return kinds


def _tidied(table: Any, kind: str, depth: int = 0) -> Any:
    """What people type: any case in a field's name or a fixed value, one word for a list, a number for an id."""
    if depth > DEEPEST_PARTS:
        raise _Mistake("parts", f"they are nested more than {DEEPEST_PARTS} deep")
    if not isinstance(table, dict):
        return table
    tidy = {}
    for written, value in table.items():
        name = written.strip().lower().replace("-", "_")
        if name == "parts" and isinstance(value, list):
            value = [_tidied(part, kind, depth + 1) for part in value]
        elif name in _LISTS and isinstance(value, list | str):
            value = [str(entry).strip() for entry in ([value] if isinstance(value, str) else value)]
        elif isinstance(value, str) or (name == "id" and isinstance(value, int)):
            value = str(value).strip()
            value = next(
                (choice for choice in _choices(kind, name) if choice.lower() == value.lower().replace("_", " ")), value
            )
        tidy[name] = value
    return tidy


def _choices(kind: str, field: str) -> Iterator[str]:
    for type_ in (_FIELDS[kind].get(field), *get_args(_FIELDS[kind].get(field))):
        if get_origin(type_) is Literal:
            yield from get_args(type_)


def _check_concepts(criterion: Criterion, terminology: Terminology) -> None:
    for condition in (criterion, *criterion.leaves()):
        for field in ("concepts", "leave_out", "before", "after"):
            named = getattr(condition, field) or ()
            for name in [named] if isinstance(named, str) else named:
                if not terminology.find(name):
                    raise _Mistake(field, no_such_concept(name, terminology), name)


def _explained(error: msgspec.ValidationError, kind: str) -> _Mistake:
    message, _, path = str(error).partition(" - at ")
    named = re.search(r"`(\w+)`", message)
    if named and "unknown field" in message:
        close = difflib.get_close_matches(named[1], _FIELDS[kind], 1, 0.5)
        return _Mistake(named[1], "there is no such field" + (f". Did you mean `{close[0]}`?" if close else ""))
    if named and "missing required" in message:
        return _Mistake(named[1], f"it is missing, and every {kind} needs an id and a question")
    if "is not a period" in message:
        return _Mistake("within", message)
    field = next(reversed(re.findall(r"\.(\w+)", path)), named[1] if named else "")
    choices = ", ".join(map(repr, _choices(kind, field)))
    return _Mistake(field, f"it should be one of {choices}" if choices else message)


def _located(mistake: _Mistake, text: str, kind: str, number: int, file_name: str) -> ChartsiftError:
    starts = [header.start() for header in _HEADER.finditer(text) if header[1] == kind]
    start = starts[number] if number < len(starts) else 0
    following = _HEADER.search(text, text.find("]]", start))
    end = following.start() if following else len(text)
    sought = f"""["']{re.escape(mistake.written)}""" if mistake.written else rf"\b{mistake.field}\s*="
    found = re.compile(sought, re.IGNORECASE).search(text, start, end)
    line = text.count("\n", 0, found.start() if found else start) + 1
    field = f", field `{mistake.field}`" if mistake.field else ""
    return ChartsiftError(f"{file_name}, line {line}{field}: {mistake.cause}")
