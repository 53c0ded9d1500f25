"""Values that follow from others, for a chart that does not state them. Each rests on the latest of its main input."""

import datetime
import re
from collections.abc import Callable, Collection, Sequence
from typing import NamedTuple

from msgspec.structs import replace

from chartsift.engine.facts.demographics import AGE, SEX
from chartsift.engine.facts.fact import Amount, Fact, in_order_of_time
from chartsift.engine.facts.knowledge import Knowledge
from chartsift.engine.terminology.concepts import Concept

ADULT = 18
# A stated value wins, unless the main input was measured this much later.
SAME_EPISODE = datetime.timedelta(30)
OLDEST_WEIGHT = datetime.timedelta(365)

LONGEST_PANEL = 600

_WHITE_COUNT = "white blood cell count"
_KILOGRAMS_OR_POUNDS = re.compile(r"(?i)(?<![a-z])(?:kg|kilo|lb|pound|stone|st\b)")


class Formula(NamedTuple):
    inputs: tuple[str, ...]
    """The main one first."""
    of: Callable[..., float]
    of_one_sample: bool = False
    """Whether the others are shares of the main one, of which all but the first may be left out."""


def cockcroft_gault(creatinine: float, weight: float, age: float, is_female: bool) -> float:
    return (140 - age) * weight / (72 * creatinine) * (0.85 if is_female else 1)


def ckd_epi_2021(creatinine: float, age: float, is_female: bool) -> float:
    kappa, alpha, factor = (0.7, -0.241, 1.012) if is_female else (0.9, -0.302, 1)
    return float(142 * (creatinine / kappa) ** (alpha if creatinine < kappa else -1.2) * 0.9938**age * factor)


def share_of(count: float, *percentages: float) -> float:
    return count * sum(percentages) / 100


FORMULAS = {
    "absolute neutrophil count": Formula((_WHITE_COUNT, "neutrophil percentage", "band percentage"), share_of, True),
    "absolute lymphocyte count": Formula((_WHITE_COUNT, "lymphocyte percentage"), share_of, True),
    "creatinine clearance": Formula(("creatinine", "weight", "age", "sex"), cockcroft_gault),
    "estimated GFR": Formula(("creatinine", "age", "sex"), ckd_epi_2021),
    "body mass index": Formula(("weight", "height"), lambda weight, height: weight / (height / 100) ** 2),
}


def inputs_of(concept: Concept, knowledge: Knowledge) -> list[Concept]:
    names = FORMULAS[concept.name].inputs if concept.name in FORMULAS else ()
    return [{"age": AGE, "sex": SEX}.get(name) or knowledge.named(name) for name in names]


def computed_facts(
    concept: Concept,
    stated: Sequence[Fact],
    facts_of: Callable[[Collection[Concept]], list[Fact]],
    knowledge: Knowledge,
) -> list[Fact]:
    """At most one. The formulas are for adults."""
    found = [in_order_of_time(filter(_is_usable, facts_of([each]))) for each in inputs_of(concept, knowledge)]
    formula = FORMULAS[concept.name]
    inputs = _one_sample(*found) if formula.of_one_sample else tuple(facts[-1] for facts in found if all(found))
    if not inputs:
        return []
    main = inputs[0]
    is_child = any(fact.concept == AGE and fact.amount and fact.amount.low < ADULT for fact in inputs)
    is_stale = any(fact.concept.name == "weight" and _is_before(fact, main, OLDEST_WEIGHT) for fact in inputs)
    numbers = (fact for fact in stated if fact.is_affirmed and fact.amount and not fact.amount.is_vague)
    margin = datetime.timedelta(0) if formula.of_one_sample else SAME_EPISODE
    if is_child or is_stale or not all(_is_before(fact, main, margin) for fact in numbers):
        return []
    arguments = (fact.amount.low if fact.amount else fact.result == "female" for fact in inputs)
    value = round(formula.of(*arguments), 3 if formula.of_one_sample else 1)
    lab = knowledge.terminology.lab(concept)
    if not (lab and lab.is_plausible(value)):
        return []
    amount = Amount(value, value, f"{value:g} (computed)")
    return [replace(main, concept=concept, amount=amount, inputs=inputs, superseded=False)]


def _one_sample(counts: Sequence[Fact], *shares: Sequence[Fact]) -> tuple[Fact, ...]:
    """The latest count that has its differential after it, in the same note and of the same day."""
    for count in reversed(counts):
        start = count.term[0]
        others = (each.term[0] for each in counts if each.order == count.order and each.term[0] > start)
        end = min([start + LONGEST_PANEL, *others])
        beside = [
            [
                fact
                for fact in facts
                if (fact.order, fact.date) == (count.order, count.date) and start < fact.term[0] < end
            ]
            for facts in shares
        ]
        if beside[0] and not count.superseded:
            return count, *(facts[-1] for facts in beside if facts)
    return ()


def _is_usable(fact: Fact) -> bool:
    """One exact number. A weight with no unit may be in pounds."""
    if fact.concept.name == "weight" and not _KILOGRAMS_OR_POUNDS.search(
        fact.note.text, fact.term[0], fact.term[1] + 12
    ):
        return False
    return fact.is_affirmed and (fact.amount.low == fact.amount.high if fact.amount else fact.concept == SEX)


def _is_before(fact: Fact, other: Fact, margin: datetime.timedelta) -> bool:
    return bool(fact.date and other.date and other.date - fact.date > margin)
