"""Where the parts of a plot go, in pixels. The templates draw them."""

import math
from collections.abc import Callable
from typing import NamedTuple

from chartsift.store.report.tables import Plot

LEFT, RIGHT = 250, 620
MOST_TICKS = 6


class Axis(NamedTuple):
    ticks: list[float]
    x: Callable[[float], float]


def axis_of(plot: Plot) -> Axis:
    values = [] if plot.reference is None else [plot.reference]
    for _, (value, interval) in plot.marks:
        values += [] if value is None else [value, *(interval or ())]
    if plot.reference is None:
        values += [0, 1]
    scale: Callable[[float], float] = math.log2 if plot.log else float
    low, high = scale(min(values)), scale(max(values))
    steps = (digit * 10.0**power for power in range(0 if plot.log else -2, 9) for digit in (1, 2, 5))
    step = next(step for step in steps if (high - low) / step <= MOST_TICKS)
    first, last = math.floor(low / step + 1e-9), math.ceil(high / step - 1e-9)
    places = [count * step for count in range(first - (first == last), last + 1 + (first == last))]

    def x(value: float) -> float:
        return round(LEFT + (scale(value) - places[0]) / (places[-1] - places[0]) * (RIGHT - LEFT), 1)

    return Axis([2**place if plot.log else round(place, 9) for place in places], x)
