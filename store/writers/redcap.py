"""REDCap's data import file, and the dictionary that defines its fields."""

import html
from collections.abc import Iterator
from itertools import groupby
from operator import itemgetter
from pathlib import Path

from chartsift.engine.questions.question import Question, Unit
from chartsift.engine.records import FAILED
from chartsift.store.answers.questions import current_questions
from chartsift.store.readers.label_values import WITHDRAWN
from chartsift.store.readers.redcap_names import redcap_names
from chartsift.store.results.exported import ever_answered
from chartsift.store.writers.selection import Selection
from chartsift.store.writers.tables import write_csv

_PATIENT_FORM, _NOTE_FORM = "chart_review", "note_review"
_DICTIONARY_HEADER = (
    *("Variable / Field Name", "Form Name", "Section Header", "Field Type", "Field Label"),
    *("Choices, Calculations, OR Slider Labels", "Field Note", "Text Validation Type OR Show Slider Number"),
    *("Text Validation Min", "Text Validation Max", "Identifier?", "Branching Logic (Show field only if...)"),
    *("Required Field?", "Custom Alignment", "Question Number (surveys only)", "Matrix Group Name", "Matrix Ranking?"),
    "Field Annotation",
)


def write_redcap(selection: Selection, out: Path, dictionary: Path) -> None:
    questions = current_questions(selection.project)
    names = redcap_names([question.id for question in questions])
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
    yield [*leading, *(names[id_] for id_ in ids)]
    standing = {
        (s.answer.patient_id, s.answer.question, s.answer.note_id or ""): s.answer.value
        for s in selection.by_question()
    }
    for patient_id, cases in groupby(ever_answered(selection.project, selection.source), itemgetter(0)):
        codes: dict[str, dict[str, str]] = {"": {}}
        for case in cases:
            codes.setdefault(case[2], {})[case[1]] = (
                types[case[1]].code(standing[case]) if case in standing else WITHDRAWN
            )
        # Notes are numbered in the order that they were first answered, so a note keeps its instance in every export.
        for instance, (note_id, given) in enumerate(codes.items()):
            if not given.keys().isdisjoint(ids) and selection.covers((patient_id, note_id)):
                lead = [patient_id, _NOTE_FORM, str(instance), note_id] if note_id else [patient_id, "", "", ""]
                yield [*lead[: len(leading)], *(given.get(id_, "") for id_ in ids)]


def _dictionary(questions: list[Question], names: dict[str, str]) -> Iterator[list[str]]:
    def field(name: str, form: str, kind: str, label: str, choices: str = "") -> list[str]:
        cells = [name, form, "", kind, label, choices]
        return cells + [""] * (len(_DICTIONARY_HEADER) - len(cells))

    def radio(question: Question, form: str) -> list[str]:
        choices = " | ".join(
            f"{question.type.code(value)}, {value}" for value in (*question.type.label_values, FAILED, WITHDRAWN)
        )
        # REDCap shows a label as HTML.
        label = html.escape(f"{question.id}: {question.wording}", quote=False)
        return field(names[question.id], form, "radio", label, choices)

    yield list(_DICTIONARY_HEADER)
    yield field("record_id", _PATIENT_FORM, "text", "Patient ID")
    yield from (radio(question, _PATIENT_FORM) for question in questions if question.unit is Unit.PATIENT)
    if of_notes := [radio(question, _NOTE_FORM) for question in questions if question.unit is Unit.NOTE]:
        yield field("note_id", _NOTE_FORM, "text", "Note ID")
        yield from of_notes
