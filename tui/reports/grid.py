"""A table of figures, written once for a screen, a command and a report. Its cells may stand for cases."""

from collections.abc import Callable
from dataclasses import dataclass, field

from rich import box
from rich.table import Table
from rich.text import Text

from chartsift.engine.stats.intervals import Estimate
from chartsift.store.project import Project
from chartsift.store.report import document
from chartsift.store.workflows.review.request import ReviewRequest
from chartsift.tui.display import plain

UNDEFINED = "–"

Lookup = Callable[[Project], ReviewRequest]


class Figure(Text):
    """A number as shown, with the number itself for a file."""

    estimate = Estimate()


@dataclass
class Grid:
    title: str
    columns: list[str]
    """After the first, a column with no heading is a picture, such as a bar, and stays out of files."""
    rows: list[list[Text]] = field(default_factory=list)
    caption: str = ""
    cases: dict[tuple[int, int], ReviewRequest] = field(default_factory=dict)
    """The cases behind a cell, by row and column."""
    lookups: dict[tuple[int, int], Lookup] = field(default_factory=dict)
    """The same, for cases that are too many to list until they are asked for."""
    totals: set[int] = field(default_factory=set)
    """The rows that sum up the others."""
    shades: dict[tuple[int, int], float] = field(default_factory=dict)
    """From -1, the deepest shade of wrong, to 1, the deepest of right."""
    plot: document.Plot | None = None
    """What a report draws under the table."""

    def heading(self, column: int) -> Text:
        heading = plain(self.columns[column])
        heading.justify = self.rows[0][column].justify if self.rows else None
        return heading

    def as_table(self) -> document.Table:
        kept = [column for column, heading in enumerate(self.columns) if heading or not column]
        rows = [[self._cell(row, column) for column in kept] for row in range(len(self.rows))]
        return document.Table(self.title, [self.columns[column].strip() for column in kept], rows, self.caption)

    def _cell(self, row: int, column: int) -> document.Cell:
        text = self.rows[row][column]
        figure, shade = text.estimate if isinstance(text, Figure) else None, self.shades.get((row, column), 0)
        strong = row in self.totals or "bold" in (text.style, *(span.style for span in text.spans))
        indented = not column and text.plain.startswith(" ")
        return document.Cell(text.plain.strip(), figure, text.justify == "right", strong, indented, shade)

    def __rich__(self) -> Table:
        table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, padding=(0, 0, 0, 1))
        for column in range(len(self.columns)):
            table.add_column(self.heading(column), no_wrap=True)
        for row in self.rows:
            table.add_row(*row)
        return table


def number(value: float | None, places: int = 0, style: str = "") -> Text:
    figure = ranged(Estimate(value), places, style)
    figure.justify = "right"
    return figure


def ranged(estimate: Estimate, places: int, style: str = "") -> Text:
    """A figure and its interval. With two places, as on a narrow screen, the interval is written tightly."""
    value, interval = estimate
    figure = Figure(UNDEFINED if value is None else f"{value:z,.{places}f}", style)
    figure.estimate = estimate
    if interval:
        ends = [f"{end:z.{places}f}" for end in interval]
        if places <= 2:
            ends = [end.replace("0.", ".", 1) if abs(float(end)) < 1 else end for end in ends]
        reach = (" to " if interval[0] < 0 else "–").join(ends)
        figure.append(f" {reach}" if places <= 2 else f" ({reach})", "muted")
    return figure


def in_words(estimate: Estimate, places: int = 3) -> str:
    value, interval = estimate
    if value is None:
        return "undefined"
    reach = f"95% interval {interval[0]:z.{places}f} to {interval[1]:z.{places}f}" if interval else "no interval"
    return f"{value:z.{places}f} ({reach})"
