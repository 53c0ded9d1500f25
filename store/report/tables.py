"""A table of figures, for a screen, a command and a report alike. A cell says what it means, not how it looks."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any, Generic, Literal, NamedTuple, TypeVar

from msgspec import Struct

from chartsift.engine.stats.intervals import Estimate

UNDEFINED = "–"

Tone = Literal["", "strong", "emphasis", "muted", "faint", "good", "bad", "caution"]
Content = TypeVar("Content")


class Cell(NamedTuple):
    text: str = ""
    tone: Tone = ""
    figure: Estimate | None = None
    """The number behind the text, unrounded."""
    interval: str = ""
    right: bool = False
    indented: bool = False
    shade: float = 0
    """From -1, the deepest shade of wrong, to 1, the deepest of right."""
    bar: int = 0
    """If it is a picture of its figure, a share, how many characters wide."""
    opens: Callable[..., Any] | None = None
    """Finds the cases or patients that it counts."""

    def __str__(self) -> str:
        return f"{self.text} {self.interval}".strip()


class PlotMark(NamedTuple):
    label: str
    estimate: Estimate


class Plot(Struct, frozen=True):
    """A row for each mark: a bar from 0 or, around a `reference`, a dot; and a line for its interval."""

    title: str
    marks: Sequence[PlotMark]
    reference: float | None = None
    log: bool = False


@dataclass
class Table(Generic[Content]):
    title: str
    columns: list[str]
    """After the first, a column with no heading is a picture, and stays out of files."""
    rows: list[list[Content]] = field(default_factory=list)
    caption: str = ""
    plot: Plot | None = None
    """What a report draws under the table."""
    totals: set[int] = field(default_factory=set)
    """The rows that sum up the others."""

    def add(self, *cells: Content, total: bool = False) -> None:
        self.totals |= {len(self.rows)} if total else set()
        self.rows.append(list(cells))


def for_file(table: Table[Cell]) -> Table[Cell]:
    kept = [column for column, heading in enumerate(table.columns) if heading or not column]
    rows = [[row[column] for column in kept] for row in table.rows]
    for total in table.totals:
        rows[total] = [cell._replace(tone="strong") for cell in rows[total]]
    return Table(table.title, [table.columns[column].strip() for column in kept], rows, table.caption)


def add_sums(table: Table[Cell]) -> None:
    """A last row with the total of each column of counts."""
    if len(table.rows) > 1:
        columns = list(zip(*table.rows, strict=True))[1:]
        sums = [sum(cell.figure.value or 0 for cell in column if cell.figure) for column in columns]
        table.add(Cell("All", "strong"), *(number(total, tone="strong") for total in sums), total=True)


def number(value: float | None, places: int = 0, tone: Tone = "") -> Cell:
    return ranged(Estimate(value), places, tone)._replace(right=True)


def share_bar(share: float | None, width: int) -> Cell:
    return Cell(figure=Estimate(max(share or 0, 0)), bar=width)


def ranged(estimate: Estimate, places: int, tone: Tone = "") -> Cell:
    """A figure and its interval. With two places, as on a narrow screen, the interval is written tightly."""
    value, interval = estimate
    ends = [f"{end:z.{places}f}" for end in interval or ()]
    if places <= 2:
        ends = [end.replace("0.", ".", 1) if abs(float(end)) < 1 else end for end in ends]
    reach = (" to " if interval and interval[0] < 0 else "–").join(ends)
    text = UNDEFINED if value is None else f"{value:z,.{places}f}"
    return Cell(text, tone, estimate, f"({reach})" if reach and places > 2 else reach)


def in_words(estimate: Estimate, places: int = 3) -> str:
    value, interval = estimate
    if value is None:
        return "undefined"
    reach = f"95% interval {interval[0]:z.{places}f} to {interval[1]:z.{places}f}" if interval else "no interval"
    return f"{value:z.{places}f} ({reach})"
