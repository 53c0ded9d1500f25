"""A note with its evidence highlighted. It draws only the rows in view, so a note of any size opens at once."""

from bisect import bisect_right
from collections.abc import Sequence

from rich.text import Text
from textual.geometry import Size
from textual.scroll_view import ScrollView
from textual.strip import Strip

from chartsift.engine.records import Assertion, Evidence
from chartsift.tui.display import printable
from chartsift.tui.widgets.evidence_looks import look_of
from chartsift.tui.widgets.row_list import strip_of
from chartsift.tui.widgets.wrapping import wrap

GUTTER = 3
Span = tuple[int, int]


class NoteView(ScrollView, can_focus=False):
    DEFAULT_CSS = "NoteView { overflow: hidden auto; scrollbar-gutter: stable; }"

    def __init__(self) -> None:
        super().__init__()
        self._text = ""
        self._evidence: Sequence[Evidence] = ()
        self._found: Sequence[Span] = ()
        self._focus: Span | None = None
        self._rows: list[Span] = []
        self._wrapped: tuple[str, int] | None = None

    def show(self, text: str, evidence: Sequence[Evidence], focus: Span | None, found: Sequence[Span] = ()) -> None:
        """Scrolls to `focus`, unless that and the text are as they were. `found` are the hits of a search."""
        moved = (text, focus) != (self._text, self._focus)
        self._text, self._focus, self._found = text, focus, found
        # Where two overlap, the one that decided is painted last.
        self._evidence = sorted(evidence, key=lambda span: span.cited)
        if moved:
            self._lay_out()
        self.refresh()

    def on_resize(self) -> None:
        self._lay_out()

    def render_line(self, y: int) -> Strip:
        index, width = y + self.scroll_offset.y, self.scrollable_content_region.width
        if index >= len(self._rows):
            return Strip.blank(width, self.rich_style)
        start, end = self._rows[index]
        row = Text(printable(self._text[start:end]))

        def paint(style: str, span: Span) -> None:
            if span[0] < end and span[1] > start:
                row.stylize(style, max(0, span[0] - start), span[1] - start)

        sign = " "
        for evidence in self._evidence:
            if evidence.start < end and evidence.end > start:
                look = look_of(evidence)
                sign = look.sign
                paint(look.style, (evidence.start, evidence.end))
                if evidence.term:
                    paint("strike" if evidence.assertion is Assertion.NEGATED else "bold underline", evidence.term)
        for span in self._found[
            max(0, bisect_right(self._found, (start, start)) - 1) : bisect_right(self._found, (end, 0))
        ]:
            paint("found", span)
        pointer = "▸" if self._focus and index == self._row_at(self._focus[0]) else " "
        return strip_of(self, Text.assemble((pointer + sign, "key"), " ", row), width)

    def _lay_out(self) -> None:
        width = self.scrollable_content_region.width - GUTTER - 1
        if width < 1:
            return
        if self._wrapped != (self._text, width):
            self._wrapped, self._rows = (self._text, width), wrap(self._text, width)
            self.virtual_size = Size(0, len(self._rows))
        row = self._row_at(self._focus[0]) if self._focus else 0
        self.scroll_to(y=max(0, row - self.size.height // 3), animate=False, force=True, immediate=True)

    def _row_at(self, offset: int) -> int:
        return bisect_right(self._rows, offset, key=lambda row: row[0]) - 1
