"""Measurements: their units, and their normal and plausible ranges."""

import re
from collections.abc import Mapping
from functools import lru_cache

from msgspec import Struct

UPPER_LIMIT, LOWER_LIMIT = "ULN", "LLN"
_USUAL_UNITS = ("/ul", "umol/l", "mmol/mol", "g/l", "mmol/l", "f", "c", "lb", "in", "m", "fraction")
_PER_VOLUME = {"l": 1.0, "dl": 10.0, "ml": 1e3}
_PREFIXES = {"": 1.0, "m": 1e-3, "u": 1e-6, "n": 1e-9, "p": 1e-12}


def _concentrations(amount: str) -> dict[str, float]:
    return {f"{p}{amount}/{volume}": size * per for p, size in _PREFIXES.items() for volume, per in _PER_VOLUME.items()}


# Units that convert among themselves whatever is measured, with the size of each.
_FAMILIES: list[dict[str, float]] = [
    _concentrations("g") | {"g%": 10.0, "mg%": 0.01},
    _concentrations("mol"),
    _concentrations("u") | {"ku/l": 1e3, "ukat/l": 60.0},
    {"/ul": 1.0, "10^3/ul": 1e3, "10^4/ul": 1e4, "10^6/ul": 1e6, "10^6/l": 1.0, "10^9/l": 1e3, "10^12/l": 1e6},
    {"kg": 1.0, "g": 1e-3, "lb": 0.45359237},
    {"m": 1.0, "cm": 0.01, "mm": 1e-3, "in": 0.0254},
    {"s": 1.0, "ms": 1e-3},
    {"l": 1.0, "ml": 1e-3},
    {"mmhg": 1.0, "kpa": 7.50062},
]
_SIGNS = str.maketrans("µμ×⁰¹²³⁴⁶⁹", "uux0123469", " \t\r\n\xa0°º.()")
_SPELLINGS = [
    (re.compile(pattern), plain)
    for pattern, plain in [
        (r"percent", "%"), (r"per", "/"), (r"^(?:cells|degrees?)", ""), (r"^[x*]?10[\^*e]?(3|4|6|9|12)/", r"10^\1/"),
        (r"/(?:mm\^?3|cu?mm|mcl|microl(?:it(?:er|re))?|cubicmillimeter)$", "/ul"), (r"^(?:k|thou\w*)/ul$", "10^3/ul"),
        (r"^(?:k|thousand)$", "10^3/ul"), (r"^(?:m|mil\w*)/ul$", "10^6/ul"), (r"^/nl$", "10^9/l"),
        (r"^(?:mc|micro)", "u"), (r"^milli", "m"), (r"^nano", "n"), (r"^kilos?$", "kg"), (r"^kilo", "k"),
        (r"(?:grams?|gms?|gs)\b", "g"), (r"moles?\b", "mol"), (r"(?:iu|units?)\b", "u"), (r"deci", "d"),
        (r"lit(?:er|re)s?", "l"), (r"/100ml", "/dl"), (r"^(?:pounds?|lbs)$", "lb"), (r"^inch(?:es)?$", "in"),
        (r"centimet(?:er|re)s?", "cm"), (r"sec(?:ond)?s?$", "s"), (r"minutes?", "min"), (r"m\^2|sqm", "m2"),
        (r"/(?:hr|hours?)$", "/h"), (r"^(?:bpm|(?:beats|breaths)/min)$", "/min"), (r"^ml/min/?173(?:m2?)?$", "ml/min"),
        (r"^fahrenheit$", "f"), (r"^(?:celsius|centigrade)$", "c"), (r"^cc\b", "ml"),
    ]
]  # fmt: skip
_NUMBER = r"-?\d+(?:\.\d+)?"
_RANGE = re.compile(rf"({_NUMBER})? *\.\. *({_NUMBER})?")
_FACTOR = re.compile(rf"(\S+) ([*/]) ({_NUMBER})(?: \+ ({_NUMBER}))?")


