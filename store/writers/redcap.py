"""REDCap's data import file, and the dictionary that defines its fields."""

import html
from collections.abc import Iterator
from itertools import groupby
from operator import itemgetter
from pathlib import Path

from chartsift.engine.questions.open_types import Date, days_of, plain_decimal
from chartsift.engine.questions.question import Question, Unit
from chartsift.engine.questions.types import AnswerType
from chartsift.engine.records import FAILED, REPORTED
from chartsift.store.answers.questions import current_questions
from chartsift.store.readers.label_values import WITHDRAWN
from chartsift.store.readers.redcap_names import PRECISIONS, STATUS, redcap_names
from chartsift.store.results.exported import ever_answered
from chartsift.store.writers.selection import Selection
from chartsift.store.writers.tables import write_csv

_PATIENT_FORM, _NOTE_FORM = "chart_review", "note_review"
_VALIDATIONS = {"number": "number", "date": "date_ymd"}
_DICTIONARY_HEADER = (
    *("Variable / Field Name", "Form Name", "Section Header", "Field Type", "Field Label"),
    *("Choices, Calculations, OR Slider Labels", "Field Note", "Text Validation Type OR Show Slider Number"),
    *("Text Validation Min", "Text Validation Max", "Identifier?", "Branching Logic (Show field only if...)"),
    *("Required Field?", "Custom Alignment", "Question Number (surveys only)", "Matrix Group Name", "Matrix Ranking?"),
    "Field Annotation",
)


def write_redcap(selection: Selection, out: Path, dictionary: Path) -> None:
    questions = current_questions(selection.project)
    names = redcap_names([question.id for question in current_questions(selection.project, with_removed=True)])
    write_csv(_data(selection, names), out, for_excel=False)
    write_csv(_dictionary(questions, names), dictionary, for_excel=False)
    selection.remarks.append("Uploading the dictionary replaces all of a REDCap project's fields: merge it with yours")
    if any(question.unit is Unit.NOTE for question in selection.questions):
        selection.remarks.append(f"In REDCap, make {_NOTE_FORM} a repeating instrument")


def _data(selection: Selection, names: dict[str, str]) -> Iterator[list[str]]:
    """A blank cell keeps REDCap's old value, so a label that no longer stands has a code of its own."""
    types = {question.id: question.type for question in selection.questions}
    ids = list(types)
    repeats = any(question.unit is Unit.NOTE for question in selection.questions)
    leading = ["record_id", "redcap_repeat_instrument", "redcap_repeat_instance", "note_id"][: 4 if repeats else 1]
    yield [*leading, *(names[id_] + ending for id_ in ids for ending in ("", STATUS)[: 1 + types[id_].is_open])]
    standing = {
        (s.answer.patient_id, s.answer.question, s.answer.note_id or ""): s.answer.value
        for s in selection.by_question()
    }
    for patient_id, cases in groupby(ever_answered(selection.project, selection.source), itemgetter(0)):
        codes: dict[str, dict[str, str]] = {"": {}}
        for case in cases:
            codes.setdefault(case[2], {})[case[1]] = standing.get(case, WITHDRAWN)
        # Notes are numbered in the order that they were first answered, so a note keeps its instance in every export.
        for instance, (note_id, given) in enumerate(codes.items()):
            if not given.keys().isdisjoint(ids) and selection.covers((patient_id, note_id)):
                lead = [patient_id, _NOTE_FORM, str(instance), note_id] if note_id else [patient_id, "", "", ""]
                yield [*lead[: len(leading)], *(cell for id_ in ids for cell in _cells(given.get(id_, ""), types[id_]))]


def _cells(value: str, type_: AnswerType) -> tuple[str, ...]:
    """A typed field cannot say that there is no value, so a status goes beside it. A month is its first day."""
    if not type_.is_open:
        return (type_.code(value),)
    if value == WITHDRAWN or not type_.is_finding(value):
        return "", type_.code(value)
    if isinstance(type_, Date):
        return days_of(value)[0].isoformat(), {length: status for status, length in PRECISIONS.items()}.get(
            len(value), REPORTED
        )
    return value, REPORTED


def _dictionary(questions: list[Question], names: dict[str, str]) -> Iterator[list[str]]:
    def field(name: str, form: str, kind: str, label: str, choices: str = "", *more: str) -> list[str]:
        cells = [name, form, "", kind, label, choices, *more]
        return cells + [""] * (len(_DICTIONARY_HEADER) - len(cells))

    def fields(question: Question, form: str) -> Iterator[list[str]]:
        type_, name = question.type, names[question.id]
        # REDCap shows a label as HTML, and parts choices with a bar.
        label, note = (
            html.escape(text, quote=False) for text in (f"{question.id}: {question.wording}", question.instructions)
        )
        values = [*type_.label_values, FAILED, WITHDRAWN]
        if type_.is_open:
            limits = map(plain_decimal, question.variable().range or ())
            yield field(name, form, "text", label, "", note, _VALIDATIONS.get(question.type_name, ""), *limits)
            values[:0] = REPORTED, *(PRECISIONS if isinstance(type_, Date) else ())
            name, label, note = name + STATUS, f"{label}: status", ""
        choices = (f"{type_.code(value)}, {html.escape(value.replace('|', '/'), quote=False)}" for value in values)
        yield field(name, form, "radio", label, " | ".join(choices), note)

    yield list(_DICTIONARY_HEADER)
    yield field("record_id", _PATIENT_FORM, "text", "Patient ID")
    yield from (
        row for question in questions if question.unit is Unit.PATIENT for row in fields(question, _PATIENT_FORM)
    )
    if of_notes := [
        row for question in questions if question.unit is Unit.NOTE for row in fields(question, _NOTE_FORM)
    ]:
        yield field("note_id", _NOTE_FORM, "text", "Note ID")
        yield from of_notes
