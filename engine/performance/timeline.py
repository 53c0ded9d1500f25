"""A patient's scores over time."""

import datetime
from collections.abc import Iterable
from typing import NamedTuple

from msgspec import Struct

from chartsift.engine.performance.question import GRADES
from chartsift.engine.records import Answer, Evidence, Note


class ScoredNote(NamedTuple):
    """A note, what was predicted for it, and its gold label if it has one."""

    note: Note
    answer: Answer
    gold: str | None = None


class Point(Struct, frozen=True):
    """A score at a date, or a note that has no score."""

    date: datetime.date | None
    grade: int | None
    note_id: str
    note_date: datetime.date | None
    written: str = ""
    """The scale and value as the note gives them. With no grade, why a mention was set aside."""
    is_gold: bool = False


def timeline(readings: Iterable[ScoredNote]) -> list[Point]:
    """Oldest first, with undated points last. Each note has a point, and an earlier score that it recalls has one."""
    ordered = sorted(readings, key=lambda reading: _oldest_first(reading.note.date))
    points = [_own_point(reading) for reading in ordered]
    seen = {(point.date, point.grade) for point in points}
    for reading in ordered:
        for point in _recalled_points(reading):
            # History is copied forward from note to note.
            if (point.date, point.grade) not in seen:
                seen.add((point.date, point.grade))
                points.append(point)
    return in_order(points)


def in_order(points: Iterable[Point]) -> list[Point]:
    return sorted(points, key=lambda point: _oldest_first(point.date))


def _oldest_first(date: datetime.date | None) -> datetime.date:
    return date or datetime.date.max


def _scores(answer: Answer) -> list[Evidence]:
    return [each for each in answer.evidence if not each.mark and each.value in GRADES]


def _deciding(answer: Answer) -> Evidence | None:
    return next((score for score in _scores(answer) if score.cited and score.value == answer.value), None)


def _written(score: Evidence) -> str:
    return f"{score.concept} {score.written}".strip()


def _own_point(reading: ScoredNote) -> Point:
    note, answer, gold = reading
    value, is_gold = gold or answer.value, gold is not None
    if value not in GRADES:
        reasons = ", ".join(dict.fromkeys(each.cue for each in answer.evidence if each.mark and each.cue))
        return Point(note.date, None, note.note_id, note.date, reasons, is_gold)
    if value == answer.value and (score := _deciding(answer)):
        return Point(score.date or note.date, int(value), note.note_id, note.date, _written(score), is_gold)
    return Point(note.date, int(value), note.note_id, note.date, is_gold=is_gold)


def _recalled_points(reading: ScoredNote) -> list[Point]:
    """None from a note whose prediction gold overrules: its other scores were read no better."""
    note, answer, gold = reading
    if gold not in (None, answer.value) or answer.value not in GRADES:
        return []
    own_date = _own_point(reading).date
    return [
        Point(score.date, int(score.value), note.note_id, note.date, _written(score))
        for score in _scores(answer)
        if score.date and score.date not in (own_date, note.date)
    ]
