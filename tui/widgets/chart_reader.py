"""A case's notes or its summary, and the reader's place in them: a note, a sentence, a search hit."""

import datetime
import re
from collections.abc import Callable, Iterable, Sequence
from itertools import islice

from rich.text import Text
from textual import getters
from textual.app import ComposeResult
from textual.containers import Vertical
from textual.widgets import Static

from chartsift.engine.plurals import counted
from chartsift.engine.records import ROW, Evidence, Note
from chartsift.tui.display import one_line
from chartsift.tui.widgets.evidence_looks import Highlight
from chartsift.tui.widgets.note_view import NoteView, Span
from chartsift.tui.widgets.summary_page import summary_page

MOST_HITS = 10_000
_INK = re.compile(r"\S")


class ChartReader(Vertical):
    DEFAULT_CSS = """
    ChartReader > Static { height: 1; padding: 0 1 0 3; text-wrap: nowrap; text-overflow: ellipsis; }
    """

    heading = getters.query_one(Static)
    view = getters.query_one(NoteView)

    def __init__(self) -> None:
        super().__init__()
        self._notes: Sequence[Note] = ()
        self._places: dict[tuple[str, int], int] = {}
        self._now: datetime.date | None = None
        self._highlights: Sequence[Highlight] = ()
        self._summary: tuple[str, list[Highlight]] | None = None
        self._hits: list[tuple[int, Span]] = []
        self._note = self._hit = self.highlight_index = 0
        self._focus: Span | None = None
        self._in_summary = False

    def compose(self) -> ComposeResult:
        yield Static()
        yield NoteView()

    @property
    def note(self) -> Note | None:
        return self._notes[self._note] if self._notes else None

    @property
    def sentence(self) -> Evidence | None:
        """The one that the pointer is on."""
        if not (self.note and self._focus):
            return None
        span = self._sentence_at(self._focus[0]) if self._hits else self._focus
        return Evidence(self.note.note_id, *span, revision=self.note.revision)

    @property
    def is_searching(self) -> bool:
        return bool(self._hits)

    def open(
        self, notes: Sequence[Note], highlights: Sequence[Highlight] = (), now: datetime.date | None = None
    ) -> None:
        """Start at the evidence that decided, else the first, else the latest note. The same chart keeps its place."""
        same_chart = notes == self._notes
        if not same_chart:
            self._notes, self._hits = notes, []
            self._places = {(note.note_id, note.revision): place for place, note in enumerate(notes)}
        if not same_chart or highlights != self._highlights:
            self._summary = None
        self._highlights, self._now = highlights, now
        spans = [(each.evidence.note_id, each.evidence.start, each.evidence.end) for each in highlights]
        pointed = (self.note.note_id, *self._focus) if same_chart and self.note and self._focus else None
        if pointed and not (self.highlight_index < len(spans) and spans[self.highlight_index] == pointed):
            self.highlight_index = spans.index(pointed) if pointed in spans else 0
        if same_chart:
            self._go(self._note, self._focus)
        else:
            self.start()

    def start(self) -> None:
        if self._highlights:
            self.show_highlight(next((i for i, each in enumerate(self._highlights) if each.evidence.cited), 0))
        else:
            self._go(max((i for i, note in enumerate(self._notes) if not self._is_later(note)), default=0), None)

    def show_highlight(self, index: int) -> None:
        self.highlight_index = index % len(self._highlights)
        span = self._highlights[self.highlight_index].evidence
        self._go(self._places[span.note_id, span.revision], (span.start, span.end))

    def toggle_summary(self) -> None:
        self._in_summary, self._hits = not self._in_summary, []
        if self._in_summary and self._highlights:
            self.show_highlight(self.highlight_index)
        else:
            self._go(self._note, self._focus)

    def step(self, by: int) -> None:
        """To the next search hit while there is a search, else to the next highlight."""
        if self._hits:
            self._hit = (self._hit + by) % len(self._hits)
            self._go(*self._hits[self._hit])
        elif self._highlights:
            self.show_highlight(self.highlight_index + by)

    def step_sentence(self, by: int) -> None:
        if self._in_summary or not self.note:
            self.step(by)
            return
        text, here = self.note.text, self.sentence
        if here and by < 0:
            at = len(text[: here.start].rstrip()) - 1
        else:
            ink = _INK.search(text, here.end if here else self.view.first_in_view)
            at = ink.start() if ink else -1
        if at >= 0:
            self._point_at(at)

    def page(self, by: int) -> None:
        self.view.scroll_relative(y=by * max(1, self.view.size.height - 2), animate=False)

    def turn(self, by: int) -> None:
        if self._in_summary:
            self.toggle_summary()
        elif 0 <= self._note + by < len(self._notes):
            self._go(self._note + by, None)

    def search(self, find: Callable[[str], Iterable[Span]]) -> int:
        """Go to the first hit, and return how many there are."""
        hits = ((index, span) for index, note in enumerate(self._notes) for span in find(note.text))
        self._hits = list(islice(hits, MOST_HITS))
        self._hit = 0
        self._in_summary = self._in_summary and not self._hits
        self._go(*(self._hits[self._hit] if self._hits else (self._note, self._focus)))
        return len(self._hits)

    def end_search(self) -> None:
        sentence, self._hits = self.sentence, []
        self._go(self._note, (sentence.start, sentence.end) if sentence else None)

    def on_note_view_clicked(self, event: NoteView.Clicked) -> None:
        if not self._in_summary:
            self._point_at(event.offset)

    def _point_at(self, offset: int) -> None:
        self._hits = []
        self._go(self._note, self._sentence_at(offset))

    def _sentence_at(self, offset: int) -> Span:
        # The first case opens sooner without the engine's patterns.
        from chartsift.engine.text.sentences import sentence_around

        start, end = sentence_around(self._notes[self._note].text, offset, offset)
        return min(start, offset), max(end, offset + 1)

    def _is_later(self, note: Note) -> bool:
        return bool(self._now and note.date and note.date > self._now)

    def _go(self, index: int, focus: Span | None) -> None:
        self._note, self._focus = index, focus
        note = self.note
        if not note:
            self.heading.update("", layout=False)
            self.view.show("", (), None)
        elif self._in_summary:
            self._show_summary()
        else:
            self.heading.update(self._heading(note), layout=False)
            own = [
                each
                for each in self._highlights
                if self._places[each.evidence.note_id, each.evidence.revision] == index
            ]
            self.view.show(note.text, own, focus, [span for at, span in self._hits if at == index])

    def _show_summary(self) -> None:
        self._summary = self._summary or summary_page(
            dict(zip(self._places, self._notes, strict=True)), self._highlights
        )
        text, moved = self._summary
        count = counted(len({(each.evidence.start, each.evidence.end) for each in moved}), "sentence")
        self.heading.update(Text.assemble(("Summary", "heading"), (f"  {count}", "muted")), layout=False)
        here = moved[self.highlight_index % len(moved)].evidence if moved else None
        self.view.show(
            text or "Nothing is highlighted. Press v for the notes.", moved, (here.start, here.end) if here else None
        )

    def _heading(self, note: Note) -> Text:
        parts = [Text(str(note.date or "undated"), "heading")]
        if (note.note_id, note.revision) < max(key for key in self._places if key[0] == note.note_id):
            parts.append(Text("superseded text", "caution"))
        if self._is_later(note):
            parts.append(Text("after the as-of date", "caution"))
        if len(self._notes) > 1:
            is_row = note.revision == ROW
            alike = [place for place, each in enumerate(self._notes) if (each.revision == ROW) == is_row]
            kind = "structured row" if is_row else "note"
            parts.append(Text(f"{kind} {alike.index(self._note) + 1:,} of {len(alike):,}", "muted"))
        if self._hits:
            more = "+" if len(self._hits) == MOST_HITS else ""
            parts.append(Text(f"hit {self._hit + 1:,} of {len(self._hits):,}{more}", "accent"))
        return Text("  ").join([*parts, one_line(note.note_id, "muted")])
