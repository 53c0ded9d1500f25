"""The full-text index of the notes."""

from chartsift.engine.questions.question import Unit
from chartsift.engine.records import Case, Note
from chartsift.store.corpus.notes import NOTE_COLUMNS, note_from
from chartsift.store.corpus.search_words import SearchWords
from chartsift.store.project import Project

# Small enough that a label never waits long for a batch.
NOTES_IN_BATCH = 200
CHARACTERS_IN_BATCH = 250_000
_UNINDEXED = "notes where id > (select through from indexed_notes)"


def count_unindexed(project: Project) -> int:
    """Of the notes that wait for `index_batch`. A read-only project is indexed when it is searched."""
    return 0 if project.is_read_only else _count_behind(project)


def _count_behind(project: Project) -> int:
    # Ids have gaps only where notes were superseded or withdrawn, and counting rows would read every note.
    return max(0, project.count("select (select max(id) from notes) - through from indexed_notes"))


def index_batch(project: Project) -> bool:
    """Add the next few notes to the index. False if there were none."""
    with project.transaction():
        last, size = 0, 0
        for last, length in project.execute(f"select id, length(text) from {_UNINDEXED} limit {NOTES_IN_BATCH}"):  # noqa: B007
            if (size := size + length) > CHARACTERS_IN_BATCH:
                break
        if last:
            project.execute(
                f"insert into note_index (rowid, text) select id, text from {_UNINDEXED} and id <= ?", [last]
            )
            project.execute("update indexed_notes set through = ?", [last])
    return bool(last)


def purge_index(project: Project) -> None:
    """Rewrite the index without the words of deleted notes, which otherwise linger in the file."""
    with project.transaction():
        project.execute("insert into note_index (note_index) values ('optimize')")


def _index_privately(project: Project) -> None:
    """These hide the file's own tables, and last as long as the connection."""
    definition = project.execute("select sql from sqlite_master where name = 'note_index'").fetchone()[0]
    definition = definition.replace("note_index", "temp.note_index").replace("'notes'", "'note_texts'")
    project.connection.executescript(f"""
        pragma query_only = false;
        create temp view note_texts as select id, text from notes;
        {definition};
        insert into note_index (note_index) values ('rebuild');
        create temp table indexed_notes as select max(id) as through from notes;
        pragma query_only = true;
    """)


def _matches(project: Project, words: SearchWords) -> str:
    """A condition whose one parameter is `words.as_fts`. The index holds no signs, so those are sought in the text."""
    if project.is_read_only and _count_behind(project):
        _index_privately(project)
    if not words.has_signs:
        return "note_index match ?"
    project.connection.create_function("has_signs", 1, words.signs_are_in)
    return "note_index match ? and has_signs(note_index.text)"


def matching_notes(project: Project, words: SearchWords, limit: int, offset: int, *, ranked: bool) -> list[Note]:
    """In the order of import, or best first. Ranking has to read every match."""
    order = "rank" if ranked else "rowid"
    sql = f"""
        select {NOTE_COLUMNS} from (
            select rowid as id, {order} as place from note_index where {_matches(project, words)}
            order by {order} limit ? offset ?
        ) hit cross join notes on notes.id = hit.id order by hit.place
    """
    return [note_from(row) for row in project.execute(sql, (words.as_fts, limit, offset))]


def count_matches(project: Project, words: SearchWords) -> int:
    return project.count(f"select count(*) from note_index where {_matches(project, words)}", [words.as_fts])


def matching_cases(project: Project, words: SearchWords, limit: int, *, unit: Unit) -> list[Case]:
    sql = f"""
        select distinct patient_id, {"note_id" if unit is Unit.NOTE else "null"}
        from note_index cross join notes on notes.id = note_index.rowid where {_matches(project, words)} limit ?
    """
    return [Case(*row) for row in project.execute(sql, (words.as_fts, limit))]
