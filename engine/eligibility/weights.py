"""A weight that is written with no unit, which may be in kilograms or in pounds."""

import re
from collections.abc import Sequence

from msgspec.structs import replace

from chartsift.engine.eligibility.findings import Bearing, Finding
from chartsift.engine.facts.fact import Amount

POUND = 0.45359237
SURELY_KILOGRAMS, SURELY_POUNDS = 100, 150
REACH_OF_A_HEADER = 200
_UNIT = re.compile(r"(?i)(?<![a-z])(?:kg|kilo|lb|pound)")
_GRAMS = re.compile(r"(?i)\s?(?:g|gm|gms|grams?)\b")


def settle_units(findings: Sequence[Finding]) -> None:
    """By the patient's other weights, else by its size. One in grams is a specimen's."""
    weighed = [(each, each.fact.amount.low) for each in findings if each.fact.amount and each.bearing is Bearing.FOR]
    known = [number for each, number in weighed if _has_unit(each)]
    for finding, number in weighed:
        if _GRAMS.match(finding.fact.after):
            finding.set_aside("in grams")
        elif not _has_unit(finding):
            if abs(number * POUND - known[-1]) < abs(number - known[-1]) if known else number >= SURELY_POUNDS:
                finding.fact = replace(finding.fact, amount=Amount(number * POUND, number * POUND, f"{number:g} lb"))
            elif not known and number >= SURELY_KILOGRAMS:
                finding.bearing, finding.remark = Bearing.DOUBT, "in kilograms or in pounds"


def _has_unit(finding: Finding) -> bool:
    fact = finding.fact
    return bool(_UNIT.search(fact.note.text, max(0, fact.term[0] - REACH_OF_A_HEADER), fact.sentence[1]))
