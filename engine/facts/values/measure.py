"""What a name's values can be. The reader is the same for every measure, which says only how its values are written."""

import re
from functools import cache, lru_cache

from msgspec import Struct

from chartsift.engine.terminology.labs import Lab
from chartsift.engine.text.dates import Dated
from chartsift.engine.text.numbers import NUMBER, NUMBER_WORDS, ROMAN, number_of
from chartsift.engine.text.units import UNIT

VALUE = "«value»"
"""In a pattern given to `Measure.pattern`, this stands for one of the measure's values."""

HALF = r"\.\d(?!\d)|,5(?!\d)|\s?½|\s1/2(?![\d/])|\sand\sa\shalf"
_OR = "or|maybe|possibly|perhaps|borderline|almost"
THROUGH = rf"[ ]{{0,2}}(?:--?|\\?~|/|,(?=[1-4](?!\d))|to\b|,?[ ]?(?:or\s)?(?:{_OR})\b)[ ]{{0,2}}"
OUT_OF = r"\s?(?:/|out\sof|of)\s?"
_SPELT = {"zero": 0, "nought": 0, "o": 0, "hundred": 100} | NUMBER_WORDS | ROMAN
_POINTS = re.compile(rf"(\d+|{'|'.join(sorted(_SPELT, key=len, reverse=True))})({HALF})?")
_NOT_POINTS = re.compile(rf"one\s(?=hundred)|per\s?cent|\b(?:{_OR}|and(?! a half))\b|to|out\sof.*")
_SUM = re.compile(r"(\d) ?\+ ?(\d)(?: ?= ?\d+)?")
_DAY_OF_MONTH = r"(?:1[0-2]|0?[1-9])/(?:[0-2]?\d|3[01])(?![\d.])"
_TIMES = {"lakh": 1e5, "lac": 1e5, "million": 1e6, "mill": 1e6, "thousand": 1e3}
_SUPERSCRIPTS = str.maketrans("²³⁴⁵⁶⁷⁸⁹", "23456789")
# A power of three before a volume is part of a count's unit.
_SCALED = (
    rf"\s?(?:(?P<times>{'|'.join(_TIMES)})s?\b|(?P<log>log\s?(?:10)?)(?![a-z])"
    r"|[x×*]\s?10(?:\^|\*\*?|e|(?=\D))(?P<power>[2457²⁴⁵⁷]|[3-9³⁶⁸⁹](?=\s?(?:iu|copies))))"
)
_FEET = r"(?P<feet>[3-7])\s?(?:'|ft\.?|feet|foot)(?:,?\s?(?P<inches>\d\d?(?:\.\d+)?)\s?(?:\"|''|”|in(?:ches)?\b)?)?"
_STONES = r"(?P<stones>\d\d?)\s?(?:stones?|st)\b(?:,?\s(?P<pounds>\d\d?)(?:\s?(?:lbs?|pounds))?\b)?"
_INCHES = r"(?P<length>[2-8]\d(?:\.\d+)?)\s?(?:in\b(?!\s(?:the|\d))|\")"
_UNDETECTABLE = r"(?:undetectable|(?:target\s)?not\sdetected|undetected|tnd)\b"
_QUANTITY = (
    rf"(?:{_FEET}|(?P<first>-?{NUMBER})(?:\s?%?\s?(?:-|to(?!\s?[\d.]+-\d))\s?(?P<second>{NUMBER})"
    r"|/(?P<under>\d{2,3}(?:\.\d)?)(?![/\d])|(?P<odd>'?s\b))?"
    rf"(?![.,:/]?\d)(?:{_SCALED})?(?:[ ]*(?P<unit>{UNIT}))?)"
)
_PARTS = f"{_STONES}|{_INCHES}|{_QUANTITY}"
_NAMES = re.compile(r"\?P<\w+>")
_UNIT_OF_NAME = rf"[ ,]*[(\[]? ?({UNIT}|in(?=\)))"
_NUMBER_FOLLOWS = rf"(?:[\s):|=\]]|{UNIT}|[,;]?\s(?:result|value|was|is))+[<>]?\d"
# How far a laboratory's own limit of normal may lie from the usual one, as a share of it.
_OWN_LIMITS = 0.35


