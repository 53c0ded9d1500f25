"""Importing notes."""

from collections.abc import Sequence
from itertools import chain, islice
from pathlib import Path

from chartsift.engine.errors import ChartsiftError
from chartsift.store.notes import Outcome, add_note
from chartsift.store.project import Project
from chartsift.store.readers.notes import read_notes
from chartsift.store.readers.rows import Label, Place, Rejection
from chartsift.store.workflows.add_questions import add_missing_n2c2
from chartsift.store.workflows.import_labels import store_labels
from chartsift.store.workflows.import_report import ImportReport
from chartsift.store.workflows.progress import Listener, Progress, unheard

ROWS_IN_BATCH = 1000


def import_notes(project: Project, paths: Sequence[Path], *, progress: Listener = unheard) -> list[ImportReport]:
    """A report on the notes, and one on the labels if the files held any."""
    report = ImportReport("Notes")
    labels: list[tuple[Place, Label]] = []
    rows = chain.from_iterable(map(read_notes, paths))
    while batch := list(islice(rows, ROWS_IN_BATCH)):
        with project.transaction():
            for row in batch:
                if isinstance(row, Rejection):
                    report.reject(row)
                    continue
                place, record = row
                if isinstance(record, Label):
                    labels.append((place, record))
                elif (outcome := add_note(project, record)) is Outcome.CLASH:
                    cause = f"patient {record.patient_id} already has a note {record.note_id} with another text or date"
                    report.reject(Rejection(place, cause))
                else:
                    report.added += outcome is Outcome.ADDED
                    report.already_there += outcome is Outcome.ALREADY_THERE
        progress(Progress(report.read, None, "notes"))
    if not report.read:
        raise ChartsiftError(f"No notes were found in {', '.join(map(str, paths))}")
    if not labels:
        return [report]
    add_missing_n2c2(project)
    return [report, store_labels(project, labels, progress=progress)]
