"""Searching the corpus, and building the index that it needs."""

import datetime
import time
from typing import NamedTuple

from chartsift.engine.records import Note
from chartsift.store.corpus.search import count_unindexed, index_batch, matching_notes
from chartsift.store.corpus.search_words import SearchWords
from chartsift.store.project import Project
from chartsift.store.workflows.progress import Listener, Progress, unheard

PAGE = 50
CHARACTERS_BEFORE, CHARACTERS_AFTER = 60, 160
# SQLite keeps no line of waiting writers. They get in only if the lock is left free for a while.
SECONDS_BETWEEN_BATCHES = 0.005


class Hit(NamedTuple):
    """A note, and the words around the first match in it."""

    patient_id: str
    note_id: str
    date: datetime.date | None
    before: str
    found: str
    after: str


def index_notes(project: Project, *, progress: Listener = unheard) -> None:
    """Bring the index up to date. Stopped at any point, it continues from there."""
    total = count_unindexed(project)
    while total and index_batch(project):
        progress(Progress(max(0, total - count_unindexed(project)), total, "notes"))
        time.sleep(SECONDS_BETWEEN_BATCHES)


def search(
    project: Project, words: SearchWords, offset: int = 0, limit: int = PAGE, *, ranked: bool = False
) -> list[Hit]:
    return [_hit(note, words) for note in matching_notes(project, words, limit, offset, ranked=ranked)]


def _hit(note: Note, words: SearchWords) -> Hit:
    start, end = next(words.find(note.text), (0, 0))
    around = (
        note.text[max(0, start - CHARACTERS_BEFORE) : start],
        note.text[start:end],
        note.text[end : end + CHARACTERS_AFTER],
    )
    return Hit(note.patient_id, note.note_id, note.date, *around)
