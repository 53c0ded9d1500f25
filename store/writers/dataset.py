"""A dataset: a row for each patient, and the codebook that says what each column holds."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence

from chartsift.engine.questions.question import Question, Unit
from chartsift.store.answers.dataset import GAPS, DatasetCell
from chartsift.store.corpus.patients import Patient

Entries = Mapping[Question, Mapping[str, DatasetCell]]
_CODEBOOK = (
    "column",
    "label",
    "type",
    "unit",
    "values",
    "instructions",
    "version",
    "filled",
    *(gap.replace(" ", "_") for gap in GAPS),
)


def columns_of(question: Question) -> tuple[str, str, str]:
    return question.id, f"{question.id}_date", f"{question.id}_source"


def dataset_rows(patients: Sequence[Patient], columns: Sequence[str], answers: Entries) -> Iterator[list[str | float]]:
    yield ["patient_id", *columns, *(name for question in answers for name in columns_of(question))]
    types = [(question.type, own) for question, own in answers.items()]
    for patient in patients:
        row: list[str | float] = [patient.patient_id, *map(patient.cell, columns)]
        for type_, own in types:
            entry = own.get(patient.patient_id, DatasetCell())
            row += type_.cell(entry.value) if entry.value else "", entry.date, entry.source if entry.value else ""
        yield row


def gaps_in(patients: Sequence[Patient], entries: Mapping[str, DatasetCell]) -> Counter[str]:
    return Counter(gap for patient in patients if (gap := entries.get(patient.patient_id, DatasetCell()).gap))


def codebook_rows(
    patients: Sequence[Patient], columns: Sequence[str], answers: Entries
) -> Iterator[Sequence[str | float]]:
    def row(*cells: str | float) -> list[str | float]:
        return [*cells, *[""] * (len(_CODEBOOK) - len(cells))]

    yield _CODEBOOK
    yield row("patient_id", "The patient's id", "text")
    for column in columns:
        yield row(
            column, "From the patient table", "text", "", "", "", "", sum(bool(one.cell(column)) for one in patients)
        )
    for question, own in answers.items():
        value, date, source = columns_of(question)
        gaps, of_notes = gaps_in(patients, own), question.unit is Unit.NOTE
        wording = question.wording + " [from the latest note that has a value]" * of_notes
        about = question.type_name, "" if question.is_criterion else question.variable().unit, question.type.coding
        counts = len(patients) - gaps.total(), *(gaps[gap] for gap in GAPS)
        yield row(value, wording, *about, question.instructions, question.version, *counts)
        yield row(date, f"The date of the {'note' if of_notes else 'evidence'} for {value}", "date", "", "YYYY-MM-DD")
        yield row(source, f"What gave {value}", "category", "", "label | rules | model | silence")
