"""A value as it is written ("1", "0-1", "two", "II", "2+", "1.5", "70-80%"), and the ECOG grade that it stands for."""

import math
import re
from functools import lru_cache

from msgspec import Struct

from chartsift.engine.text.dates import Dated

_GRADE_WORDS = {"zero": 0, "nought": 0, "one": 1, "two": 2, "three": 3, "four": 4, "five": 5}
_ROMAN = {"o": 0, "iv": 4, "iii": 3, "ii": 2, "i": 1, "Ⅰ": 1, "Ⅱ": 2, "Ⅲ": 3, "Ⅳ": 4}
_TENS = ("ten", "twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety", "hundred")
_WORDS = _GRADE_WORDS | _ROMAN | {word: 10 * tens for tens, word in enumerate(_TENS, 1)}

_HALF = r"\.\d(?!\d)|,5(?!\d)|\s?½|\s1/2(?![\d/])|\sand\sa\shalf"
_GRADE = rf"(?:0?[0-5](?!\d)|(?:{'|'.join(_GRADE_WORDS | _ROMAN)})(?![a-z'])(?!\shundred))(?:{_HALF})?\+?"
_PERCENT = rf"(?:100|[1-9][05]|(?:one\s)?hundred|{'|'.join(_TENS)})(?!\d)(?:\s?%|\s?per\s?cent)?"
_OR = "or|maybe|possibly|perhaps|borderline|almost"
_THROUGH = rf"[ ]{{0,2}}(?:--?|\\?~|/|,(?=[1-4](?!\d))|to\b|,?[ ]?(?:{_OR})\b)[ ]{{0,2}}"
_OUT_OF = r"\s?(?:/|out\sof|of)\s?"
_GRADES = rf"{_GRADE}(?:(?:,[ ]?{_GRADE}){{1,2}},?[ ](?:or|and)[ ]{_GRADE}|{_OUT_OF}[45](?!\d)|{_THROUGH}{_GRADE})?"
_PERCENTS = rf"(?:0%?{_THROUGH}(?=100))?{_PERCENT}(?:{_OUT_OF}100(?!\d)|{_THROUGH}{_PERCENT})?"
VALUE = rf"(?:{_PERCENTS}|{_GRADES}(?:/[45](?!\d))?)(?![.,:]?\d)"
"""For folded text."""

_NUMBER = re.compile(rf"(\d+|{'|'.join(sorted(_WORDS, key=len, reverse=True))})({_HALF})?")
_NOT_NUMBERS = re.compile(rf"one\s(?=hundred)|per\s?cent|(?:to|{_OR})|(?<!^3){_OUT_OF}4$|{_OUT_OF}(?:5|100)$|out\sof.*")
_AND = re.compile(r"\band\b(?! a half)")


class Value(Struct, gc=False):
    """A value at a place in a note."""

    start: int
    end: int
    numbers: tuple[float, ...]
    """One, or the ends of a range."""
    bound: str = ""
    """ "<", "≤", ">" or "≥", if it is only a limit."""
    date: Dated | None = None
    """From its row or column in a table."""
    tabled: bool = False

    @property
    def is_percent(self) -> bool:
        return self.numbers[-1] > 5

    @property
    def is_wide(self) -> bool:
        """A range that no one patient has."""
        return max(self.numbers) - min(self.numbers) > (15 if self.is_percent else 1.5)

    @property
    def is_whole_scale(self) -> bool:
        """As in "ECOG (0-4): 2"."""
        return len(self.numbers) == 2 and min(self.numbers) <= 1 and max(self.numbers) >= 4


@lru_cache(maxsize=1024)
def numbers_in(written: str) -> tuple[float, ...]:
    """Of text that matches VALUE. "1/4" is one out of four, but "3/4" is three or four."""
    found = _NUMBER.findall(_AND.sub(" ", _NOT_NUMBERS.sub(" ", written)))
    return tuple((int(whole) if whole.isdigit() else _WORDS[whole]) + _fraction(part) for whole, part in found)


def _fraction(part: str) -> float:
    return 0.5 if part and part != ".0" else 0


def ecog_from_karnofsky(score: float) -> int:
    """A score between two steps of ten takes the worse."""
    return 5 if score == 0 else min(4, int(109 - score // 10 * 10) // 20)


def grade_of(value: Value, karnofsky: bool) -> int:
    """A range takes its worse end, and a fraction rounds up."""
    return ecog_from_karnofsky(min(value.numbers)) if karnofsky else min(5, math.ceil(max(value.numbers)))