class Lab(Struct, eq=False):
    unit: str
    """Its own unit, as a clinician writes it; empty for a ratio or a score."""
    normal_low: float | None
    normal_high: float | None
    plausible_low: float
    plausible_high: float
    factors: Mapping[str, tuple[float, float]]
    """For each unit, as `plain_unit` writes it, the factor and then the offset that lead to the own unit."""

    is_scale: bool = False
    """Whether its values are whole points on a scale, which runs through the plausible range."""

    def convert(self, value: float, unit: str) -> float | None:
        """The value in the own unit, or None if `unit` is not one of this measurement's."""
        if (known := self.factors.get(plain_unit(unit))) is None:
            return None
        return round(value * known[0] + known[1], 6)

    def in_own_unit(self, number: float, unit: str) -> float | None:
        """The same, but `unit` may be a limit of normal. With none, it is the first that makes the value plausible."""
        if unit in (UPPER_LIMIT, LOWER_LIMIT):
            limit = self.normal_high if unit == UPPER_LIMIT else self.normal_low
            return None if limit is None else round(number * limit, 6)
        if unit:
            return self.convert(number, unit)
        guesses = (number, *(self.convert(number, usual) for usual in _USUAL_UNITS))
        return next((guess for guess in guesses if guess is not None and self.is_plausible(guess)), number)

    def plausible_value(self, number: float, unit: str) -> float | None:
        """Of a value in a note. None if no such value is plausible."""
        converted = self.in_own_unit(number, unit)
        if unit and not (converted is not None and self.is_plausible(converted)):
            # A unit that fits no such value was mistyped, as "10^9/L" is when its superscript is lost.
            return self.plausible_value(number, "") if converted is not None or "10" in unit else None
        return converted if converted is not None and self.is_plausible(converted) else None

    @property
    def normal(self) -> tuple[float, float]:
        high = self.plausible_high if self.normal_high is None else self.normal_high
        return self.normal_low or self.plausible_low, high

    def is_plausible(self, value: float) -> bool:
        return self.plausible_low <= value <= self.plausible_high


@lru_cache(maxsize=1024)
def plain_unit(unit: str) -> str:
    """One spelling for each unit: "K/µL" and "x10^3/mm3" are both "10^3/ul"."""
    unit = unit.lower().translate(_SIGNS)
    for pattern, plain in _SPELLINGS:
        unit = pattern.sub(plain, unit)
    return unit


def parse_lab(written: str) -> Lab:
    """A measurement from its line: "mg/dL | 0.6..1.3 | 0.1..30 | umol/L / 88.4"."""
    unit, normal, plausible, *others = (cell.strip() for cell in written.split("|"))
    factors = _with_family(unit, 1.0, 0.0)
    for other in others:
        if not (bridge := _FACTOR.fullmatch(other)):
            raise ValueError(f"{other!r} is not a conversion: write a unit, then * or /, then a number")
        factor = float(bridge[3]) if bridge[2] == "*" else 1 / float(bridge[3])
        factors = _with_family(bridge[1], factor, float(bridge[4] or 0)) | factors
    lowest, highest = _range(plausible)
    if lowest is None or highest is None:
        raise ValueError("a plausible range needs both ends")
    return Lab(unit.removeprefix("points"), *_range(normal), lowest, highest, factors, is_scale=unit == "points")


def _with_family(unit: str, factor: float, offset: float) -> dict[str, tuple[float, float]]:
    unit = plain_unit(unit)
    family = next((family for family in _FAMILIES if unit in family), {unit: 1.0})
    return {other: (factor * size / family[unit], offset) for other, size in family.items()}


def _range(written: str) -> tuple[float | None, float | None]:
    if not (ends := _RANGE.fullmatch(written)):
        raise ValueError(f"{written!r} is not a range: write low..high")
    return float(ends[1]) if ends[1] else None, float(ends[2]) if ends[2] else None
