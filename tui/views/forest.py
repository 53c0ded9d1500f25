"""The forest plot, drawn in characters."""

import math
from typing import NamedTuple

from rich.text import Text

from chartsift.engine.study.odds import Odds
from chartsift.store.report.sections.disparities import (
    SIGNIFICANT,
    characteristics_table,
    odds_caption,
    odds_lines,
    odds_table,
    ratio_cell,
)
from chartsift.store.report.sections.quality import of_group
from chartsift.store.workflows.study.disparities import Disparities
from chartsift.tui.views.grid import Grid

# The plot's axis runs from 1/16 to 16 at most. An interval that goes further ends in an arrow.
MOST_DOUBLINGS = 4


def disparity_tables(study: Disparities, plot_width: int = 41) -> list[Grid]:
    return [characteristics_table(study), odds_table(study), forest_grid(study, plot_width)]


def forest_grid(study: Disparities, width: int) -> Grid:
    lines = list(odds_lines(study))
    ends = [end for line in lines if line.odds for end in line.odds[1].interval or ()]
    axis = _Axis(min(MOST_DOUBLINGS, max([1, *(math.ceil(abs(math.log2(end))) for end in ends)])), (width - 1) // 2)
    kind = "Adjusted" if study.covariates else "Unadjusted"
    heading = f"{'← less often':>{axis.half - 1}}   more often →"
    grid = Grid("Forest plot", ["", heading, kind])
    problems: list[str] = []
    for line in lines:
        odds = line.odds[1] if line.odds else None
        figure = ratio_cell(odds, problems) if odds else line.in_place_of_odds
        label, figure = of_group([line.label, figure], line.group)
        grid.add(label, axis.plot(odds), figure)
    grid.rows += [[Text(), part, Text()] for part in axis.scale() if lines]
    grid.caption = odds_caption(study, problems, both=False)
    return grid


class _Axis(NamedTuple):
    """Logarithmic, with 1 in the middle."""

    doublings: int
    half: int

    def place(self, ratio: float) -> int:
        return self.half + round(math.log2(ratio) / self.doublings * self.half)

    def end_at(self, ratio: float) -> int:
        """Never rounded onto the middle line, which an interval should touch only if it includes 1."""
        place = self.place(ratio)
        return place if place != self.half else place + (ratio > 1) - (ratio < 1)

    def plot(self, odds: Odds | None) -> Text:
        last = 2 * self.half
        marks = {self.half: ("│", "faint")}
        if odds and odds.odds_ratio and odds.interval:
            style = "caution" if (odds.p or 0) < SIGNIFICANT else "accent"
            (low, high), ratio = map(self.end_at, odds.interval), self.place(odds.odds_ratio)
            marks |= {x: ("┼" if x == self.half else "─", style) for x in range(max(0, low), min(last, high) + 1)}
            marks |= {ratio: ("■", style)}
            marks |= {x: (arrow, style) for x, arrow, off in ((0, "◂", low < 0), (last, "▸", high > last)) if off}
        return Text.assemble(*(marks.get(x, " ") for x in range(last + 1)))

    def scale(self) -> tuple[Text, Text]:
        width = 2 * self.half + 1
        ticks = {self.place(2.0**power): power for power in range(-self.doublings, self.doublings + 1)}
        labels = ""
        for x, power in ticks.items():
            label = f"1/{2**-power}" if power < 0 else str(2**power)
            start = min(max(0, x - len(label) // 2), width - len(label))
            if (not labels or start > len(labels)) and (power >= 0 or start + len(label) < self.half):
                labels = labels.ljust(start) + label
        return Text("".join("┴" if x in ticks else "─" for x in range(width)), "muted"), Text(labels, "muted")
