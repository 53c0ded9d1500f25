"""Storing a run's answers."""

from collections.abc import Iterable, Mapping

import msgspec

from chartsift.engine.records import Answer, Trace
from chartsift.store.answers.sources import Source
from chartsift.store.project import Project

# One statement for many rows takes half the time of a statement for each.
ROWS_IN_STATEMENT = 100

_COLUMNS = (
    "question",
    "version",
    "patient_id",
    "note_id",
    "fingerprint",
    "value",
    "basis",
    "reason",
    "evidence",
    "trace",
)
_NO_TRACE = Trace()
_encode = msgspec.json.Encoder().encode


def add_predictions(
    project: Project, run: Source, versions: Mapping[str, int], answers: Iterable[tuple[Answer, str]]
) -> None:
    """Store a batch, each answer with the fingerprint of the chart or note as the run read it."""
    cells: list[object] = []
    for answer, read in answers:
        cells += (
            answer.question,
            versions[answer.question],
            answer.patient_id,
            answer.note_id or "",
            read,
            answer.value,
            str(answer.basis),
            answer.reason,
            _encode(answer.evidence).decode() if answer.evidence else "[]",
            "{}" if answer.trace == _NO_TRACE else _encode(answer.trace).decode(),
        )
    row, step = f"({run.id}, {run.ruleset}{', ?' * len(_COLUMNS)})", ROWS_IN_STATEMENT * len(_COLUMNS)
    with project.transaction():
        for start in range(0, len(cells), step):
            part = cells[start : start + step]
            rows = ", ".join([row] * (len(part) // len(_COLUMNS)))
            project.execute(f"insert into answers (source, ruleset, {', '.join(_COLUMNS)}) values {rows}", part)
