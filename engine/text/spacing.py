"""One kind of space and one kind of line end, whatever system wrote the note."""

import re

from msgspec.structs import replace

from chartsift.engine.records import Note

_LONE_RETURN = re.compile(r"\r(?!\n)")


def plainly_spaced(note: Note) -> Note:
    """Characters are swapped one for one, so offsets hold in the stored text."""
    text = note.text.replace("\xa0", " ")
    return replace(note, text=_LONE_RETURN.sub("\n", text) if "\r" in text else text)
