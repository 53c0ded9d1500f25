"""A grid of figures on screen."""

from collections.abc import Callable
from itertools import zip_longest
from typing import Any

from rich.text import Text
from textual.color import Color
from textual.widgets import DataTable

from chartsift.store.report.tables import Cell, Table
from chartsift.tui.keys import Key
from chartsift.tui.views.grid import Grid, drawn, headings

DEEPEST_SHADE = 0.45


class GridView(DataTable[Text]):
    BINDINGS = [Key.DOWN.to("cursor_down"), Key.UP.to("cursor_up")]

    grid: Grid = Table("", [])

    def show(self, grid: Grid) -> None:
        """The cursor stays where it was."""
        self.grid, cursor = grid, self.cursor_coordinate
        self.clear(columns=True)
        # Left to measure its own columns, a table can draw them first, and then keeps the cut cells.
        rows = [[self._drawn(cell) for cell in row] for row in grid.rows]
        for cells in zip_longest(headings(grid), *rows, fillvalue=Text()):
            self.add_column(cells[0], width=max(cell.cell_len for cell in cells))
        self.add_rows(rows)
        self.move_cursor(row=cursor.row, column=cursor.column)

    def opener(self, row: int, column: int) -> Callable[..., Any] | None:
        """What finds the cases behind a cell. A picture stands for its row."""
        cells = self.grid.rows[row]
        return getattr(cells[column if isinstance(cells[column], Cell) else 0], "opens", None)

    def _drawn(self, cell: Cell | Text) -> Text:
        text, theme = drawn(cell), self.app.current_theme
        if isinstance(cell, Cell) and cell.shade:
            colour = Color.parse(str(theme.success if cell.shade > 0 else theme.error))
            text.style = f"on {Color.parse(str(theme.background)).blend(colour, abs(cell.shade) * DEEPEST_SHADE).hex}"
        return text
