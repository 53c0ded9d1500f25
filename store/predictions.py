"""Storing a run's answers."""

from collections.abc import Iterable, Mapping

import msgspec

from chartsift.engine.records import Answer
from chartsift.store.project import Project
from chartsift.store.sources import Source

_encode = msgspec.json.Encoder().encode


def add_predictions(
    project: Project, run: Source, versions: Mapping[str, int], answers: Iterable[tuple[Answer, str]]
) -> None:
    """Store a batch, each answer with the fingerprint of the chart or note as the run read it."""
    rows = [
        (
            run.id,
            answer.question,
            versions[answer.question],
            answer.patient_id,
            answer.note_id or "",
            read,
            answer.value,
            answer.basis.value,
            answer.reason,
            _encode(answer.evidence).decode(),
            _encode(answer.trace).decode(),
        )
        for answer, read in answers
    ]
    with project.transaction():
        project.connection.executemany(
            "insert into answers (source, question, version, patient_id, note_id, fingerprint, value, basis, reason,"
            " evidence, trace) values (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
            rows,
        )
