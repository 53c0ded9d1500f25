"""A table of figures, whose cells may stand for cases."""

from dataclasses import dataclass, field

from rich import box
from rich.table import Table
from rich.text import Text

from chartsift.store.workflows.review import ReviewRequest
from chartsift.tui.display import plain


@dataclass
class Grid:
    title: str
    columns: list[str]
    rows: list[list[Text]] = field(default_factory=list)
    caption: str = ""
    cases: dict[tuple[int, int], ReviewRequest] = field(default_factory=dict)
    """The cases behind a cell, by row and column."""

    def heading(self, column: int) -> Text:
        heading = plain(self.columns[column])
        heading.justify = self.rows[0][column].justify if self.rows else None
        return heading

    def __rich__(self) -> Table:
        table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, padding=(0, 0, 0, 1))
        for column in range(len(self.columns)):
            table.add_column(self.heading(column), no_wrap=True)
        for row in self.rows:
            table.add_row(*row)
        return table


def number(value: float | None, places: int = 0, style: str = "") -> Text:
    return Text("–" if value is None else f"{value:,.{places}f}", style, justify="right")
