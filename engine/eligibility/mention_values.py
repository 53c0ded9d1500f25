"""The values that a mention gives."""

import re

from chartsift.engine.eligibility.units import in_own_unit
from chartsift.engine.facts.drinks import drinks_a_week
from chartsift.engine.facts.fact import Amount, Mention
from chartsift.engine.terminology.labs import Lab
from chartsift.engine.text.measurements import Value, level_around, values_around

# "Elevated" is taken to mean clearly past the limit, since laboratories draw it in different places.
CLEARLY = 1.15


def amounts_of(mention: Mention, lab: Lab) -> tuple[Amount, ...]:
    first, *rows = re.split(r"\n(?=\s*\d[\d/-]{5,9}\s)", mention.after)
    # Dated rows under a test's name run from the latest back.
    values = [value for row in reversed(rows) for value in values_around("", row)]
    if amounts := amounts_in(values or values_around(mention.before, first), lab):
        return amounts
    level = level_around(mention.before, mention.after)
    if level == "high" and lab.normal_high is not None:
        return (Amount(lab.normal_high * CLEARLY, lab.plausible_high, level),)
    if level == "low" and lab.normal_low is not None:
        return (Amount(lab.plausible_low, lab.normal_low / CLEARLY, level),)
    if level == "normal":
        return (Amount(lab.normal_low or lab.plausible_low, lab.normal_high or lab.plausible_high, level),)
    return ()


def amounts_in(values: list[Value], lab: Lab) -> tuple[Amount, ...]:
    """Those that are plausible, in the test's own unit."""
    amounts = []
    for value in values:
        number = value.number
        converted = in_own_unit(lab, number, value.unit)
        if converted is None or not lab.is_plausible(converted):
            # A unit that fits no such value was mistyped, as "10^9/L" is when its superscript is lost.
            converted = in_own_unit(lab, number, "") if converted is not None or "10" in value.unit else None
        if converted is not None and lab.is_plausible(converted):
            low, high = {"above": (converted, lab.plausible_high), "below": (lab.plausible_low, converted)}.get(
                value.beyond, (converted, converted)
            )
            amounts.append(
                Amount(low, high, f"{value.beyond} {round(converted, 2):g}".strip(), value.earlier, value.under)
            )
    return tuple(amounts)


def drinks_of(mention: Mention) -> float | None:
    """Read from the clause about alcohol, so that "smokes heavily" beside it is not taken for drinking."""
    other_habit = r"(?i)\b(?:smok\w+|tob\w*|cig\w*|ppd|drugs?|marijuana|coffee|caffeine|soda|water|tea)\b"
    before = re.split(other_habit, mention.before)
    lead = before[0] if len(before) == 1 else re.split(r"[,;]|\band\b|$", before[-1], maxsplit=1)[-1]
    return drinks_a_week(lead + mention.name + re.split(other_habit, mention.after)[0])
