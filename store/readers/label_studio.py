"""Label Studio's JSON. A choice named by a question's id is a label, and spans with that id are its evidence."""

from collections.abc import Container, Iterator
from contextlib import suppress
from typing import Any

import msgspec
from msgspec import Struct

from chartsift.engine.errors import ChartsiftError
from chartsift.store.readers.cells import read_id
from chartsift.store.readers.columns import Columns
from chartsift.store.readers.json_values import read_objects
from chartsift.store.readers.rows import Label, LabelSpan, Place, Rejection, Skipped
from chartsift.store.readers.text import TextFile

COMMENT_SUFFIX = "-comment"


class _Value(Struct):
    choices: list[str] = []
    labels: list[str] = []
    start: Any = None
    end: Any = None
    text: str | list[str] | None = None


class _Result(Struct):
    from_name: str = ""
    value: _Value = msgspec.field(default_factory=_Value)


class _Annotation(Struct):
    result: list[_Result] = []
    was_cancelled: bool = False
    completed_by: str | dict[str, Any] | None = None

    @property
    def annotator(self) -> str:
        who = self.completed_by
        return str(who.get("email") or who.get("id")) if isinstance(who, dict) else who or ""


class _NoteStart(Struct):
    """Where a note begins in the text of a task that shows a whole chart."""

    note_id: str
    start: int


class _Task(Struct):
    data: dict[str, Any] = {}
    annotations: list[_Annotation] = []


def is_task(first: dict[str, Any]) -> bool:
    return isinstance(first.get("data"), dict) or isinstance(first.get("annotations"), list)


def read_tasks(file: TextFile, typed: Container[str]) -> Iterator[Label | Rejection | Skipped]:
    """`typed` are the questions whose answers are typed, and not chosen."""
    ids = Columns(["patient_id"])
    for row in read_objects(file):
        if isinstance(row, Rejection):
            yield row
            continue
        try:
            yield from _labels(row[0], msgspec.convert(row[1], _Task), ids, typed)
        except (ChartsiftError, msgspec.ValidationError) as error:
            yield Rejection(row[0], str(error))


def _labels(place: Place, task: _Task, ids: Columns, typed: Container[str]) -> Iterator[Label | Rejection | Skipped]:
    data = {key: value for key, value in task.data.items() if isinstance(value, str) and value}
    found = {field: read_id(list(data.values())[at], field) for field, at in ids.find(list(data)).items()}
    if "patient_id" not in found:
        raise ChartsiftError("the task's data has no patient_id")
    note_id = found.get("note_id", "")
    starts = msgspec.convert(task.data.get("note_starts", []), list[_NoteStart], strict=False)
    starts = starts or [_NoteStart(note_id, 0)]
    if not task.annotations:
        yield Skipped("Tasks with no annotation")
    for annotation in task.annotations:
        # A choice that has text of its own qualifies a span, not the task.
        choices = [result for result in annotation.result if result.value.choices and result.value.text is None]
        choices += [r for r in annotation.result if r.from_name in typed and isinstance(r.value.text, list)]
        if annotation.was_cancelled or not choices:
            yield Skipped("Annotations that were cancelled or made no choice")
            continue
        comments = {r.from_name: "\n".join(r.value.text) for r in annotation.result if isinstance(r.value.text, list)}
        for choice in choices:
            question = choice.from_name
            spans = (result.value for result in annotation.result if question in result.value.labels)
            marks = tuple(_mark(span, data.get("text", ""), starts) for span in spans)
            said = (
                ", ".join(choice.value.choices) or "; ".join(choice.value.text or ()),
                comments.get(question + COMMENT_SUFFIX, ""),
                marks,
            )
            yield Label(place, found["patient_id"], note_id, question, *said, annotation.annotator, True)


def _mark(span: _Value, text: str, starts: list[_NoteStart]) -> LabelSpan:
    quote = span.text if isinstance(span.text, str) else ""
    start, end = (int(at) if str(at).isdecimal() else 0 for at in (span.start, span.end))
    if not _same(text[start:end], quote):
        # Older versions count UTF-16 units.
        with suppress(UnicodeError):
            units = text.encode("utf-16-le")
            start, end = (len(units[: 2 * at].decode("utf-16-le")) for at in (start, end))
    note = next((note for note in reversed(starts) if note.start <= start), starts[0])
    quote = text[start:end] if _same(text[start:end], quote) else quote
    return LabelSpan(note.note_id, start - note.start, end - note.start, quote=quote)


def _same(text: str, quote: str) -> bool:
    """A line break in a quote may be written as a backslash and an n."""
    return not quote or quote in (text, text.replace("\n", "\\n"))
