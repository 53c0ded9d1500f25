"""Tables on a terminal. One that no report holds may have styled text among its cells."""

from typing import Any

import rich.table
from rich import box
from rich.text import Text

from chartsift.store.report.tables import Cell, Table
from chartsift.tui.display import bar, plain

Grid = Table[Any]
"""Each of its cells is a Cell or a Text."""


def drawn(cell: Cell | Text) -> Text:
    if isinstance(cell, Text):
        return cell
    if cell.bar and cell.figure:
        return bar(cell.figure.value or 0, cell.bar)
    text = plain("  " * cell.indented + cell.text.replace("\n", " "), cell.tone)
    text.no_wrap, text.justify = True, "right" if cell.right else None
    return text.append(f" {cell.interval}" if cell.interval else "", "muted")


def headings(table: Grid) -> list[Text]:
    texts = list(map(plain, table.columns))
    for text, cell in zip(texts, table.rows[0] if table.rows else (), strict=False):
        text.justify = drawn(cell).justify
    return texts


def renderable(table: Grid) -> rich.table.Table:
    shown = rich.table.Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, padding=(0, 0, 0, 1))
    for heading in headings(table):
        shown.add_column(heading, no_wrap=True)
    for row in table.rows:
        shown.add_row(*map(drawn, row))
    return shown
