"""Which of a note's values is the latest."""

from collections.abc import Callable, Iterable, Iterator, Sequence

from msgspec import Struct

from chartsift.engine.facts.fact import Fact
from chartsift.engine.facts.values.measure import Value
from chartsift.engine.facts.values.reasons import why_set_aside
from chartsift.engine.facts.values.statements import Statement
from chartsift.engine.facts.values.timing import Moment, moments
from chartsift.engine.facts.values.vocabulary import Cue
from chartsift.engine.records import Assertion, Note
from chartsift.engine.terminology.concepts import Concept
from chartsift.engine.text.assertion import Context

YEAR = 365.25
SAME_BREATH = 60
"""How near a score on a second scale stands to one of the same time on the first."""


class Observation(Struct, frozen=True, gc=False):
    statement: Statement
    value: Value
    moment: Moment
    set_aside: str
    """The reason, if it does not count."""


Doubt = Callable[[str, Statement, Value, Cue | None, bool], str]
"""A measure's own reasons to set a value aside, given who is spoken of and whether the patient's value is known."""


def observations(
    note: Note, folded: str, statements: Iterable[Statement], doubt: Doubt | None = None
) -> list[Observation]:
    """Every value of one measure in a note, with when it held and whether it counts."""
    values = [(statement, value) for statement in statements for value in statement.values]
    found, known_from = [], len(folded)
    for (statement, value), moment in zip(values, moments(note, folded, values), strict=True):
        speaker, reason = why_set_aside(folded, statement, value)
        if doubt and not (reason or value.tabled):
            reason = doubt(folded, statement, value, speaker, statement.name.start >= known_from and not moment.stated)
        found.append(Observation(statement, value, moment, reason))
        if not reason and moment.time != "past":
            known_from = min(known_from, value.end)
    return found


def observed_facts(
    note: Note, order: int, concept: Concept, observed: Sequence[Observation]
) -> Iterator[tuple[Observation, Fact]]:
    """Each with its Fact, which has yet to be given its amount."""
    last = latest(observed)
    for each in observed:
        statement, value, moment = each.statement, each.value, each.moment
        term = min(statement.name.start, value.start), max(statement.name.end, value.end)
        sentence = min(statement.sentence[0], term[0]), max(statement.sentence[1], term[1], statement.scale_end)
        assertion = Assertion.SET_ASIDE if each.set_aside else Assertion.AFFIRMED
        time = "" if moment.stated else moment.time
        context = Context(assertion, each.set_aside, past=time == "past", listed=time == "onset")
        fact = Fact(
            note, order, concept, term, sentence, context=context, dated=moment.stated, superseded=each is not last
        )
        fact.name_span = statement.name.start, statement.name.end
        yield each, fact


def latest(scores: Iterable[Observation]) -> Observation | None:
    """Of those that count, the last in the note, unless it is said to be earlier."""
    held = None
    for score in scores:
        if not score.set_aside and (not held or _replaces(score, held)):
            held = score
    return held


def _replaces(score: Observation, held: Observation) -> bool:
    if score.value.scale and not held.value.scale:
        return _is_later(score, held)
    return not (_is_earlier(score.moment, held.moment) or _looks_back(score, held))


def _looks_back(score: Observation, held: Observation) -> bool:
    """As in "He is ECOG 2. He was ECOG 0 at his wedding"."""
    name = held.statement.name
    is_stated = any(
        cue.entry in ("is", "remains") and name.start - 3 < cue.end <= held.value.start for cue in held.statement.cues
    )
    return is_stated and held.moment.is_current and score.moment.in_story and not score.moment.time


def _is_earlier(moment: Moment, held: Moment) -> bool:
    """Whether a score is older than one that came before it in the note."""
    if days := _days_after(moment, held):
        return days < 0
    # A story may count cycles afresh for each treatment.
    counted = not (moment.in_story and held.in_story and moment.sentence != held.sentence)
    if counted and moment.step and held.step and moment.step != held.step and moment.step[0] == held.step[0]:
        return moment.step < held.step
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


def _is_later(score: Observation, before: Observation) -> bool:
    """Whether a score is plainly newer than one before it. If not, they are of one time, and the first scale wins."""
    moment, held = score.moment, before.moment
    if moment == held or _is_earlier(moment, held):
        return False
    if moment.stated or held.stated:
        return not (moment.stated and held.stated) or moment.stated.date != held.stated.date
    if held.time in ("past", "onset"):
        return moment.time != held.time
    is_told = moment.in_story or "present_tense" in score.statement.kinds
    is_apart = score.statement.name.start - before.value.end > SAME_BREATH
    moves_on = moment.time == "later" or (held.in_story and (moment.time == "now" or (is_told and is_apart)))
    return moves_on and moment.sentence != held.sentence
