"""Notes spread evenly over the corpus, for counts that cannot wait for all of it."""

from collections.abc import Iterator

from chartsift.engine.records import Note
from chartsift.store.corpus.notes import NOTE_COLUMNS, note_from
from chartsift.store.project import Project

_PAGE = 500
# Steps of the golden ratio keep any first few notes spread out, and fall in with no period in the order of import.
_STEP = 0.6180339887498949


def spread_notes(project: Project, most: int) -> Iterator[Note]:
    """The same notes for the same corpus, each once. A reader may stop at any point."""
    last = project.count("select max(id) from notes")
    ids = range(1, last + 1) if last <= most else (1 + int(step * _STEP % 1 * last) for step in range(most))
    for id_ in dict.fromkeys(ids):
        yield from map(note_from, project.execute(f"select {NOTE_COLUMNS} from notes where id = ?", [id_]).fetchall())


def every_note(project: Project) -> Iterator[Note]:
    after, sql = 0, f"select {NOTE_COLUMNS}, id from notes where id > ? order by id limit {_PAGE}"
    while rows := project.execute(sql, [after]).fetchall():
        yield from map(note_from, rows)
        after = rows[-1][-1]
