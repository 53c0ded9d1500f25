"""Whether a project file is damaged."""

from contextlib import closing

from chartsift.store.corpus.intake import digest_of
from chartsift.store.corpus.notes import NOTE_COLUMNS, note_from
from chartsift.store.project import Project


def is_intact(project: Project) -> bool:
    """Reads all of it. Some damage raises SQLite's own error instead."""
    if project.execute("pragma integrity_check(1)").fetchone() != ("ok",):
        return False
    project.execute("insert into note_index (note_index) values ('integrity-check')")
    # SQLite checks a page's structure, not its text.
    with closing(project.execute(f"select digest, {NOTE_COLUMNS} from notes")) as notes:
        return all(row[0] == digest_of(note_from(row[1:])) for row in notes)
