"""What answers a variable that is asked of each note."""

from collections.abc import Callable
from typing import NamedTuple

from chartsift.engine.records import NOT_REPORTED, Answer, Basis, Evidence, Note


class Brief(NamedTuple):
    """What a model is told of a variable."""

    task: str
    rules: str
    values: str


class NoteReader(NamedTuple):
    answer: Callable[[Note], Answer]
    terms: Callable[[Note], list[Evidence]]
    """Where it is named, with none chosen over another."""
    passages: Callable[[Note], list[Evidence]]
    """What a model reads."""
    pretest: Callable[[bytes], bool] | None = None
    """Of a note's UTF-8: a quick test that no note with a term fails."""
    brief: Brief | None = None

    def has_keyword(self, note: Note) -> bool:
        return self.pretest(note.text.encode()) if self.pretest else bool(self.terms(note))


def silence(question_id: str, note: Note) -> Answer:
    return Answer(question_id, note.patient_id, note.note_id, NOT_REPORTED, Basis.SILENCE)
