"""How one source's values fall against another's."""

from collections import Counter
from collections.abc import Mapping

from chartsift.engine.stats.intervals import Interval, wilson


class Confusion:
    """Counts of (truth, answer) pairs. A figure with no cases behind it is None."""

    def __init__(self, counts: Mapping[tuple[str, str], int]) -> None:
        self.counts = Counter(counts)
        self.n = self.counts.total()
        self.correct = sum(count for (truth, answer), count in counts.items() if truth == answer)

    def truths(self, value: str) -> int:
        return sum(count for (truth, _), count in self.counts.items() if truth == value)

    def answers(self, value: str) -> int:
        return sum(count for (_, answer), count in self.counts.items() if answer == value)

    @property
    def accuracy(self) -> float | None:
        return self.correct / self.n if self.n else None

    @property
    def accuracy_interval(self) -> Interval | None:
        return wilson(self.correct, self.n)

    @property
    def kappa(self) -> float | None:
        by_chance = sum(self.truths(value) * self.answers(value) for value in {truth for truth, _ in self.counts})
        room = self.n**2 - by_chance
        return (self.n * self.correct - by_chance) / room if room else None
