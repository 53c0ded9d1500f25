"""JSON Lines, or one JSON document."""

import json
import re
from collections.abc import Iterator
from itertools import islice
from typing import Any

from chartsift.engine.errors import ChartsiftError
from chartsift.store.readers.columns import ROWS_ABOVE_HEADER
from chartsift.store.readers.limits import DEEPEST_NESTING, TOO_DEEP
from chartsift.store.readers.rows import Place, RawRow, Rejection
from chartsift.store.readers.text import TextFile, read_text

JSON_ENDINGS = (".jsonl", ".ndjson", ".json")

# Numbers stay as they are written, since most of them are ids. pandas writes NaN for a missing value.
_decode = json.JSONDecoder(parse_int=str, parse_float=str, parse_constant=lambda _: None, strict=False).decode
_ONE_DOCUMENT = re.compile(r"\s*(?:\[|\{\s*[\r\n])")
_ANY = re.compile(r"\S")
_NESTED = frozenset({dict, list})


def first_object(file: TextFile) -> dict[str, Any]:
    """Which tells what a file holds."""
    objects = (row[1] for row in islice(read_objects(file), ROWS_ABOVE_HEADER) if not isinstance(row, Rejection))
    return next(objects, {})


def read_objects(file: TextFile, wanted: re.Pattern[str] = _ANY) -> Iterator[tuple[Place, dict[str, Any]] | Rejection]:
    """Lines in which `wanted` is not found are passed over."""
    name = str(file.path)
    if _ONE_DOCUMENT.match(file.head()):
        document = _parse(Place(name), read_text(file.path))
        if isinstance(document, Rejection):
            raise ChartsiftError(str(document))
        for number, value in enumerate(document if isinstance(document, list) else [document], 1):
            yield _checked(Place(name, number, "item"), value)
        return
    for number, line in enumerate(file.lines(), 1):
        if wanted.search(line):
            place = Place(name, number)
            yield _checked(place, _parse(place, line.removeprefix("\ufeff")))


def _parse(place: Place, text: str) -> Any:
    try:
        return _decode(text)
    except json.JSONDecodeError as error:
        cause = f"not valid JSON ({error.msg.removesuffix(' at').lower()} at column {error.colno})"
        return Rejection(Place(place.file, place.line or error.lineno), cause)
    except RecursionError:
        return Rejection(place, TOO_DEEP)


def _checked(place: Place, value: Any) -> tuple[Place, dict[str, Any]] | Rejection:
    if not isinstance(value, dict):
        return value if isinstance(value, Rejection) else Rejection(place, "not a JSON object")
    level: list[Any] = [value]
    for _ in range(DEEPEST_NESTING):
        level = [v for o in level for v in (o.values() if type(o) is dict else o) if type(v) in _NESTED]
        if not level:
            return place, value
    return Rejection(place, TOO_DEEP)


class JsonRows:
    """Objects as rows. A list or an object is never taken for a cell's text: it comes as JSON, under `KEY json`."""

    def __init__(self, file: TextFile) -> None:
        self._file = file
        first = list(islice(self, ROWS_ABOVE_HEADER))
        self.header = tuple(dict.fromkeys(key for row in first if not isinstance(row, Rejection) for key in row[1]))
        if first and all(isinstance(row, Rejection) for row in first):
            raise ChartsiftError(str(first[0]))

    def __iter__(self) -> Iterator[RawRow | Rejection]:
        for row in read_objects(self._file):
            if isinstance(row, Rejection):
                yield row
            else:
                place, values = row
                header = tuple(f"{key} json" if type(value) in _NESTED else key for key, value in values.items())
                yield place, header, list(map(_cell, values.values()))


def _cell(value: object) -> str:
    return value if isinstance(value, str) else "" if value is None else json.dumps(value)
