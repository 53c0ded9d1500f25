"""Label files: a long table, a wide one with a column for each question, n2c2 XML, or Label Studio's JSON."""

import re
from collections.abc import Callable, Iterator, Sequence
from itertools import islice
from pathlib import Path

import msgspec

from chartsift.engine.errors import ChartsiftError
from chartsift.engine.questions.question import Question
from chartsift.store.readers.cells import is_missing, read_id, unguarded
from chartsift.store.readers.columns import Columns, Spellings
from chartsift.store.readers.json_values import JSON_ENDINGS, first_object
from chartsift.store.readers.label_studio import is_task, read_tasks
from chartsift.store.readers.label_values import is_no_label, looks_like_label
from chartsift.store.readers.n2c2 import read_n2c2
from chartsift.store.readers.redcap_names import STATUS, redcap_names, with_status
from chartsift.store.readers.rows import FoundNote, Label, LabelSpan, Rejection, Skipped
from chartsift.store.readers.tables import Table, ending_of
from chartsift.store.readers.text import TextFile

_LONG: Spellings = {
    "question": ("question_id", "criterion", "criterion_id", "tag"),
    "value": ("label", "answer"),
    "comment": ("comments",),
    "annotator": ("reviewer",),
}
_NO_QUESTION = re.compile(
    r"patient_id|note_id|comment|annotator|split|source|stale|weight|redcap_.*|.*_value_is|.*_complete"
)
_SPAN = re.compile(r"(.+):(\d+)-(\d+)")
_ROWS_SAMPLED = 200


class _Span(msgspec.Struct):
    note_id: str
    start: int
    end: int
    cited: bool = True
    quote: str = ""


def read_labels(
    path: Path, questions: Sequence[Question], remark: Callable[[str], object]
) -> Iterator[Label | Rejection | Skipped]:
    if ending_of(path) == ".xml":
        return (found for found in read_n2c2(path) if not isinstance(found, FoundNote))
    if ending_of(path) in JSON_ENDINGS and is_task(first_object(TextFile(path))):
        return read_tasks(TextFile(path), {question.id for question in questions if question.type.is_open})
    in_redcap = redcap_names([question.id for question in questions])
    wide = {f"?{question.id}": [in_redcap[question.id]] for question in questions}
    table = Table(path, Columns(["patient_id"], {**_LONG, **wide}))
    table.check()
    if {"question", "value"} <= table.fields.keys():
        return _rows(table, lambda cells: [(unguarded(cells.get("question", "")), cells.get("value", ""))])
    keys = _question_columns(table, questions, remark)

    def said(cells: dict[str, str]) -> list[tuple[str, str]]:
        statuses = {key: cells.get(in_redcap.get(name, "") + STATUS, "") for key, name in keys.items()}
        return [
            (name, value) for key, name in keys.items() if (value := with_status(cells.get(key, ""), statuses[key]))
        ]

    return _rows(table, said)


def _question_columns(table: Table, questions: Sequence[Question], remark: Callable[[str], object]) -> dict[str, str]:
    """Each key with its question. A column of labels under another name is kept too, to be rejected by that name."""
    exact = {question.id.casefold(): question.id for question in questions}
    known = {key: exact.get(h.casefold(), key[1:]) for key, h in table.fields.items() if key.startswith("?")}
    if not known:
        ids = ", ".join(question.id for question in questions[:20]) or "none yet; add-questions adds them"
        raise ChartsiftError(
            f"{table.path} has neither the columns question and value, nor a column named for a question."
            f" The project's questions are: {ids}"
        )
    others = {key: h for key, h in table.headings.items() if key not in known and not _NO_QUESTION.fullmatch(key)}
    sample = [row[1] for row in islice(table, _ROWS_SAMPLED) if not isinstance(row, Rejection)]
    for key, heading in others.items():
        cells = [row[key] for row in sample if not is_no_label(row.get(key, ""))]
        if cells and all(map(looks_like_label, cells)):
            known[key] = unguarded(heading)
    if ignored := [heading for key, heading in others.items() if key not in known]:
        remark(f"Columns that name no question, left out: {', '.join(ignored)}")
    return known


def _rows(
    table: Table, said: Callable[[dict[str, str]], list[tuple[str, str]]]
) -> Iterator[Label | Rejection | Skipped]:
    yield from table.hidden_sheets
    is_wide = "question" not in table.fields or "value" not in table.fields
    for row in table:
        if isinstance(row, Rejection):
            yield row
            continue
        place, cells = row
        try:
            patient_id = read_id(cells["patient_id"], "patient_id")
            note_id = "" if is_missing(cells.get("note_id", "")) else read_id(cells["note_id"], "note_id")
            extras = unguarded(cells.get("comment", "")), _marks(cells), cells.get("annotator", "")
        except ChartsiftError as error:
            yield Rejection(place, str(error))
            continue
        for question, value in said(cells) or [("", "")]:
            yield Label(place, patient_id, note_id, question, value, *extras, is_wide)


def _marks(cells: dict[str, str]) -> tuple[LabelSpan, ...]:
    """The evidence that an export gave. A stale label's may point into text that has since been superseded."""
    if cells.get("stale", "").lower() == "true":
        return ()
    try:
        spans = msgspec.json.decode(cells.get("evidence_json", "[]"), type=list[_Span], strict=False)
    except msgspec.ValidationError:
        spans = []
    written = filter(None, map(_SPAN.fullmatch, unguarded(cells.get("evidence", "")).splitlines()))
    return (
        *(LabelSpan(*msgspec.structs.astuple(span)) for span in spans),
        *(LabelSpan(m[1], int(m[2]), int(m[3])) for m in written),
    )
