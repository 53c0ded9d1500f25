"""How much of a drug is taken in a day."""

import re
from collections.abc import Collection
from functools import cache

from chartsift.engine.facts.course_words import drugs_named
from chartsift.engine.facts.fact import Fact
from chartsift.engine.facts.knowledge import Knowledge
from chartsift.engine.terminology.concepts import Concept
from chartsift.engine.text.numbers import COUNT, NUMBER, count_of, number_of
from chartsift.engine.text.spacing import fold
from chartsift.engine.text.wordlists import choices, data_file, phrases

_MILLIGRAMS = re.compile(rf"(?<![\w./-])(?P<mg>{NUMBER}) ?mg\b(?! ?(?:/|per )(?:kg|m[l2²]|\d))")
_STANDS_NOW = re.compile(r"(?:\b(?:now|currently|(?:down|up|tapered|reduced|[a-z]+creased) to)(?: on| at)? |\()\Z")
_TABLETS = re.compile(rf"\b(?:take|takes) (?P<count>{COUNT}|\d?\.5) (?:tab|cap|pill)")
_VARIES = re.compile(r"\b(?:prn|as needed|alternating|taper|from)\b(?!.*\b(?:now|currently|to)\b)")


def daily_dose(fact: Fact, asked: Collection[Concept], knowledge: Knowledge) -> tuple[float, str] | None:
    """With its unit. Of the classes of drugs, only corticosteroids have one scale."""
    equal: dict[str, float] = data_file("doses", __package__)["equal_mg"]
    prednisone, dose = knowledge.named("prednisone"), _milligrams(fact, knowledge)
    if dose is None:
        return None
    if not any(prednisone in knowledge.below(each) - {each} for each in asked):
        return (dose, "mg a day") if fact.concept in asked else None
    own = equal.get(fact.concept.name)
    return (dose * equal[prednisone.name] / own, "mg a day as prednisone") if own else None


def _milligrams(fact: Fact, knowledge: Knowledge) -> float | None:
    """None unless one dose is written for it. With no frequency, that is the day's."""
    folded, start, end = fold(fact.note.text), fact.term[1], fact.sentence[1]
    others = drugs_named(folded, start, end, knowledge)
    end = next((at for at, _, drug in others if not knowledge.are_related(drug, fact.concept)), end)
    doses = list(_MILLIGRAMS.finditer(folded, start, end))
    if not doses or _VARIES.search(folded, start, end):
        return None
    # "20 mg tablet, take 2 tablets (40 mg)" and "20 mg, now 5 mg" end with the dose that counts.
    if len({each["mg"] for each in doses}) > 1 and not _STANDS_NOW.search(folded, start, doses[-1].start()):
        return None
    tablets = _TABLETS.search(folded, doses[-1].end(), end)
    times = next((times for words, times in _frequencies() if words.search(folded, doses[-1].end(), end)), 1)
    return number_of(doses[-1]["mg"]) * times * (count_of(tablets["count"]) if tablets else 1)


@cache
def _frequencies() -> list[tuple[re.Pattern[str], float]]:
    found = []
    for hours, listed in data_file("doses", __package__)["hours_apart"].items():
        either = "|".join(re.escape(each) for entry in phrases(listed) for each in choices(entry))
        found.append((re.compile(rf"\b(?:{either})\b"), 24 / int(hours)))
    return found