class Value(Struct, gc=False):
    """A value at a place in a note."""

    start: int
    end: int
    numbers: tuple[float, ...]
    """One, or the ends of a range."""
    unit: str = ""
    scale: str = ""
    """The second of two scales that a name may mean, if it is on that one."""
    under: float | None = None
    """The second number of a blood pressure."""
    bound: str = ""
    """ "<", "≤", ">" or "≥", if it is only a limit."""
    date: Dated | None = None
    """From its row or column in a table."""
    tabled: bool = False


class Measure:
    notation: str
    """The pattern of a value, in folded text."""
    has_grades = False
    is_pair = False
    """Whether the name is that of two scales, each of which may have a value."""

    def pattern(self, template: str) -> re.Pattern[str]:
        return _compiled(template, self.notation)

    def value(self, folded: str, start: int, end: int, *, tabled: bool = False) -> Value:
        """Of text that matches the notation."""
        raise NotImplementedError

    def fits(self, value: Value) -> bool:
        raise NotImplementedError

    def is_legend(self, value: Value) -> bool:
        """Whether it may be the range that is printed beside a result, as in "ECOG (0-4): 2"."""
        raise NotImplementedError

    def is_legend_in_prose(self, folded: str, value: Value) -> bool:
        return self.is_legend(value)

    def is_range(self, first: float, second: float) -> bool:
        """Whether "first to second" is one value, and not a change."""
        return first < second

    def may_stand_apart(self, value: Value) -> bool:
        """Whether it is plainly this measure's, even past words that are not understood."""
        return True

    def may_be_guessed(self, value: Value) -> bool:
        """Whether it is this measure's just by being the one number in the sentence that could be."""
        return bool(value.unit)

    def steps_from(self, first: int) -> tuple[int, ...]:
        """How a pasted list of grades may count on from a number."""
        return ()

    def is_worded(self, folded: str, start: int, end: int) -> bool:
        """Whether a stretch has the wording of one of its grades."""
        return False

    def unit_after(self, folded: str, name_end: int) -> str:
        """As in "Weight (lb)"."""
        return ""


class Name(Struct, frozen=True, gc=False):
    start: int
    end: int
    measure: Measure
    sure: bool = True
    """Whether it can mean nothing else."""


class Scale(Measure):
    """Whole points, in digits, words or Roman numerals: "2", "II", "1-2", "2+", "6/10", "4+3"."""

    has_grades = True

    def __init__(self, lowest: int, highest: int) -> None:
        self.lowest, self.highest = lowest, highest
        spelt = (word for word, points in _SPELT.items() if points <= highest and (highest <= 5 or word not in ROMAN))
        digits = "|".join(map(str, range(highest, -1, -1)))
        grade = rf"(?:0?(?:{digits})(?!\d)|(?:{'|'.join(spelt)})(?![a-z'])(?!\shundred))(?:{HALF})?\+?"
        # NYHA's class III has two halves.
        grade = rf"(?:(?:iii|3)[ab]\b|{grade})" if highest == 4 else grade
        # Scales to 5 are as often given out of 4.
        top = "[45]" if highest == 5 else highest
        listed = rf"(?:,[ ]?{grade}){{1,2}},?[ ](?:or|and)[ ]{grade}"
        sums = r"[1-5] ?\+ ?[1-5](?: ?= ?\d\d?)?|" * (highest > 5)
        self._out_of_top = re.compile(rf"(?<!^3(?=/4)){OUT_OF}(?:{top}|100)$")
        self.notation = (
            rf"(?:{sums}{grade}(?:{listed}|{OUT_OF}{top}(?!\d)|{THROUGH}{grade})?(?:/{top}(?!\d))?)(?![.,:]?\d)"
        )

    def value(self, folded: str, start: int, end: int, *, tabled: bool = False) -> Value:
        return Value(start, end, _points_in(folded[start:end], self._out_of_top), tabled=tabled)

    def fits(self, value: Value) -> bool:
        return self.lowest <= min(value.numbers) and max(value.numbers) <= self.highest + 0.5

    def is_legend(self, value: Value) -> bool:
        low, high = min(value.numbers), max(value.numbers)
        return len(value.numbers) == 2 and low <= self.lowest + 1 and high >= max(4, self.highest - 1)

    def is_range(self, first: float, second: float) -> bool:
        return second == first + 1 or (first == 0 and second < 4)

    def steps_from(self, first: int) -> tuple[int, ...]:
        return (1,) if first < self.highest - 1 else (-1,) if first <= self.highest else ()


