"""One report, sent both as a DocumentReference and as a DiagnosticReport. Retracting either retracts it."""

from chartsift.engine.records import Note
from chartsift.store.corpus.intake import Key, text_digest
from chartsift.store.project import Project

# The same words further apart than this are another report.
MOST_DAYS_APART = 30


def remember_text(project: Project, note: Note, resource: str) -> None:
    row = note.patient_id, note.note_id, resource, text_digest(note.text), note.date and note.date.isoformat()
    project.execute("insert or replace into fhir_texts values (?, ?, ?, ?, ?)", row)


def retracted_by_twin(project: Project, key: Key, resource: str) -> list[tuple[str, str]]:
    """The ids and kinds, among the resources with this one's text, that stand only because no one retracted them too.

    A text that was filed again, so that it is both retracted and current as one kind, is kept.
    """
    sql = f"""
        select alike.note_id, alike.resource, gone.note_id is not null
        from fhir_texts one cross join fhir_texts alike using (patient_id, text_digest)
        left join retracted_notes gone
          on (gone.patient_id, gone.note_id, gone.resource) = (alike.patient_id, alike.note_id, alike.resource)
        where (one.patient_id, one.note_id, one.resource) = (?, ?, ?)
          and coalesce(abs(julianday(one.date) - julianday(alike.date)), 0) <= {MOST_DAYS_APART}
    """
    alike = project.execute(sql, (*key, resource)).fetchall()
    retracted = {kind for _, kind, is_gone in alike if is_gone}
    current = [(note_id, kind) for note_id, kind, is_gone in alike if not is_gone]
    return current if retracted and retracted.isdisjoint(kind for _, kind in current) else []
