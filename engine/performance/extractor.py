"""A note's performance status: every score in it, and the latest as the answer."""

import math
import re

from msgspec.structs import replace

from chartsift.engine.records import NOT_REPORTED, Answer, Assertion, Basis, Evidence, Note
from chartsift.engine.text.sentences import sentence_around

QUESTION_ID = "ECOG"
QUESTION = "What is the patient's ECOG performance status in this note?"

UNMARKED_SCALE = "a scale with nothing marked"
NO_SCORE = "no score read"
PASSAGE_REACH = 400

_NAME = r"\b(?:(?P<karnofsky>karnofsky|kps)|ecog|zubrod|performance status|(?-i:PS))"
_LINK = r"(?:[\s:=()-]|\b(?:performance|status|score|scale|index|ps|kps|ecog|is|was|of|now|today)\b)*"
_NUMBER = r"\d{1,3}(?:\.\d)?"
_SCORE = re.compile(rf"{_NAME}{_LINK}(?P<value>(?:{_NUMBER}\s*(?:-|–|to)\s*)?{_NUMBER})(?!\d)", re.IGNORECASE)
_CRITERIA = re.compile(r"\b(?:eligib\w+|inclusion|patients with|if)\b", re.IGNORECASE)


def ecog_from_karnofsky(score: float) -> int:
    return 5 if score == 0 else min(4, int((100 - score + 5) // 20))


def find_scores(note: Note) -> list[Evidence]:
    scores = []
    for match in _SCORE.finditer(note.text):
        numbers = [float(number) for number in re.findall(_NUMBER, match["value"])]
        karnofsky = bool(match["karnofsky"])
        if max(numbers) > (100 if karnofsky else 5):
            continue
        start, end = sentence_around(note.text, *match.span())
        cue = _CRITERIA.search(note.text, start, match.start())
        scores.append(
            Evidence(
                note.note_id,
                start,
                end,
                concept="Karnofsky" if karnofsky else "ECOG",
                term=match.span(),
                assertion=Assertion.SET_ASIDE if cue else Assertion.AFFIRMED,
                cue=cue[0].lower() if cue else "",
                date=note.date,
                value=str(ecog_from_karnofsky(min(numbers)) if karnofsky else math.ceil(max(numbers))),
                written=match["value"],
                revision=note.revision,
            )
        )
    return scores


def performance_status(note: Note) -> Answer:
    scores = find_scores(note)
    standing = [score for score in scores if not score.mark]
    if not standing:
        basis = Basis.RULES if scores else Basis.SILENCE
        return Answer(QUESTION_ID, note.patient_id, note.note_id, NOT_REPORTED, basis, evidence=tuple(scores))
    latest = ([score for score in standing if score.concept == "ECOG"] or standing)[-1]
    evidence = tuple(replace(score, cited=score is latest) for score in scores)
    reason = f"{latest.concept} {latest.written}"
    return Answer(QUESTION_ID, note.patient_id, note.note_id, latest.value, Basis.RULES, reason, evidence)


def passages(note: Note) -> list[Evidence]:
    """The text around keywords, for a model to read."""
    spans: list[tuple[int, int]] = []
    for match in re.finditer(_NAME, note.text, re.IGNORECASE):
        start, end = max(0, match.start() - PASSAGE_REACH), min(len(note.text), match.end() + PASSAGE_REACH)
        spans.append((spans.pop()[0] if spans and start <= spans[-1][1] else start, end))
    return [Evidence(note.note_id, start, end, date=note.date, revision=note.revision) for start, end in spans]


def has_keyword(text: str) -> bool:
    return bool(re.search(_NAME, text, re.IGNORECASE))


def silence(note: Note) -> Answer:
    return Answer(QUESTION_ID, note.patient_id, note.note_id, NOT_REPORTED, Basis.SILENCE)
