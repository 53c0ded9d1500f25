"""One kind of space and one kind of line end, whatever system wrote the note."""

import re
from functools import lru_cache

from msgspec.structs import replace

from chartsift.engine.records import Note

_PLAIN = {"–": "-", "—": "-", "‑": "-", "‐": "-", "−": "-", "\u202f": " ", "\u2009": " ", "\u2005": " "}
_PLAIN |= {"\u2002": " ", "\u2003": " ", "\u200b": " ", "\u3000": " ", "’": "'", "：": ":", "（": "(", "）": ")"}
_PLAIN |= {"；": ";", "，": ",", "～": "~", "＝": "="}
_LONE_RETURN = re.compile(r"\r(?!\n)")


def plainly_spaced(note: Note) -> Note:
    """Characters are swapped one for one, so offsets hold in the stored text."""
    text = note.text.replace("\xa0", " ")
    return replace(note, text=_LONE_RETURN.sub("\n", text) if "\r" in text else text)


@lru_cache(maxsize=1)
def fold(text: str) -> str:
    """Lower case with plain dashes, spaces and line breaks. Every character keeps its place."""
    text = text.replace("\r", " ")
    if text.isascii():
        return text.lower()
    for odd, plain in _PLAIN.items():
        if odd in text:
            text = text.replace(odd, plain)
    # Lowering bytes is quicker, and never turns one letter into two.
    return text.encode("utf-8", "surrogatepass").lower().decode("utf-8", "surrogatepass")
