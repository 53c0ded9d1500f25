"""OMOP CDM 5.4's NOTE_NLP: a row for each piece of evidence."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from chartsift.engine.errors import ChartsiftError
from chartsift.engine.records import Answer, Assertion, Evidence, Note
from chartsift.store.writers.cells import guarded
from chartsift.store.writers.selection import Selection
from chartsift.store.writers.tables import write_csv

_COLUMNS = (
    *("note_nlp_id", "note_id", "section_concept_id", "snippet", "offset", "lexical_variant", "note_nlp_concept_id"),
    *("note_nlp_source_concept_id", "nlp_system", "nlp_date", "nlp_datetime", "term_exists", "term_temporal"),
    "term_modifiers",
)
_NO_CONCEPT = "0"
_LONGEST_TEXT = 250
_LONGEST_MODIFIERS = 2000
_IDS_FOR_AN_ANSWER = 1000
_LARGEST_INTEGER = 2**31 - 1
_EXISTS = (Assertion.AFFIRMED, Assertion.STOPPED)


def write_note_nlp(selection: Selection, out: Path) -> None:
    write_csv(_rows(selection), out, for_excel=False)


def _rows(selection: Selection) -> Iterator[Sequence[str]]:
    yield _COLUMNS
    source = selection.source
    system = f"chartsift {source.chartsift_version}, {source.settings.method}" if source.is_run else "chartsift review"
    ids_are_integers, last_id = True, 0
    for stored in selection.by_question():
        answer = stored.answer
        if all(span.is_row for span in answer.evidence):
            selection.left_out["as NOTE_NLP holds only mentions, and these have no evidence in a note"] += 1
        if len(answer.evidence) > _IDS_FOR_AN_ANSWER:
            raise ChartsiftError(f"{answer.patient_id} has over {_IDS_FOR_AN_ANSWER:,} spans for {answer.question}")
        # An answer's id is never given again, so a row has its id in every export, and no other row has it.
        for row_id, span in enumerate(answer.evidence, stored.id * _IDS_FOR_AN_ANSWER):
            if span.is_row:
                continue
            note = selection.note_under(answer, span)
            text, last_id = note.text, max(last_id, row_id)
            start, end = span.term or (span.start, span.end)
            snippet_start = max(span.start, min(start - _LONGEST_TEXT // 2, span.end - _LONGEST_TEXT))
            ids_are_integers &= span.note_id.isdecimal()
            yield (
                *(str(row_id), span.note_id, _NO_CONCEPT, _fitted(text[snippet_start : span.end]), str(start)),
                *(_fitted(text[start:end]), _NO_CONCEPT, _NO_CONCEPT, _fitted(f"{system}, {source.name}")),
                *(
                    stored.made_at[:10],
                    stored.made_at,
                    "Y" if span.assertion in _EXISTS else "N",
                    _temporal(span, note),
                ),
                _modifiers(answer, span),
            )
    if not ids_are_integers:
        selection.remarks.append("OMOP's note_id is an integer, and some of these are not: map them before loading")
    if last_id > _LARGEST_INTEGER:
        selection.remarks.append("Some ids are too large for a 32-bit integer: make note_nlp_id a bigint")


def _temporal(span: Evidence, note: Note) -> str:
    """To the CDM, anything before the note is past. A mention with no date of its own may be either."""
    is_earlier = span.date and note.date and span.date < note.date
    return "past" if is_earlier or span.assertion is Assertion.STOPPED else ""


def _fitted(text: str) -> str:
    """Leaves room for the apostrophe that some cells are given."""
    return text[: _LONGEST_TEXT - (guarded(text) != text)]


def _modifiers(answer: Answer, span: Evidence) -> str:
    facts = {
        "question": answer.question,
        "answer": answer.value,
        "cited": str(span.cited).lower(),
        "negation": str(span.assertion is Assertion.NEGATED).lower(),
        "subject": "family" if span.assertion is Assertion.FAMILY else "patient",
        "assertion": span.assertion.value,
        "concept": span.concept,
        "value": span.value,
        "date": span.date,
        "person_id": answer.patient_id,
    }
    return "; ".join(f"{name}={fact}" for name, fact in facts.items() if fact)[:_LONGEST_MODIFIERS]
