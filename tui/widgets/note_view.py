"""A note with its evidence highlighted. It draws only the rows in view, so a note of any size opens at once."""

from bisect import bisect_right
from collections.abc import Sequence

from rich.text import Text
from textual import events
from textual.geometry import Size
from textual.message import Message
from textual.scroll_view import ScrollView
from textual.strip import Strip

from chartsift.tui.display import printable
from chartsift.tui.widgets.evidence_looks import TERM, Highlight
from chartsift.tui.widgets.row_list import strip_of
from chartsift.tui.widgets.wrapping import wrap

GUTTER = 3
Span = tuple[int, int]


class NoteView(ScrollView, can_focus=False):
    DEFAULT_CSS = "NoteView { overflow: hidden auto; scrollbar-gutter: stable; }"

    class Clicked(Message):
        def __init__(self, offset: int) -> None:
            super().__init__()
            self.offset = offset

    def __init__(self) -> None:
        super().__init__()
        self._text = ""
        self._highlights: Sequence[Highlight] = ()
        self._found: Sequence[Span] = ()
        self._focus: Span | None = None
        self._rows: list[Span] = []
        self._wrapped: tuple[str, int] | None = None
        self._placed_at = 0.0

    @property
    def first_in_view(self) -> int:
        return self._rows[min(self.scroll_offset.y, len(self._rows) - 1)][0] if self._rows else 0

    def show(self, text: str, highlights: Sequence[Highlight], focus: Span | None, found: Sequence[Span] = ()) -> None:
        """Brings `focus` into view, unless that and the text are as they were. `found` are the hits of a search."""
        new_text, new_focus = text != self._text, focus != self._focus
        self._text, self._focus, self._found = text, focus, found
        # Where two overlap, the one that decided is painted last.
        self._highlights = sorted(highlights, key=lambda each: each.evidence.cited)
        if new_text or (new_focus and not self._is_in_view(focus)):
            self._lay_out()
        self.refresh()

    def on_click(self, event: events.Click) -> None:
        if (at := event.get_content_offset(self)) and at.y + self.scroll_offset.y < len(self._rows):
            start, end = self._rows[at.y + self.scroll_offset.y]
            self.post_message(self.Clicked(max(start, min(start + at.x - GUTTER, end - 1))))

    def on_resize(self) -> None:
        # A message that takes a line or two must not undo the reader's scrolling.
        if self.scroll_y == self._placed_at or self._wrapped != (self._text, self._width):
            self._lay_out()

    def render_line(self, y: int) -> Strip:
        index, width = y + self.scroll_offset.y, self.scrollable_content_region.width
        if index >= len(self._rows):
            return Strip.blank(width, self.visual_style.rich_style)
        start, end = self._rows[index]
        row = Text(printable(self._text[start:end].replace("\n", " ")))

        def paint(style: str, span: Span) -> None:
            if span[0] < end and span[1] > start:
                row.stylize(style, max(0, span[0] - start), span[1] - start)

        sign = " "
        if self._focus and not self._is_highlighted(self._focus):
            paint("cursor", self._focus)
        for each in self._highlights:
            evidence = each.evidence
            first, last = evidence.term if each.look is TERM and evidence.term else (evidence.start, evidence.end)
            if first < end and last > start:
                sign = each.look.sign
                paint(each.look.style, (first, last))
                if evidence.term:
                    paint(each.term_style, evidence.term)
        for span in self._found[
            max(0, bisect_right(self._found, (start, start)) - 1) : bisect_right(self._found, (end, 0))
        ]:
            paint("found", span)
        pointer = "▸" if self._focus and index == self._row_at(self._focus[0]) else " "
        return strip_of(self, Text.assemble((pointer + sign, "key"), " ", row), width)

    @property
    def _width(self) -> int:
        return self.scrollable_content_region.width - GUTTER - 1

    def _lay_out(self) -> None:
        if (width := self._width) < 1:
            return
        if self._wrapped != (self._text, width):
            self._wrapped, self._rows = (self._text, width), wrap(self._text, width)
            self.virtual_size = Size(0, len(self._rows))
        row = self._row_at(self._focus[0]) if self._focus else 0
        self.scroll_to(y=max(0, row - self.size.height // 3), animate=False, force=True, immediate=True)
        self._placed_at = self.scroll_y

    def _is_highlighted(self, span: Span) -> bool:
        return any((each.evidence.start, each.evidence.end) == span for each in self._highlights)

    def _is_in_view(self, span: Span | None) -> bool:
        top = self.scroll_offset.y
        return span is not None and top <= self._row_at(span[0]) <= self._row_at(span[1]) < top + self.size.height

    def _row_at(self, offset: int) -> int:
        return bisect_right(self._rows, offset, key=lambda row: row[0]) - 1
