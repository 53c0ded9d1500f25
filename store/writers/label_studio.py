"""Label Studio tasks, one for each chart or note, and the labelling interface that fits them."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from xml.etree.ElementTree import Element, ElementTree, SubElement, indent

import msgspec

from chartsift.engine.questions.question import Question
from chartsift.engine.records import FAILED, Note
from chartsift.store.answers.log import StoredAnswer
from chartsift.store.corpus.notes import get_chart
from chartsift.store.readers.label_studio import COMMENT_SUFFIX
from chartsift.store.results.exported import Subject
from chartsift.store.writers.selection import Selection

_TEXT, _SPANS = "text", "evidence"

Json = dict[str, object]


def write_label_studio(selection: Selection, out: Path, interface: Path) -> None:
    with out.open("wb") as file:
        file.write(b"[")
        for number, (subject, answers) in enumerate(selection.by_subject(), 1):
            file.write(b",\n" if number > 1 else b"\n")
            file.write(msgspec.json.encode({"id": number} | _task(selection, subject, list(answers.values()))))
        file.write(b"\n]\n")
    view = _interface(selection.questions)
    indent(view)
    ElementTree(view).write(interface, "utf-8")


def _task(selection: Selection, subject: Subject, answers: Sequence[StoredAnswer]) -> Json:
    """A run's answers are predictions, and labels are annotations."""
    patient_id, note_id = subject
    notes = [selection.note(patient_id, note_id)] if note_id else get_chart(selection.project, patient_id).texts
    text, starts = "", {}
    for note in notes:
        text += "" if note_id else ("\n\n" if text else "") + f"=== {note.date or 'Undated'}, note {note.note_id} ===\n"
        starts[note.note_id] = note, len(text)
        text += note.text
    data = {_TEXT: text, "patient_id": patient_id, "note_id": note_id}
    note_starts = [{"note_id": id_, "start": start} for id_, (_, start) in starts.items()]
    results = [result for stored in answers for result in _results(selection, stored, starts)]
    task: Json = {"data": data | {"note_starts": note_starts}}
    if selection.source.is_run:
        return task | {"predictions": [{"model_version": selection.source.name, "result": results}]}
    return task | {"annotations": [{"result": results}]}


def _results(selection: Selection, stored: StoredAnswer, starts: dict[str, tuple[Note, int]]) -> Iterator[Json]:
    def result(name: str, kind: str, **value: object) -> Json:
        return {"from_name": name, "to_name": _TEXT, "type": kind, "value": value}

    answer = stored.answer
    if answer.value == FAILED:
        selection.left_out[f"as {FAILED} is not among the choices"] += 1
        return
    if next(each for each in selection.questions if each.id == answer.question).type.is_open:
        yield result(answer.question, "textarea", text=[answer.value])
    else:
        yield result(answer.question, "choices", choices=[answer.value])
    if stored.comment:
        yield result(answer.question + COMMENT_SUFFIX, "textarea", text=[stored.comment])
    for span in answer.evidence:
        note, start = starts.get(span.note_id, (None, 0))
        if note and span.cited and span.revision == note.revision:
            where = {"start": start + span.start, "end": start + span.end}
            yield result(_SPANS, "labels", **where, text=span.quote(note), labels=[answer.question])


def _interface(questions: Sequence[Question]) -> Element:
    view = Element("View")
    spans = SubElement(view, "Labels", name=_SPANS, toName=_TEXT)
    SubElement(view, "Text", name=_TEXT, value=f"${_TEXT}")
    for question in questions:
        SubElement(spans, "Label", value=question.id)
        # A dollar sign would name a field of the task.
        SubElement(view, "Header", value=f"{question.id}: {question.wording}".replace("$", "＄"), size="5")
        if question.type.is_open:
            SubElement(
                view,
                "TextArea",
                name=question.id,
                toName=_TEXT,
                placeholder=question.type.described,
                maxSubmissions="1",
            )
        else:
            choices = SubElement(view, "Choices", name=question.id, toName=_TEXT, choice="single", showInline="true")
            for value in question.type.label_values:
                SubElement(choices, "Choice", value=value)
        SubElement(view, "TextArea", name=question.id + COMMENT_SUFFIX, toName=_TEXT, placeholder="Comment")
    return view
