"""A note's performance status: every score in it, and the latest as the answer."""

import math
from operator import attrgetter

from msgspec.structs import replace

from chartsift.engine.facts.fact import Amount, Fact
from chartsift.engine.facts.values.measure import Value
from chartsift.engine.facts.values.order import observations, observed_facts
from chartsift.engine.facts.values.reasons import UNMARKED_SCALE
from chartsift.engine.facts.values.statements import Statement
from chartsift.engine.performance import question
from chartsift.engine.performance.grades import ECOG, KARNOFSKY, KARNOFSKY_OF_GRADE, ecog_from_karnofsky, scales_of
from chartsift.engine.performance.meanings import other_meaning
from chartsift.engine.performance.mentions import find_mentions
from chartsift.engine.performance.reasons import doubt
from chartsift.engine.questions.note_reader import silence
from chartsift.engine.records import NOT_REPORTED, Answer, Assertion, Basis, Evidence, Note
from chartsift.engine.terminology.concepts import Concept, Kind
from chartsift.engine.text.assertion import Context
from chartsift.engine.text.cleaning import cleaned
from chartsift.engine.text.spacing import fold, plainly_spaced

SCORES = {scale: Concept(f"{scale} score", scale, Kind.OTHER) for scale in (ECOG, KARNOFSKY)}
NO_SCORE = "no score read"
PASSAGE_REACH = 400


def performance_status(note: Note) -> Answer:
    """The patient's latest score as an ECOG grade, with every mention as evidence."""
    evidence = tuple(find_scores(note))
    if not evidence:
        return silence(question.ECOG.id, note)
    if score := next((each for each in evidence if each.cited), None):
        value, reason = score.value, f"{score.concept} {score.written}"
    else:
        reasons = dict.fromkeys(each.cue.partition(":")[0] for each in evidence)
        value = NOT_REPORTED
        reason = f"Set aside: {'; '.join(reasons)}" if list(reasons) != [NO_SCORE] else "A keyword, but no score"
    return Answer(question.ECOG.id, note.patient_id, note.note_id, value, Basis.RULES, reason, evidence)


def find_scores(note: Note) -> list[Evidence]:
    """Every mention in order, with the latest score cited. One that is set aside has the reason as its cue."""
    return sorted(map(_evidence, score_facts(cleaned(note), 0, SCORES[ECOG])), key=attrgetter("term"))


def score_facts(note: Note, order: int, concept: Concept) -> list[Fact]:
    """Each score as an amount on the concept's scale, with the scale that it was written on as its result."""
    folded, facts, scored = fold(note.text), [], []
    for mention in find_mentions(note, folded):
        if not (meaning := other_meaning(note.text, folded, mention)) and mention.values:
            scored.append(mention)
            continue
        name, (start, end) = mention.name, mention.sentence
        context = Context(Assertion.SET_ASIDE, meaning or (UNMARKED_SCALE if mention.scale_end else NO_SCORE))
        sentence = start, max(end, name.end, mention.scale_end)
        facts.append(
            Fact(note, order, concept, (name.start, name.end), sentence, context=context, result=_scale(mention))
        )
    for each, fact in observed_facts(note, order, concept, observations(note, folded, scored, doubt)):
        value = each.value
        fact.result = value.scale or _scale(each.statement)
        written = value.bound + " ".join(note.text[value.start : value.end].split())
        fact.amount = Amount(*_on_scale(value, fact.result, concept.name), written)
        facts.append(fact)
    return facts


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


def _scale(mention: Statement) -> str:
    return (*scales_of(mention.name), ECOG)[0]


def _on_scale(value: Value, written_on: str, wanted: str) -> tuple[float, float]:
    low, high = min(value.numbers), max(value.numbers)
    if (written_on == KARNOFSKY) == (wanted == KARNOFSKY):
        return low, high
    if wanted == ECOG:
        return ecog_from_karnofsky(high), ecog_from_karnofsky(low)
    return KARNOFSKY_OF_GRADE[min(5, math.ceil(high))][0], KARNOFSKY_OF_GRADE[math.floor(low)][1]


def _evidence(fact: Fact) -> Evidence:
    """A range takes its worse end, and a fraction rounds up. A score from an unstated time in the past has no date."""
    grade, written = (str(min(5, math.ceil(fact.amount.high))), fact.amount.shown) if fact.amount else ("", "")
    cited, date = bool(fact.amount and not fact.superseded), None if fact.context.past else fact.date
    return replace(fact.evidence(), cited=cited, concept=fact.result, date=date, value=grade, written=written)
