"""Which of a note's scores is the latest."""

from collections.abc import Iterable

from msgspec import Struct

from chartsift.engine.performance.mentions import Mention
from chartsift.engine.performance.names import KARNOFSKY
from chartsift.engine.performance.timing import Moment
from chartsift.engine.performance.values import Value

YEAR = 365.25


class Score(Struct, frozen=True, gc=False):
    mention: Mention
    value: Value
    scale: str
    moment: Moment
    set_aside: str
    """The reason, if it does not count."""


def latest(scores: Iterable[Score]) -> Score | None:
    """Of those that count, the last in the note, unless it is said to be earlier."""
    held = None
    for score in scores:
        if not score.set_aside and (not held or _replaces(score, held)):
            held = score
    return held


def _replaces(score: Score, held: Score) -> bool:
    if score.scale == KARNOFSKY and held.scale != KARNOFSKY:
        return _is_later(score.moment, held.moment)
    return not _is_earlier(score.moment, held.moment)


def _is_earlier(moment: Moment, held: Moment) -> bool:
    """Whether a score is older than one that came before it in the note."""
    if days := _days_after(moment, held):
        return days < 0
    if moment.cycle and held.cycle and moment.cycle != held.cycle:
        return moment.cycle < held.cycle
    if moment.time == "now" or held.time == "past":
        return False
    if moment.time == "past":
        return True
    together = moment.sentence == held.sentence
    if moment.stated or moment.time == "onset":
        return held.is_current or (together and held.time == "later" and not moment.stated)
    return moment.in_story and not moment.time and held.is_current and (together or held.time == "now")


def _days_after(moment: Moment, held: Moment) -> int:
    """By their dates, or 0 if those do not say. A date with no year is taken to be near the other."""
    if not (moment.stated and held.stated):
        return 0
    days = (moment.stated.date - held.stated.date).days
    counted_back = [one.stated.relative and one.time in ("past", "now") for one in (moment, held) if one.stated]
    if all(counted_back) or not (moment.stated.relative or held.stated.relative):
        return days
    if any(counted_back) or (moment.in_story and held.in_story and moment.sentence != held.sentence):
        return 0
    return round((days + YEAR / 2) % YEAR - YEAR / 2)


def _is_later(moment: Moment, held: Moment) -> bool:
    """Whether a score is plainly newer than one before it. If not, the two are of one time, and ECOG wins."""
    if moment == held or _is_earlier(moment, held):
        return False
    if moment.stated or held.stated:
        return not (moment.stated and held.stated) or moment.stated.date != held.stated.date
    if held.time in ("past", "onset"):
        return moment.time != held.time
    moves_on = moment.time == "later" or (held.in_story and (moment.time == "now" or moment.in_story))
    return moves_on and moment.sentence != held.sentence
