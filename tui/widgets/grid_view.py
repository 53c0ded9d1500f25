"""A grid of figures on screen."""

from itertools import zip_longest

from rich.text import Text
from textual.binding import Binding
from textual.color import Color
from textual.widgets import DataTable

from chartsift.tui.reports.grid import Grid

DEEPEST_SHADE = 0.45


class GridView(DataTable[Text]):
    BINDINGS = [Binding("j", "cursor_down", show=False), Binding("k", "cursor_up", show=False)]

    grid = Grid("", [])

    def show(self, grid: Grid) -> None:
        """The cursor stays where it was."""
        self.grid, cursor = grid, self.cursor_coordinate
        self.clear(columns=True)
        # Left to measure its own columns, a table can draw them first, and then keeps the cut cells.
        for cells in zip_longest(map(grid.heading, range(len(grid.columns))), *grid.rows, fillvalue=Text()):
            self.add_column(cells[0], width=max(cell.cell_len for cell in cells))
        rows = [list(row) for row in grid.rows]
        for (row, column), shade in grid.shades.items():
            rows[row][column] = self._shaded(rows[row][column], shade)
        self.add_rows(rows)
        self.move_cursor(row=cursor.row, column=cursor.column)

    def _shaded(self, cell: Text, shade: float) -> Text:
        theme = self.app.current_theme
        colour = Color.parse(str(theme.success if shade > 0 else theme.error))
        shaded = cell.copy()
        shaded.style = f"on {Color.parse(str(theme.background)).blend(colour, abs(shade) * DEEPEST_SHADE).hex}"
        return shaded
