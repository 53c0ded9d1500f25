"""Answers as JSON Lines."""

from pathlib import Path

import msgspec

from chartsift.store.answers.log import StoredAnswer
from chartsift.store.writers.selection import Selection


def write_jsonl(selection: Selection, out: Path) -> None:
    with out.open("wb") as file:
        file.writelines(msgspec.json.encode(_record(selection, stored)) + b"\n" for stored in selection.by_question())


def _record(selection: Selection, stored: StoredAnswer) -> dict[str, object]:
    answer = stored.answer
    evidence = [
        {"note_id": span.note_id, "start": span.start, "end": span.end, "cited": span.cited}
        | ({"quote": span.quote(selection.note_under(answer, span))} if selection.with_text else {})
        for span in answer.evidence
        if not span.is_row
    ]
    rows = [
        {"row_id": int(span.note_id.split()[-1]), "date": span.date, "cited": span.cited}
        | ({"quote": selection.note_under(answer, span).text} if selection.with_text else {})
        for span in answer.evidence
        if span.is_row
    ]
    return {
        "patient_id": answer.patient_id,
        "note_id": answer.note_id,
        "question": answer.question,
        "value": answer.value,
        "basis": answer.basis.value,
        "source": selection.source.name,
        "stale": stored.stale,
        "evidence": evidence,
        "rows": rows,
    } | ({"reason": answer.reason, "comment": stored.comment} if selection.with_text else {})
