"""What a note that was read does to its chart: it joins it, supersedes a note, takes one out, or clashes."""

import re
from contextlib import suppress

from msgspec.structs import replace

from chartsift.engine.errors import ChartsiftError
from chartsift.engine.records import Note
from chartsift.store.corpus import intake
from chartsift.store.corpus.fhir_twins import remember_text, retracted_by_twin
from chartsift.store.corpus.intake import Outcome
from chartsift.store.corpus.notes import get_note
from chartsift.store.corpus.patients import mark_fhir_id
from chartsift.store.project import Project
from chartsift.store.readers.rows import FoundNote, Retraction

_NEXT_LINE = re.compile(r"\s*?[\r\n]")
_SWALLOWED_ROW = re.compile(r"(?:[,\t;|].*)?\s*[\r\n][^\s,;|]+([,\t;|])[^\s,;|]*\1")


class Shelf:
    """`target` is the project, or in a dry run its stand-in, which holds no text."""

    def __init__(self, project: Project, target: Project) -> None:
        self._project, self._target = project, target

    def add(self, found: FoundNote, digest: int) -> tuple[Outcome, Note]:
        """Also gives the note as it is stored. Raises if it clashes."""
        target, note = self._target, found.note
        key = note.patient_id, note.note_id
        known = found.version and intake.version_of(target, key)
        is_later = bool(found.version and known and found.version.follows(known))
        if is_later:
            intake.restore(target, key)
        if intake.is_retracted(target, key, found.resource):
            return Outcome.RETRACTED, note
        if found.resource:
            remember_text(target, note, found.resource)
            if retracted_by_twin(target, key, found.resource):
                intake.take_out(target, key, found.resource)
                return Outcome.RETRACTED, note
            if not (renamed := intake.as_resource(target, note, found.resource)):
                return Outcome.OTHER_RESOURCE, note
            note = renamed
        if found.version and known and found.version.number != known.number and not is_later:
            return Outcome.EARLIER_VERSION, note
        if known and found.is_dated_by_contact and (stored := self._stored(note)):
            note = replace(note, date=min(filter(None, (note.date, stored.date)), default=None))

        digest = digest if note == found.note else intake.digest_of(note)
        kept = note if target is self._project else replace(note, text="")
        outcome = intake.add_note(target, kept, digest)
        if outcome is Outcome.CLASH and (stored := self._stored(note)):
            if not is_later and (difference := _difference(stored, note, found)):
                raise ChartsiftError(f"patient {note.patient_id} already has a note {note.note_id} with {difference}")
            outcome = intake.supersede(target, kept, digest)
        if found.version:
            intake.put_version(target, key, found.version)
        if found.resource:
            intake.put_resource(target, note, found.resource)
            mark_fhir_id(target, note.patient_id)
        return outcome, note

    def retract(self, retraction: Retraction) -> int:
        """How many notes left their chart."""
        key = retraction.patient_id, retraction.note_id
        if retraction.version:
            if (known := intake.version_of(self._target, key)) and known.follows(retraction.version):
                return 0
            intake.put_version(self._target, key, retraction.version)
        if retraction.note:
            remember_text(self._target, retraction.note, retraction.resource)
        return intake.retract(self._target, key, retraction.resource) + sum(
            intake.take_out(self._target, (key[0], note_id), resource)
            for note_id, resource in retracted_by_twin(self._target, key, retraction.resource)
        )

    def _stored(self, note: Note) -> Note | None:
        for project in (self._project, self._target):
            with suppress(ChartsiftError):
                return get_note(project, note.patient_id, note.note_id)
        return None


def _difference(stored: Note, note: Note, found: FoundNote) -> str:
    """Nothing, if the note only mends the stored one. Anything else may be another note under the same id."""
    may_be_redated = found.is_joined or found.resource or not stored.date
    if stored.date != note.date and not (may_be_redated and note.date):
        return f"another date, {stored.date or 'none'}"
    old, new = (text.replace('"', "").strip() for text in (stored.text, note.text))
    lacked_rows = found.is_joined and new.startswith(f"{old} ")
    was_cut = old and (lacked_rows or (new.startswith(old) and _NEXT_LINE.match(new, len(old))))
    swallowed_rows = old.startswith(new) and _SWALLOWED_ROW.match(old, len(new))
    return "" if stored.text in (note.text, found.misread) or was_cut or swallowed_rows else "other text"
