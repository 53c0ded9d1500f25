"""Bringing a number to a measurement's own unit."""

from chartsift.engine.eligibility.criteria import LOWER_LIMIT, UPPER_LIMIT
from chartsift.engine.terminology.labs import Lab

# With no unit written, a number that is implausible in the measurement's own unit is tried in these, in order.
_USUAL_UNITS = ("/ul", "umol/l", "mmol/mol", "g/l", "mmol/l", "f", "c", "lb", "in", "m", "fraction")


def in_own_unit(lab: Lab, number: float, unit: str) -> float | None:
    """None if the unit is not one of this measurement's."""
    if unit in (UPPER_LIMIT, LOWER_LIMIT):
        limit = lab.normal_high if unit == UPPER_LIMIT else lab.normal_low
        return None if limit is None else round(number * limit, 6)
    if unit:
        return lab.convert(number, unit)
    if lab.is_plausible(number):
        return number
    guesses = (lab.convert(number, usual) for usual in _USUAL_UNITS)
    return next((guess for guess in guesses if guess is not None and lab.is_plausible(guess)), number)
