"""The step of the pipeline at which a wrong answer arose."""

from collections.abc import Callable, Iterable, Sequence
from enum import StrEnum

from chartsift.engine.records import FAILED, UNKNOWN, Answer, Assertion, Basis, Chart, Evidence


class Cause(StrEnum):
    """In the order of the pipeline."""

    NOT_UNDERSTOOD = "question not understood"
    NOT_FOUND = "nothing found"
    DROPPED = "dropped from the summary"
    NEGATED = "set aside as negated"
    FAMILY = "set aside as family"
    HEDGED = "set aside as uncertain"
    OUT_OF_WINDOW = "set aside as out of window"
    SET_ASIDE = "set aside otherwise"
    DECISION = "wrong decision"
    CALL_FAILED = "call failed"
    UNTRACED = "not traced"


def cause_from_marks(
    answer: Answer,
    if_silent: str,
    marks: Sequence[Evidence],
    chart: Chart,
    dropped: Callable[[], Sequence[Evidence] | None],
) -> Cause:
    """Follow each passage that a reviewer marked. The cause is the earliest step that lost one.

    `dropped` gives what the summary had no room for, or None if that can no longer be known. It reads the chart
    again, so it is called only when needed.
    """
    notes = {note.note_id: note for note in chart.notes}
    read = {note.note_id for note in chart.notes_until_now()}

    def words(span: Evidence) -> str:
        return " ".join(span.quote(notes[span.note_id]).casefold().split()) if span.note_id in notes else ""

    def holding(mark: Evidence, sentences: Sequence[Evidence]) -> list[Evidence]:
        # A summary keeps one copy of a sentence that was copied forward, and the reviewer may have marked another.
        return [each for each in sentences if _overlap(each, mark)] or [
            each for each in sentences if words(each) == words(mark)
        ]

    def fate(mark: Evidence) -> Cause:
        if mark.note_id not in read:
            return Cause.OUT_OF_WINDOW
        if kept := holding(mark, answer.evidence):
            # A denial that was read as one, and overruled all the same, was not lost by being set aside.
            overruled = not answer.note_id and _is_finding(answer, if_silent)
            return _set_aside(kept) if all(each.mark for each in kept) and not overruled else Cause.DECISION
        lost = dropped() if answer.trace.dropped_sentences else ()
        return Cause.UNTRACED if lost is None else Cause.DROPPED if holding(mark, lost) else Cause.NOT_FOUND

    return _earliest(map(fate, marks))


def cause_from_summary(answer: Answer, if_silent: str) -> Cause:
    """With no marked passage, only the summary can speak.

    A finding that is wrong was a wrong decision. A finding that was missed may have been lost at any step, so unless
    the answer rests on a hedge, or the summary is empty or all set aside, it stays untraced.
    """
    if _is_finding(answer, if_silent):
        return Cause.DECISION
    if answer.value == UNKNOWN and any(
        each.cited and each.assertion is Assertion.UNCERTAIN for each in answer.evidence
    ):
        return Cause.HEDGED
    if not answer.evidence:
        return Cause.DROPPED if answer.trace.dropped_sentences else Cause.NOT_FOUND
    if all(each.mark for each in answer.evidence) and not answer.trace.dropped_sentences:
        return _set_aside(answer.evidence)
    return Cause.UNTRACED


def cause_before_reading(answer: Answer, *, understood: bool, full_text: bool) -> Cause | None:
    """The causes that no evidence could change. A model that is given the full text has no summary to blame."""
    if answer.value == FAILED:
        return Cause.CALL_FAILED
    if answer.value == UNKNOWN and answer.basis is Basis.RULES and not understood:
        return Cause.NOT_UNDERSTOOD
    if full_text and answer.basis is Basis.MODEL:
        return Cause.UNTRACED if answer.trace.cut_characters else Cause.DECISION
    return None


def _is_finding(answer: Answer, if_silent: str) -> bool:
    """Whether the answer is one that needs evidence."""
    return answer.basis is not Basis.SILENCE and answer.value not in (if_silent, UNKNOWN)


def _overlap(one: Evidence, other: Evidence) -> bool:
    """By at least half of the shorter."""
    shared = min(one.end, other.end) - max(one.start, other.start)
    return one.note_id == other.note_id and 2 * shared >= min(one.end - one.start, other.end - other.start)


def _set_aside(sentences: Sequence[Evidence]) -> Cause:
    by_assertion = {
        Assertion.NEGATED: Cause.NEGATED,
        Assertion.FAMILY: Cause.FAMILY,
        Assertion.UNCERTAIN: Cause.HEDGED,
        Assertion.AFFIRMED: Cause.OUT_OF_WINDOW,
    }
    causes = [by_assertion.get(each.assertion, Cause.SET_ASIDE) for each in sentences]
    return max(Cause, key=causes.count)


def _earliest(causes: Iterable[Cause]) -> Cause:
    """A passage that cannot be traced was lost before the decision."""
    return min(causes, key=lambda cause: (cause is Cause.DECISION, list(Cause).index(cause)))
