"""Patients by criteria. Cells narrow to fit every criterion on the screen, and past that they scroll."""

import re
from collections.abc import Callable, Sequence
from itertools import groupby

from rich.cells import cell_len
from rich.text import Text
from textual import getters
from textual.app import ComposeResult
from textual.containers import Vertical
from textual.widgets import Static

from chartsift.engine.trials.outlook import Mark, Weight, checks_in
from chartsift.store.workflows.trials.columns import Column
from chartsift.store.workflows.trials.grid import Row, TrialGrid
from chartsift.tui.display import one_line
from chartsift.tui.views.trials import LOOKS, outlook_text
from chartsift.tui.widgets.row_list import RowList

NAME_WIDTHS = 8, 20
OUTLOOK_WIDTH, CHECKS_WIDTH, NEWS_WIDTH = 9, 4, 3
NUMBERED_CELL, NAMED_CELLS = 3, range(7, 17)
_LEAD = re.compile(
    r"(?i)^(?:\W|(?:patients?|subjects?|participants?|with|who|must|ha(?:s|ve)|an?|any|the|known|history|diagnos\w+|of"
    r"|\w+ly|confirmed|documented|and|or)\b)+"
)
_HEADING_STYLES = {Weight.ORDINARY: "muted", Weight.DEFINING: "deciding", Weight.CHECK_ONLY: "set_aside"}


class TrialMatrix(Vertical):
    DEFAULT_CSS = """
    TrialMatrix > Static { height: auto; padding-left: 1; text-wrap: nowrap; text-overflow: clip; }
    TrialMatrix > RowList { scrollbar-gutter: stable; }
    """

    heading = getters.query_one(Static)
    row_list = getters.query_one(RowList)

    def __init__(self) -> None:
        super().__init__()
        self._grid: TrialGrid | None = None
        self._rows: Sequence[Row] = ()
        self._row = self._column = 0
        self._drawn: dict[str, Row] = {}
        self._reported: set[str] = set()
        self._name_width, self._cell_width, self._shown = NAME_WIDTHS[0], 1, range(0)

    def compose(self) -> ComposeResult:
        yield Static()
        yield RowList(self._draw_row, id="patients")

    def show(self, grid: TrialGrid, rows: Sequence[Row]) -> None:
        self._grid, self._rows = grid, rows
        self._drawn, self._reported = {}, set()
        longest = max((len(row.patient_id) + 1 for row in rows), default=0)
        self._name_width = min(max(longest, NAME_WIDTHS[0]), NAME_WIDTHS[1])

    def point_at(self, row: int, column: int) -> None:
        self._row, self._column = row, column
        self.on_resize()
        self.row_list.show(len(self._rows), row)

    def take_drawn(self) -> list[Row]:
        """The rows that have been on screen, each given once."""
        new = [row for patient_id, row in self._drawn.items() if patient_id not in self._reported]
        self._reported.update(self._drawn)
        self._drawn.clear()
        return new

    def on_resize(self) -> None:
        if not self._grid or not self._grid.columns:
            self.heading.update("")
            return
        count = len(self._grid.columns)
        gaps = sum(self._starts_block(index) for index in range(count))
        room = max(1, self.size.width - 2 - self._left_width - gaps)
        widest = NAMED_CELLS[-1] if room // count >= NAMED_CELLS[0] else NUMBERED_CELL
        self._cell_width = min(widest, max(1, room // count))
        fit = min(count, room)
        first = min(max(self._shown.start, self._column - fit + 1), self._column, count - fit)
        self._shown = range(first, first + fit)
        self.heading.update(self._draw_heading(self._grid))

    @property
    def _left_width(self) -> int:
        return self._name_width + NEWS_WIDTH + OUTLOOK_WIDTH + CHECKS_WIDTH

    def _starts_block(self, index: int) -> bool:
        columns = self._grid.columns if self._grid else []
        return not index or columns[index].role != columns[index - 1].role

    def _cells(self, cell: Callable[[int], tuple[str, str]]) -> Text:
        line = Text()
        for index in self._shown:
            text, style = cell(index)
            is_first = index == self._shown.start
            line.append(" " * (self._cell_width - cell_len(text) + (is_first or self._starts_block(index))))
            line.append(text, style)
        return line

    def _draw_heading(self, grid: TrialGrid) -> Text:
        blocks = Text(" " * self._left_width)
        for role, block in groupby(self._shown, lambda index: grid.columns[index].role):
            width = len(list(block)) * self._cell_width
            names = f"{role.capitalize()}s", f"{role[:4].capitalize()}.", role[0].upper()
            name = next(name for name in names if len(name) <= width)
            blocks.append(" " + f"{name} ".ljust(width, "─")[:width], "heading")
        numbers = [_number(grid, index).rjust(2)[-2:] for index in range(len(grid.columns))]

        def digits(place: slice) -> Text:
            return self._cells(lambda index: (numbers[index][place].strip(), self._heading_style(grid, index)))

        left = "Patient".ljust(self._name_width + NEWS_WIDTH) + "Outlook".ljust(OUTLOOK_WIDTH - 1) + "Check"
        if self._cell_width in NAMED_CELLS:
            named = self._cells(lambda i: (_name(grid.columns[i], self._cell_width - 1), self._heading_style(grid, i)))
            return Text("\n").join([blocks, Text(left, "heading") + named])
        if self._cell_width == NUMBERED_CELL:
            return Text("\n").join([blocks, Text(left, "heading") + digits(slice(2))])
        tens = Text(" " * self._left_width) + digits(slice(1))
        return Text("\n").join([blocks, tens, Text.assemble((left, "heading"), digits(slice(1, 2)))])

    def _heading_style(self, grid: TrialGrid, index: int) -> str:
        return "found" if index == self._column else _HEADING_STYLES[grid.columns[index].weight]

    def _draw_row(self, place: int, _: int) -> Text:
        if not self._grid or place >= len(self._rows):
            return Text()
        row = self._rows[place]
        self._drawn[row.patient_id] = row
        name = one_line(row.patient_id).plain
        # Long ids tend to differ at their end.
        name = f"…{name[2 - self._name_width :]}" if cell_len(name) >= self._name_width else name
        left = Text(name)
        left.truncate(self._name_width, pad=True)
        news = self._grid.news(row)
        left.append(("+" if news == "new" else "~" if news else " "), "key")
        left.append("H" if row.in_hospice else "»" if row.eligible_from else " ", "caution").append(" ")
        left.append(outlook_text(row.outlook))
        left.append(str(checks_in(row.marks)).rjust(self._left_width - left.cell_len), "muted")
        cells = self._cells(lambda index: LOOKS[row.marks[index]][:2])
        for index, offset in zip(self._shown, (m.start() for m in re.finditer(r"\S", cells.plain)), strict=True):
            if index in row.labels and row.marks[index] != Mark.BLIND:
                cells.stylize("underline", offset, offset + 1)
            if (place, index) == (self._row, self._column):
                cells.stylize("found", offset, offset + 1)
        return left + cells


def _name(column: Column, width: int) -> str:
    words = one_line(_LEAD.sub("", column.question.wording) if column.is_item else column.name)
    words.truncate(width, overflow="ellipsis")
    return words.plain


def _number(grid: TrialGrid, index: int) -> str:
    """The number in a name such as I4, else the criterion's place. A stands for age and sex, and D for death."""
    column = grid.columns[index]
    if not column.is_item:
        return column.name[0].upper()
    return column.name[1:] if re.fullmatch(r"[IE]\d+", column.name) else str(index + 1)
