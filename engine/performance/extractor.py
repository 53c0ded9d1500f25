"""A note's performance status: every score in it, and the latest as the answer."""

from itertools import repeat
from operator import attrgetter

from chartsift.engine.facts.values.order import Score, latest
from chartsift.engine.facts.values.reasons import UNMARKED_SCALE, why_set_aside
from chartsift.engine.facts.values.statements import Mention, find_mentions
from chartsift.engine.facts.values.timing import moments
from chartsift.engine.facts.values.vocabulary import fold
from chartsift.engine.performance.grades import Value, grade_of
from chartsift.engine.performance.meanings import other_meaning
from chartsift.engine.performance.names import KARNOFSKY, has_keyword
from chartsift.engine.performance.question import GRADES
from chartsift.engine.records import NOT_REPORTED, Answer, Assertion, Basis, Evidence, Note
from chartsift.engine.text.spacing import plainly_spaced

__all__ = ["NO_SCORE", "QUESTION", "QUESTION_ID", "UNMARKED_SCALE"]
__all__ += ["find_scores", "has_keyword", "passages", "performance_status", "silence"]

QUESTION_ID = "ECOG"
QUESTION = "What is the patient's ECOG performance status in this note?"

NO_SCORE = "no score read"
PASSAGE_REACH = 400

_BY_TERM = attrgetter("term")


def performance_status(note: Note) -> Answer:
    """The patient's latest score as an ECOG grade, with every mention as evidence."""
    evidence = find_scores(note)
    if not evidence:
        return silence(note)
    for score in evidence:
        if score.cited:
            reason = f"{score.concept} {score.written}"
            return Answer(QUESTION_ID, note.patient_id, note.note_id, score.value, Basis.RULES, reason, tuple(evidence))
    reasons = dict.fromkeys(score.cue.partition(":")[0] for score in evidence)
    reason = f"Set aside: {'; '.join(reasons)}" if list(reasons) != [NO_SCORE] else "A keyword, but no score"
    return Answer(QUESTION_ID, note.patient_id, note.note_id, NOT_REPORTED, Basis.RULES, reason, tuple(evidence))


def silence(note: Note) -> Answer:
    return Answer(QUESTION_ID, note.patient_id, note.note_id, NOT_REPORTED, Basis.SILENCE)


def find_scores(note: Note) -> list[Evidence]:
    """Every mention in order, with the latest score cited. One that is set aside has the reason as its cue."""
    note = plainly_spaced(note)
    folded = fold(note.text)
    evidence = []
    values: list[tuple[Mention, Value]] = []
    for mention in find_mentions(note, folded):
        if meaning := other_meaning(note.text, folded, mention):
            evidence.append(_without_score(note, mention, meaning))
        elif mention.values:
            values += zip(repeat(mention), mention.values)
        else:
            evidence.append(_without_score(note, mention, UNMARKED_SCALE if mention.scale_end else NO_SCORE))
    if not values:
        return evidence
    scores = []
    known_from = len(folded)
    for (mention, value), moment in zip(values, moments(note, folded, values), strict=True):
        is_known = mention.name.start >= known_from and not moment.stated
        reason = why_set_aside(folded, mention, value, is_known=is_known)
        scores.append(Score(mention, value, mention.scale_of(value), moment, reason))
        if not reason and moment.time != "past":
            known_from = min(known_from, value.end)
    answer = latest(scores)
    evidence += [_with_score(note, score, cited=score is answer) for score in scores]
    evidence.sort(key=_BY_TERM)
    return evidence


def passages(note: Note) -> list[Evidence]:
    """The text around keywords, for a model to read. Passages that overlap are joined."""
    note = plainly_spaced(note)
    spans: list[tuple[int, int]] = []
    for mention in find_mentions(note, fold(note.text)):
        end = max(mention.name.end, mention.scale_end, *(value.end for value in mention.values)) + PASSAGE_REACH
        start = max(0, mention.name.start - PASSAGE_REACH)
        if spans and start <= spans[-1][1]:
            start, reached = spans.pop()
            end = max(end, reached)
        spans.append((start, min(len(note.text), end)))
    return [Evidence(note.note_id, start, end, date=note.date, revision=note.revision) for start, end in spans]


def _with_score(note: Note, score: Score, *, cited: bool) -> Evidence:
    mention, value, moment = score.mention, score.value, score.moment
    term = min(mention.name.start, value.start), max(mention.name.end, value.end)
    return Evidence(
        note.note_id,
        min(mention.sentence[0], term[0]),
        max(mention.sentence[1], term[1], mention.scale_end),
        cited,
        score.scale,
        term,
        Assertion.SET_ASIDE if score.set_aside else Assertion.AFFIRMED,
        score.set_aside,
        # A score from an unstated time in the past is not the note's.
        date=moment.stated.date if moment.stated else None if moment.time == "past" else note.date,
        value=GRADES[grade_of(value, score.scale == KARNOFSKY)],
        written=value.bound + " ".join(note.text[value.start : value.end].split()),
        revision=note.revision,
    )


def _without_score(note: Note, mention: Mention, reason: str) -> Evidence:
    return Evidence(
        note.note_id,
        mention.sentence[0],
        max(mention.sentence[1], mention.name.end, mention.scale_end),
        concept=mention.scale_of(None),
        term=(mention.name.start, mention.name.end),
        assertion=Assertion.SET_ASIDE,
        cue=reason,
        date=note.date,
        revision=note.revision,
    )
