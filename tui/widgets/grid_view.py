"""A grid of figures on screen."""

from rich.text import Text
from textual.binding import Binding
from textual.widgets import DataTable

from chartsift.tui.reports.grid import Grid


class GridView(DataTable[Text]):
    BINDINGS = [Binding("j", "cursor_down", show=False), Binding("k", "cursor_up", show=False)]

    grid = Grid("", [])

    def show(self, grid: Grid) -> None:
        """The cursor stays where it was."""
        self.grid, cursor = grid, self.cursor_coordinate
        self.clear(columns=True)
        self.add_columns(*map(grid.heading, range(len(grid.columns))))
        self.add_rows(grid.rows)
        self.move_cursor(row=cursor.row, column=cursor.column)
