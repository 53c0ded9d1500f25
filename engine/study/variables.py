"""A column of the patient table as a variable: either levels or numbers."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from chartsift.engine.study.cells import as_number, spellings

MOST_LEVELS = 20
# A column of ages is still one with a few cells such as "unknown" or ">89".
SHARE_OF_NUMBERS = 0.8
MOST_CODES = 6


@dataclass(frozen=True)
class Levels:
    name: str
    values: Sequence[str | None]

    @property
    def counts(self) -> Counter[str]:
        return Counter(value for value in self.values if value is not None)

    @property
    def is_too_varied(self) -> bool:
        return len(self.counts) > MOST_LEVELS


@dataclass(frozen=True)
class Numbers:
    name: str
    values: Sequence[float | None]


Variable = Levels | Numbers


def levels_of(name: str, cells: Sequence[str]) -> Levels:
    spelling = spellings(cells)
    return Levels(name, [spelling[cell] or None for cell in cells])


def variable_of(name: str, cells: Sequence[str]) -> Variable:
    """Numbers, unless they look like flags or codes: two values, a few single digits, or leading zeros."""
    number = {cell: as_number(cell) for cell in set(cells)}
    distinct = {value for value in number.values() if value is not None}
    are_codes = (
        len(distinct) <= 2
        or (len(distinct) <= MOST_CODES and distinct <= set(range(10)))
        or any(cell.isdigit() and len(cell) > 1 and cell.startswith("0") for cell in number)
    )
    if are_codes or sum(number[cell] is not None for cell in cells) < SHARE_OF_NUMBERS * sum(map(bool, cells)):
        return levels_of(name, cells)
    return Numbers(name, [number[cell] for cell in cells])
