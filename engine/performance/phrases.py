"""The phrase tree: how a corpus writes its scores, word by word, and where a keyword gave none."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from msgspec import Struct

from chartsift.engine.performance.extractor import NO_SCORE, find_scores
from chartsift.engine.records import Evidence, Note

READ, SET_ASIDE, NOT_READ = "Score read", "Set aside", "No score read"
NUMBER = "#"
MOST_WORDS = 8
WORDS_AFTER_KEYWORD = 3
MOST_BRANCHES = 25

_WORD = re.compile(r"(?P<number>\d+(?:[.,]\d+)?)|[^\W\d_]+|(?P<sign>\S)(?P=sign)*")
_LINE_END = re.compile(r"[\r\n]|$")


class ScoredPhrase(NamedTuple):
    headings: tuple[str, ...]
    words: tuple[str, ...]
    patient_id: str
    note_id: str
    start: int
    end: int
    """With `start`, the sentence that it is in."""


class Branch(Struct, frozen=True):
    """A heading, or a phrase that all the mentions under it start with. Only the leaves hold mentions."""

    label: str
    count: int
    shared: int = 0
    """How many of the label's characters its parent has too."""
    branches: tuple["Branch", ...] = ()
    own: tuple[ScoredPhrase, ...] = ()

    def mentions(self) -> Iterator[ScoredPhrase]:
        yield from self.own
        for branch in self.branches:
            yield from branch.mentions()

    def notes(self) -> list[tuple[str, str]]:
        return list(dict.fromkeys((mention.patient_id, mention.note_id) for mention in self.mentions()))


def mentions_in(notes: Iterable[Note]) -> list[ScoredPhrase]:
    return [
        ScoredPhrase(_headings(score), _words(note.text, score), note.patient_id, note.note_id, score.start, score.end)
        for note in notes
        for score in find_scores(note)
    ]


def _headings(score: Evidence) -> tuple[str, ...]:
    if not score.mark:
        return (READ,)
    return (NOT_READ,) if score.cue == NO_SCORE else (SET_ASIDE, score.cue.partition(":")[0])


def _words(text: str, score: Evidence) -> tuple[str, ...]:
    """Case and the values themselves make no new phrase."""
    start, end = score.term or (score.start, score.end)
    found = list(islice(_WORD.finditer(text, start, end), MOST_WORDS))
    if score.cue == NO_SCORE and (line_end := _LINE_END.search(text, end, max(end, score.end))):
        found += islice(_WORD.finditer(text, end, line_end.start()), WORDS_AFTER_KEYWORD)
    return tuple(NUMBER if word["number"] else word["sign"] or word[0].casefold() for word in found)


def phrase_tree(mentions: Iterable[ScoredPhrase]) -> list[Branch]:
    """Scores read, mentions set aside by their reason, and keywords with no score. Commonest first."""
    by_outcome = _grouped(mentions, "headings", 0)
    return [_under_heading(by_outcome[outcome], 0) for outcome in (READ, SET_ASIDE, NOT_READ) if outcome in by_outcome]


def _grouped(mentions: Iterable[ScoredPhrase], part: str, depth: int) -> dict[str, list[ScoredPhrase]]:
    """By the heading or word at a depth, which is empty for the mentions that end before it."""
    groups = defaultdict(list)
    for mention in mentions:
        path = getattr(mention, part)
        groups[path[depth] if depth < len(path) else ""].append(mention)
    return dict(sorted(groups.items(), key=lambda group: (-len(group[1]), group[0])))


def _under_heading(mentions: Sequence[ScoredPhrase], depth: int) -> Branch:
    headings = mentions[0].headings
    if depth + 1 < len(headings):
        branches = tuple(
            _under_heading(group, depth + 1) for group in _grouped(mentions, "headings", depth + 1).values()
        )
    else:
        branches = _forks(list(_grouped(mentions, "words", 0).values()), 0)
    return Branch(headings[depth], len(mentions), branches=branches)


def _forks(groups: Sequence[Sequence[ScoredPhrase]], depth: int) -> tuple[Branch, ...]:
    forks = [_phrase(group, depth) for group in groups[:MOST_BRANCHES]]
    if rest := tuple(mention for group in groups[MOST_BRANCHES:] for mention in group):
        forks.append(Branch(f"{len(groups) - MOST_BRANCHES:,} rarer", len(rest), own=rest))
    return tuple(forks)


def _phrase(mentions: Sequence[ScoredPhrase], depth: int) -> Branch:
    """It runs on from `depth` for as long as its mentions agree."""
    words = mentions[0].words
    shared = len(" ".join(words[:depth]))
    while len(groups := _grouped(mentions, "words", depth)) == 1 and "" not in groups:
        depth += 1
    label = " ".join(words[:depth])
    if len(groups) == 1:
        return Branch(label, len(mentions), shared, own=tuple(mentions))
    return Branch(f"{label} …", len(mentions), shared, _forks(list(groups.values()), depth))
