"""Exporting a source's answers."""

from collections.abc import Iterator
from functools import lru_cache, partial
from pathlib import Path

from chartsift.engine.errors import ChartsiftError
from chartsift.store.answers import iter_answers, value_counts
from chartsift.store.notes import get_note
from chartsift.store.project import Project
from chartsift.store.questions import current_questions
from chartsift.store.sources import GOLD, Source, get_source
from chartsift.store.workflows.progress import Listener, Progress, unheard
from chartsift.store.writers.answers import WRITERS, Record
from chartsift.store.writers.whole_file import whole_file

ANSWERS_BETWEEN_REPORTS = 1000


def export(
    project: Project,
    out: Path,
    source: str = GOLD,
    *,
    file_format: str | None = None,
    with_text: bool = False,
    force: bool = False,
    progress: Listener = unheard,
) -> str:
    """Returns an account for the user."""
    write = WRITERS.get(file_format or out.suffix.lower().lstrip("."))
    if not write:
        raise ChartsiftError(f"{out.name} does not end in {' or '.join(f'.{name}' for name in WRITERS)}")
    chosen = get_source(project, source)
    total = sum(value_counts(project, chosen, question).total() for question in current_questions(project))
    if not total:
        raise ChartsiftError(f"{chosen.name} has no answers to export. A run's are exported by its name, with --source")

    def counted() -> Iterator[Record]:
        for done, record in enumerate(_records(project, chosen, with_text)):
            if not done % ANSWERS_BETWEEN_REPORTS:
                progress(Progress(done, total, "answers"))
            yield record

    with whole_file(project, out, force=force) as scratch:
        write(scratch, counted())
    return f"Wrote {total:,} answers of {chosen.name} to {out}"


def _records(project: Project, source: Source, with_text: bool) -> Iterator[Record]:
    note = lru_cache(maxsize=16)(partial(get_note, project))
    for question in current_questions(project):
        for stored in iter_answers(project, source, question):
            answer = stored.answer
            evidence = [
                {"note_id": e.note_id, "start": e.start, "end": e.end, "cited": e.cited}
                | ({"quote": e.quote(note(answer.patient_id, e.note_id, e.revision))} if with_text else {})
                for e in answer.evidence
            ]
            yield {
                "patient_id": answer.patient_id,
                "note_id": answer.note_id,
                "question": answer.question,
                "value": answer.value,
                "basis": answer.basis.value,
                "source": source.name,
                "stale": stored.stale,
                "evidence": evidence,
            } | ({"reason": answer.reason, "comment": stored.comment} if with_text else {})
