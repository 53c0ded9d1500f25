"""How a criterion's words hedge one of the things that it asks about."""

import re
from collections.abc import Collection
from functools import cache
from typing import NamedTuple

from chartsift.engine.eligibility.wording.syntax import NEGATIONS
from chartsift.engine.eligibility.wording.words import concepts_in, flattened, having, words_of
from chartsift.engine.terminology.concepts import Concept, Terminology
from chartsift.engine.text.wordlists import data_file, phrases

MOST_PLAIN_WORDS = 50
_SENTENCE_END = re.compile(r"(?<!e\.g\.)(?<!i\.e\.)(?<!vs\.)(?<=[.。])\s+(?=[A-Z(])")
_ITEM_END = re.compile(r"[,;](?! (?:which|that|if|requiring)\b)")
_RELATIVE = re.compile(r"(?i)\b(?:that|which|if|is|are|when)\b|\(")
_ASIDE = re.compile(r"\([^()]*\)")
_BARRED = re.compile(r"(?i)\b(?:not|never|may not)(?: be)? (?:allowed|permitted|eligible|acceptable)|\bmay not\b")
_PEOPLE = r"(?:patient|subject|participant|individual)s?|those"
_ONE_SEX = r"(?:fe)?males?|(?:wo)?m[ae]n"
_MUST = r"\b(?:must|should|need|ha(?:s|ve|d) to|(?:may|can|will)(?! not)|(?:is|are) (?:eligible|required|allowed))\b"
_NUMBERED_PART = r"\b(?i:arm|part|phase|stage \d of|module)s? (?:[A-E]|[1-4][ab]?|I{1,3}[ab]?)\b|\b(?i:arm):"
_FOR_SOME = re.compile(
    rf"{_NUMBERED_PART}|(?i:^\W*(?:if|when|in case|for|in (?:{_PEOPLE}))\b"
    rf"|^\W*(?:an? |all )?(?:(?:{_PEOPLE}) (?:with|on|who|receiving|taking|treated)|{_ONE_SEX})\b[^.;]*{_MUST})"
)


class Hedges(NamedTuple):
    is_scoped: bool
    """It binds only some patients."""
    is_for_the_fertile: bool
    allows: bool
    """Its own sentence makes an exception."""
    allows_later: bool
    """A later sentence does, or a list that was cut off from it may."""
    is_judged: bool
    """It turns on severity or opinion, or is too long to have been read aright."""
    is_after_not: bool
    sentence: str
    concepts: tuple[Concept, ...]
    """All that the sentence names."""


def hedges_of(question: str, roots: Collection[Concept], terminology: Terminology) -> Hedges:
    """For the sentence that names one of `roots`. If none does, the criterion is taken whole."""
    sentences, is_after_not = _SENTENCE_END.split(question), False
    before, own, after, up_to_its_end, as_written = "", question, "", question, ""
    for index, sentence in enumerate(sentences):
        words = list(flattened(words_of(sentence, terminology)))
        if named := [at for at, word in enumerate(words) if _names(word.role, word.value, roots)]:
            before, own, after = " ".join(sentences[:index]), sentence, " ".join(sentences[index + 1 :])
            is_after_not = bool(having(words[: named[0]], *NEGATIONS))
            end = _ITEM_END.search(own, at) if (at := own.find(words[named[0]].text)) >= 0 else None
            head, joint, others = (
                own[max(at, 0) : end.start() if end else None].replace("/or ", " or ").partition(" or ")
            )
            # In "cirrhosis or severe hepatitis", the "severe" is the neighbour's alone.
            others = others if _RELATIVE.search(others) else says("grading").sub("", others)
            lead = own[: max(at, 0)]
            up_to_its_end = (
                (lead if ":" in lead or "includ" in lead else lead.rpartition(";")[2]) + head + joint + others
            )
            as_written = words[named[0]].text
            break
    names = " ".join([as_written, *(root.name for root in roots)]).lower()
    is_of_pregnancy = "pregnancy" in names
    words_of_degree = (word for name in ("grading", "severity") for word in says(name).findall(up_to_its_end))
    is_graded = any(word.lower() not in names for word in words_of_degree)
    return Hedges(
        bool(
            says("scoped").search(_ASIDE.sub("", f"{before} {own}"))
            or any(_FOR_SOME.search(_ASIDE.sub("", each)) for each in (before, own) if not is_of_pregnancy)
            or re.search(_NUMBERED_PART, own)
        ),
        bool(says("fertile").search(_ASIDE.sub("", f"{before} {own}"))),
        bool(says("allowing").search(_BARRED.sub("", own))),
        question.endswith(":") or bool(says("allowing").search(_BARRED.sub("", after))),
        is_graded or len(up_to_its_end.split()) > MOST_PLAIN_WORDS or bool(says("opinion").search(own)),
        is_after_not,
        own,
        tuple(concepts_in(own, terminology)),
    )


def _names(role: str, value: object, roots: Collection[Concept]) -> bool:
    if role == "asked" and isinstance(value, dict):
        return any(root.name in value.get("concepts", ()) for root in roots)
    return role == "concept" and value in roots


@cache
def says(name: str, table: str = "wording") -> re.Pattern[str]:
    listed = phrases(data_file("misgivings", __package__)[table][name])
    words = "|".join(re.escape(word).replace(r"\*", r"\w*") for word in listed)
    return re.compile(rf"(?i)\b(?:{words})\b")
