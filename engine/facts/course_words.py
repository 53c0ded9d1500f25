"""The lists of `data/courses.toml` as patterns, and the drugs that a stretch of text names."""

import re
from functools import cache, lru_cache

from chartsift.engine.facts.knowledge import Knowledge
from chartsift.engine.terminology.concepts import Concept, Kind
from chartsift.engine.text.wordlists import data_file, phrases

_WORD = re.compile(r"[a-z]{3,}")


@cache
def listed(table: str, name: str, template: str = "{}") -> re.Pattern[str]:
    """For folded text. In the template, {} stands for any entry."""
    entries = sorted(phrases(data_file("courses", __package__)[table][name]), key=len, reverse=True)
    pattern = "|".join(entries).replace(" #", "[ #]*#").replace("*|", r"\w*|").replace(" ", r"\s")
    pattern = re.sub(r"#(?!\])", r"\\d+", re.sub(r"\*$", r"\\w*", pattern))
    return re.compile(template.replace("{}", rf"\b(?:{pattern})\b"))


def drugs_named(folded: str, start: int, end: int, knowledge: Knowledge) -> list[tuple[int, int, Concept]]:
    """By single words, since a note is scanned only for the drugs that a question asks about."""
    words = _WORD.finditer(folded, start, end)
    return [(*word.span(), drug) for word in words if (drug := _treatment(word[0], knowledge))]


@lru_cache(maxsize=20_000)
def _treatment(word: str, knowledge: Knowledge) -> Concept | None:
    senses = knowledge.terminology.senses.get(word)
    concept = knowledge.terminology.with_code(senses[0].concept_id) if senses else None
    is_treatment = concept and (concept.kind is Kind.DRUG or concept in knowledge.cancer_therapies)
    return concept if is_treatment and (len(word) > 3 or not (senses and senses[0].guard)) else None