class Quantity(Measure):
    """A decimal with its unit: "1.8 mg/dL", "55-60%", "140/90"."""

    def __init__(self, lab: Lab) -> None:
        self.lab = lab
        signed = _QUANTITY if lab.plausible_low < 0 else _QUANTITY.replace("-?", "", 1)
        forms = [form for unit, form in (("lb", _STONES), ("in", _INCHES)) if unit in lab.factors]
        if lab.plausible_low == 0 and lab.normal_low is None:
            forms.append(_UNDETECTABLE + r"|negative\b" * (lab.normal_high is None and "/mL" in lab.unit))
        self.notation = rf"(?<![\d/])(?!{_DAY_OF_MONTH})(?:{_NAMES.sub('?:', '|'.join([*forms, signed]))})"

    def value(self, folded: str, start: int, end: int, *, tabled: bool = False) -> Value:
        numbers, unit, under = _quantity_in(folded[start:end]) or ((0,), self.lab.unit, None)
        return Value(start, end, numbers, unit, under=under, tabled=tabled)

    def fits(self, value: Value) -> bool:
        return self.lab.plausible_value(value.numbers[-1], value.unit) is not None

    def is_legend(self, value: Value) -> bool:
        if len(value.numbers) < 2 and not value.bound:
            return False
        limit, given = self.lab.normal_high, self.lab.plausible_value(value.numbers[-1], value.unit)
        if value.bound in (">", "≥"):
            limit = self.lab.normal_low
        return bool(limit and given and abs(given - limit) <= _OWN_LIMITS * abs(limit))

    def is_legend_in_prose(self, folded: str, value: Value) -> bool:
        """ "EF 55-70%" is a result, unless another follows it."""
        is_normal = self.is_legend(value) or folded[value.start].isalpha()
        return is_normal and bool(self.pattern(_NUMBER_FOLLOWS).match(folded, value.end))

    def may_stand_apart(self, value: Value) -> bool:
        return bool(value.unit or value.numbers[0] % 1)

    def unit_after(self, folded: str, name_end: int) -> str:
        unit = self.pattern(_UNIT_OF_NAME).match(folded, name_end)
        return unit[1] if unit and self.lab.convert(1, unit[1]) is not None else ""


@cache
def _compiled(template: str, notation: str) -> re.Pattern[str]:
    return re.compile(template.replace(VALUE, notation))


@lru_cache(maxsize=4096)
def _quantity_in(written: str) -> tuple[tuple[float, ...], str, float | None] | None:
    """Its numbers, its unit, and the second number of a blood pressure. None if it is a word."""
    if not (parts := re.match(_PARTS, written)):
        return None
    if parts["stones"]:
        return (14 * int(parts["stones"]) + int(parts["pounds"] or 0),), "lb", None
    if parts["length"]:
        return (float(parts["length"]),), "inches", None
    if parts["feet"]:
        return (12 * int(parts["feet"]) + float(parts["inches"] or 0),), "inches", None
    times = 10 ** int(parts["power"].translate(_SUPERSCRIPTS)) if parts["power"] else _TIMES.get(parts["times"], 1)
    numbers = tuple(number_of(number) * times for number in (parts["first"], parts["second"]) if number)
    if parts["log"]:
        numbers = tuple(10 ** min(number, 12) for number in numbers)
    if parts["odd"]:
        # "In the 7s", "in the 140s"
        numbers += (numbers[0] + (0.9 if numbers[0] % 10 else 9),)
    return numbers, parts["unit"] or "", float(parts["under"]) if parts["under"] else None


@lru_cache(maxsize=1024)
def _points_in(written: str, out_of_top: re.Pattern[str]) -> tuple[float, ...]:
    """ "1/4" is one out of four, but "3/4" is three or four."""
    if parts := _SUM.fullmatch(written):
        return (int(parts[1]) + int(parts[2]),)
    found = _POINTS.findall(_NOT_POINTS.sub(" ", out_of_top.sub("", re.sub(r"(?<=iii)[ab]", "", written))))
    return tuple(
        (int(whole) if whole.isdigit() else _SPELT[whole]) + (half not in ("", ".0")) / 2 for whole, half in found
    )
