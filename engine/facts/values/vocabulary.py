"""The words and cues in data/, and finding them in a stretch of text."""

from functools import cache
from operator import itemgetter
from string import ascii_lowercase, digits

from ahocorasick_rs import BytesAhoCorasick
from msgspec import Struct

from chartsift.engine.text.wordlists import choices, data_file, phrases

SENTENCE_TABLES = ("neutral", "whose", "mood", "remark", "afterwards", "time", "source", "calendar", "tense", "meaning")
"""The tables of cues that are looked for in the sentence of every score."""

_BY_PLACE = itemgetter(1, 0)
_NOT_ROLES = ("unit", "adjective", "gap", "quality", "numbered", "high", "low", "normal")
_LETTERS_ALONE = bytes(byte if chr(byte) in ascii_lowercase + digits else 32 for byte in range(256))


class Cue(Struct, frozen=True, gc=False):
    start: int
    end: int
    entry: str
    kind: str


@cache
def roles() -> dict[str, str]:
    """The part that each known word plays. Of two lists that hold a word, the later decides."""
    return {
        word: role
        for role, words in data_file("words", __package__).items()
        if role not in _NOT_ROLES
        for word in words.split()
    }


@cache
def words_of(role: str) -> frozenset[str]:
    return frozenset(data_file("words", __package__)[role].split())


def cues_in(folded: str, start: int, end: int, tables: tuple[str, ...] = SENTENCE_TABLES) -> list[Cue]:
    """In order, without those that lie inside a longer entry of their own table or a neutral one."""
    finder, entries = _cue_finder(tables)
    words = f" {folded[start:end]} ".encode("ascii", "replace").translate(_LETTERS_ALONE)
    found = finder.find_matches_as_indexes(words, True)
    found.sort(key=_BY_PLACE)
    cues = []
    reached = dict.fromkeys((*tables, "neutral"), 0)
    for index, first, last in found:
        entry, kind, table = entries[index]
        if entry[-1] == "*":
            last = words.index(32, last) + 1
        if last > reached[table] and last > reached["neutral"]:
            reached[table] = last
            cues.append(Cue(start + first, start + last - 2, entry, kind))
    return cues


def because(reason: str, cue: Cue) -> str:
    return f"{reason}: {cue.entry.rstrip('*')}"


def first_cue(kind: str, folded: str, start: int, end: int) -> Cue | None:
    cues = cues_in(folded, max(0, start), end, _table_of(kind))
    return next((cue for cue in cues if cue.kind == kind), None)


@cache
def _cue_tables() -> dict[str, dict[str, str]]:
    tables = data_file("cues", __package__)
    return tables | {"whose": tables["whose"] | {"relative": data_file("cues")["family"]["relatives"]}}


@cache
def _table_of(kind: str) -> tuple[str, ...]:
    return tuple(table for table, kinds in _cue_tables().items() if kind in kinds)


@cache
def _cue_finder(tables: tuple[str, ...]) -> tuple[BytesAhoCorasick, list[tuple[str, str, str]]]:
    """With each entry, its kind and its table, the longest first."""
    entries = [
        (entry, kind, table)
        for table in tables
        for kind, listed in _cue_tables()[table].items()
        for phrase in phrases(listed)
        for entry in choices(phrase)
    ]
    entries.sort(key=lambda listed: -len(listed[0]))
    return BytesAhoCorasick([f" {entry} ".replace("* ", "").encode() for entry, _, _ in entries]), entries
