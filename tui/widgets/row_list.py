"""A list of any length. It draws only the rows in view."""

from collections.abc import Callable, Hashable

from rich.style import Style
from rich.text import Text
from textual import events
from textual.cache import LRUCache
from textual.geometry import Region, Size
from textual.message import Message
from textual.scroll_view import ScrollView
from textual.strip import Strip
from textual.widget import Widget

ROWS_AROUND_CURSOR = 1
ROWS_KEPT = 200


def strip_of(widget: Widget, text: Text, width: int, backdrop: Style | None = None) -> Strip:
    """A line of text, cut or padded to a width, on the widget's background."""
    base = widget.visual_style.rich_style + backdrop
    text.truncate(width, overflow="ellipsis", pad=True)
    return Strip(Text.assemble(text).render(widget.app.console)).apply_style(base).crop_extend(0, width, base)


class RowList(ScrollView, can_focus=False):
    """Its screen owns the keys and moves the cursor."""

    DEFAULT_CSS = "RowList { overflow: hidden auto; }"

    class Clicked(Message):
        def __init__(self, rows: "RowList", index: int) -> None:
            super().__init__()
            self.rows, self.index = rows, index

        @property
        def control(self) -> "RowList":
            return self.rows

    def __init__(self, draw_row: Callable[[int, int], Text], *, id: str) -> None:
        """`draw_row` takes a row's index and the width that it may fill."""
        super().__init__(id=id)
        self._draw_row = draw_row
        self._count = self._cursor = 0
        # A move repaints every row, and nearly all look as they did.
        self._drawn: LRUCache[Hashable, Strip] = LRUCache(ROWS_KEPT)
        self._cursor_rows = 1

    def show(self, count: int, cursor: int, cursor_rows: int = 1) -> None:
        self._count, self._cursor, self._cursor_rows = count, cursor, cursor_rows
        self.virtual_size = Size(0, count)
        self._reveal_cursor()
        self.refresh()

    def on_resize(self) -> None:
        self._reveal_cursor()

    def on_click(self, event: events.Click) -> None:
        if (offset := event.get_content_offset(self)) and offset.y + self.scroll_offset.y < self._count:
            self.post_message(self.Clicked(self, offset.y + self.scroll_offset.y))

    def render_line(self, y: int) -> Strip:
        index, width = y + self.scroll_offset.y, self.scrollable_content_region.width
        if index >= self._count:
            return Strip.blank(width, self.visual_style.rich_style)
        here = self._cursor <= index < self._cursor + self._cursor_rows
        row = Text.assemble(("▸" if index == self._cursor else " ", "key"), self._draw_row(index, width - 1))
        looks = row.plain, *row.spans, width, self.app.theme, self.visual_style
        if (strip := self._drawn.get(looks)) is None:
            strip = self._drawn[looks] = strip_of(
                self, row, width, self.app.console.get_style("cursor") if here else None
            )
        return strip

    def _reveal_cursor(self) -> None:
        around = Region(0, max(0, self._cursor - ROWS_AROUND_CURSOR), 1, 2 * ROWS_AROUND_CURSOR + 1)
        self.scroll_to_region(around, animate=False, force=True, immediate=True)
