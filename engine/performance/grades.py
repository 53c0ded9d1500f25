"""ECOG grades and Karnofsky scores: how each is written, and the grade that it stands for."""

from functools import cache
from typing import cast

from chartsift.engine.facts.values.measure import OUT_OF, THROUGH, Name, Scale, Value
from chartsift.engine.facts.values.vocabulary import first_cue

ECOG, WHO, ZUBROD, KARNOFSKY = "ECOG", "WHO", "Zubrod", "Karnofsky"

KARNOFSKY_OF_GRADE = ((90, 100), (70, 80), (50, 60), (30, 40), (10, 20), (0, 0))

_TENS = "ten|twenty|thirty|forty|fifty|sixty|seventy|eighty|ninety"
_PERCENT = rf"(?:100|[1-9][05]|(?:one\s)?hundred|{_TENS})(?!\d)(?:\s?%|\s?per\s?cent)?"
_PERCENTS = rf"(?:0%?{THROUGH}(?=100))?{_PERCENT}(?:{OUT_OF}100(?!\d)|{THROUGH}{_PERCENT})?(?![.,:]?\d)"


class _PerformanceScale(Scale):
    def __init__(self, scales: tuple[str, ...]) -> None:
        """Plain "PS" or "performance status" names no scale, and may mean either."""
        super().__init__(0, 5)
        self.scales, self.is_pair = scales, len(scales) > 1
        self.notation = f"(?:{_PERCENTS}|{self.notation})"
        self._takes_grades, self._takes_percents = scales != (KARNOFSKY,), KARNOFSKY in scales or not scales

    def value(self, folded: str, start: int, end: int, *, tabled: bool = False) -> Value:
        value = super().value(folded, start, end, tabled=tabled)
        value.scale = KARNOFSKY if value.numbers[-1] > 5 or not self._takes_grades else ""
        return value

    def fits(self, value: Value) -> bool:
        if value.numbers[-1] > 5:
            return self._takes_percents and max(value.numbers) <= 100
        return self._takes_grades or value.numbers == (0,)

    def is_range(self, first: float, second: float) -> bool:
        return abs(second - first) <= 10 or second == 100 if second > 5 else super().is_range(first, second)

    def may_stand_apart(self, value: Value) -> bool:
        return bool(self.scales or not value.scale)

    def may_be_guessed(self, value: Value) -> bool:
        return bool(self.scales) and len(value.numbers) == 1 and value.numbers[0] in (*range(5), *range(10, 101, 10))

    def steps_from(self, first: int) -> tuple[int, ...]:
        tens = (10,) if first in range(0, 50, 10) else (-10,) if first in range(50, 101) else ()
        return super().steps_from(first) * self._takes_grades + tens * self._takes_percents

    def is_worded(self, folded: str, start: int, end: int) -> bool:
        return bool(first_cue("grade", folded, start, end))


performance_scale = cache(_PerformanceScale)


def scales_of(name: Name) -> tuple[str, ...]:
    return cast(_PerformanceScale, name.measure).scales


def ecog_from_karnofsky(score: float) -> int:
    """A score between two steps of ten takes the worse."""
    return 5 if score == 0 else min(4, int(109 - score // 10 * 10) // 20)
