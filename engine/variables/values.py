"""Picking a number or a category among Facts that carry an amount or a result."""

import math
from collections.abc import Sequence

from chartsift.engine.eligibility.findings import Bearing, Finding
from chartsift.engine.eligibility.judges.reasons import told
from chartsift.engine.eligibility.weights import settle_units
from chartsift.engine.facts.cancer.attributes import ATTRIBUTES, HISTOLOGY
from chartsift.engine.facts.fact import Amount
from chartsift.engine.performance.extractor import SCORES
from chartsift.engine.questions.open_types import Name, Number, plain_decimal
from chartsift.engine.reader import ChartFacts
from chartsift.engine.records import Assertion
from chartsift.engine.terminology.concepts import Kind
from chartsift.engine.terminology.labs import plain_unit
from chartsift.engine.text.wordlists import data_file, phrases
from chartsift.engine.variables.choices import are_of_numbers, band_for
from chartsift.engine.variables.picks import Pick, not_reported, taken, unclear
from chartsift.engine.variables.subject import ReadAs, Subject


def pick_value(subject: Subject, findings: Sequence[Finding], chart: ChartFacts) -> Pick:
    variable, valued, unlisted = subject.variable, [], []
    if subject.asked.concept == chart.knowledge.weight:
        settle_units(findings)
    is_settled = subject.asked.concept in ATTRIBUTES.values()
    for finding in sorted(findings, key=lambda each: each.fact.recency):
        fact, value = finding.fact, _value(subject, finding)
        is_result = finding.concept.kind is Kind.BIOMARKER and finding.bearing is not Bearing.NONE
        counts = is_result or (finding.bearing is Bearing.FOR and finding.assertion is not Assertion.STOPPED)
        if value:
            finding.value = value
        if not counts or (is_settled and fact.superseded):
            continue
        if value:
            valued.append(finding)
        elif is_result and variable.type == "number":
            finding.value = ""
        elif variable.type != "number" and finding.value:
            unlisted.append(finding)
        elif not finding.value:
            finding.set_aside("no value read")
    if subject.asked.concept == HISTOLOGY:
        families = phrases(data_file("choices", __package__)["families_of_histology"])
        valued = [each for each in valued if each.fact.result not in families] or valued
    if variable.take in (None, "latest", "nearest"):
        valued = [each for each in valued if not _is_retold(each, valued)]
        valued = [each for each in valued if each.fact.dated or not each.fact.superseded] or valued
    if not valued:
        doubts = [each for each in findings if each.bearing is Bearing.DOUBT and each.value]
        if unlisted or doubts:
            return unclear(unlisted[-1], "which is none of the choices") if unlisted else unclear(doubts[-1])
        return not_reported(subject.asked.name, findings)
    size = variable.choices.index if variable.choices else float
    chosen = taken(valued, variable.take, lambda each: size(each.value), chart.now)
    if unlisted and not variable.take and unlisted[-1].fact.order > chosen.fact.order and not is_settled:
        return unclear(unlisted[-1], "which is none of the choices")
    is_worded = not chosen.fact.amount and not is_settled and variable.take not in ("highest", "lowest")
    rivals = [each for each in valued if is_worded and each.value != chosen.value and _stand_level(each, chosen)]
    if subject.reading is ReadAs.FIELD and chosen.fact.amount and not chosen.fact.dated:
        # One name with two values, as in "Apgars 7 and 9", and no scale's rules to say which.
        place = chosen.fact.order, chosen.fact.name_span or chosen.fact.term
        rivals = [f for f in findings if f.bearing is Bearing.FOR and (f.fact.order, f.fact.name_span) == place]
        rivals = [each for each in rivals if each.value != chosen.value]
    if rivals:
        return unclear(chosen, f"but also {told(rivals[-1])}")._replace(cited=[chosen, rivals[-1]])
    which = f" (the {variable.take or 'latest'} of {len(valued)})" if len({each.value for each in valued}) > 1 else ""
    return Pick(chosen.value, told(chosen) + which, [chosen])


def _is_retold(finding: Finding, valued: Sequence[Finding]) -> bool:
    """As a later note's "EF 25% at presentation" is, where an earlier note has that value."""
    earlier = (each.value for each in valued if each.fact.order < finding.fact.order)
    return finding.fact.context.listed and finding.value in earlier


def _stand_level(one: Finding, other: Finding) -> bool:
    """Whether neither is later, or in a part of the note that outranks the other's."""
    places = ((each.fact.recency[:3], each.fact.section.part.rank) for each in (one, other))
    return next(places) == next(places)


def _value(subject: Subject, finding: Finding) -> str | None:
    """As an answer would give it."""
    variable, amount = subject.variable, finding.fact.amount
    is_marker = finding.concept.kind is Kind.BIOMARKER
    is_other_score = is_marker and ("CPS" in finding.fact.variant) != ("CPS" in variable.question.upper())
    number = _number(subject, amount) if amount and amount.shown and not (amount.is_vague or is_other_score) else None
    if variable.type == "number":
        return None if number is None else Number(limits=variable.range).read(plain_decimal(number))
    if not variable.choices:
        return Name().read(finding.value)
    is_banded = subject.asked.concept in SCORES.values() or (is_marker and are_of_numbers(variable.choices))
    if number is None or (finding.fact.result and not is_banded):
        words = finding.fact.result or finding.value
        return subject.choice(words) if words and not words.endswith("?") else None
    low, high = subject.asked.lab.normal if subject.asked.lab and amount else (-math.inf, math.inf)
    level = "low" if amount and amount.high < low else "high" if amount and amount.low > high else "normal"
    return band_for(number, variable.choices) or subject.choice(plain_decimal(number)) or subject.choice(level)


def _number(subject: Subject, amount: Amount) -> float:
    """A range gives its middle, and a limit its bound. An ECOG range gives its worse end, as it does for a note."""
    if subject.asked.concept == SCORES["ECOG"]:
        return min(5, math.ceil(amount.high))
    is_floor, is_ceiling = (
        amount.shown.startswith("above") or amount.shown.endswith("or more"),
        amount.shown.startswith("below"),
    )
    number = amount.low if is_floor else amount.high if is_ceiling else (amount.low + amount.high) / 2
    if subject.asked.lab and subject.variable.unit:
        factor, offset = subject.asked.lab.factors.get(plain_unit(subject.variable.unit), (1, 0))
        number = (number - offset) / factor
    # A value that was converted has more places than were measured.
    is_as_written = abs(round(number, 3) - number) < 1e-7 * max(1, abs(number))
    return round(number, 3 if is_as_written else max(1, 2 - math.floor(math.log10(abs(number)))))
