"""How large a sample has to be."""

import math
import re
from bisect import bisect_left
from collections import Counter
from collections.abc import Iterable

from chartsift.engine.errors import ChartsiftError
from chartsift.engine.stats.intervals import wilson

LARGEST_SAMPLE = 1_000_000
COMMON_SHARE = 0.25
_WORD = re.compile(r"[^\W\d_]{4,}")


def margin_of(size: int, expected: float) -> float:
    """Half the width of the 95% Wilson interval around a proportion."""
    low, high = wilson(expected * size, size) or (0, 1)
    return (high - low) / 2


def size_for_margin(margin: float, expected: float) -> int:
    if not 0.001 <= margin < 0.5:
        raise ChartsiftError("The margin must be at least 0.1 percentage points and under 50")
    if not 0.01 < expected <= 1:
        raise ChartsiftError("The expected accuracy is a percentage, over 1 and at most 100")
    return bisect_left(range(LARGEST_SAMPLE), True, 1, key=lambda size: margin_of(size, expected) <= margin)


class Vocabulary:
    """A gold standard is large enough when it is likely to hold the words that the corpus uses."""

    def __init__(self, documents: Iterable[str]) -> None:
        self.documents = 0
        frequencies: Counter[str] = Counter()
        for text in documents:
            self.documents += 1
            frequencies.update(set(_WORD.findall(text.lower())))
        # Any sample holds the common words, and they would swamp the rest.
        self._words_by_frequency = Counter(f for f in frequencies.values() if f <= COMMON_SHARE * self.documents)

    def capture(self, size: int) -> float | None:
        """The Poisson chance that a word occurs in a sample, averaged over the words by their frequency."""
        uses = {frequency: frequency * words for frequency, words in self._words_by_frequency.items()}
        missed = sum(count * math.exp(-size * frequency / self.documents) for frequency, count in uses.items())
        return 1 - missed / sum(uses.values()) if uses else None

    def size_for(self, capture: float) -> int | None:
        """None if the corpus is too small to show it."""
        size = bisect_left(range(self.documents + 1), capture, 1, key=lambda size: self.capture(size) or 0)
        return size if size <= self.documents else None
