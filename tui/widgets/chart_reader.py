"""A case's notes, one at a time, and the reader's place in them: a note, a piece of evidence, a search hit."""

import re
from collections.abc import Sequence

from rich.text import Text
from textual import getters
from textual.app import ComposeResult
from textual.containers import Vertical
from textual.widgets import Static

from chartsift.engine.records import Evidence, Note
from chartsift.tui.display import one_line
from chartsift.tui.widgets.note_view import NoteView, Span


class ChartReader(Vertical):
    DEFAULT_CSS = """
    ChartReader > Static { height: 1; padding: 0 1 0 3; text-wrap: nowrap; text-overflow: ellipsis; }
    """

    heading = getters.query_one(Static)
    view = getters.query_one(NoteView)

    def __init__(self) -> None:
        super().__init__()
        self._notes: Sequence[Note] = ()
        self._evidence: Sequence[Evidence] = ()
        self._hits: list[tuple[int, Span]] = []
        self._note = self._hit = self.evidence_index = 0
        self._focus: Span | None = None

    def compose(self) -> ComposeResult:
        yield Static()
        yield NoteView()

    @property
    def note(self) -> Note | None:
        return self._notes[self._note] if self._notes else None

    @property
    def is_searching(self) -> bool:
        return bool(self._hits)

    def open(self, notes: Sequence[Note], evidence: Sequence[Evidence]) -> None:
        """Start at the evidence that decided, else the first, else the latest note. The same case keeps its place."""
        if (notes, evidence) == (self._notes, self._evidence):
            self._go(self._note, self._focus)
            return
        self._notes, self._evidence, self._hits = notes, evidence, []
        if evidence:
            self.show_evidence(next((index for index, span in enumerate(evidence) if span.cited), 0))
        else:
            self._go(len(notes) - 1, None)

    def show_evidence(self, index: int) -> None:
        self.evidence_index = index % len(self._evidence)
        span = self._evidence[self.evidence_index]
        self._go([note.note_id for note in self._notes].index(span.note_id), (span.start, span.end))

    def step(self, by: int) -> None:
        """To the next search hit while there is a search, else to the next evidence."""
        if self._hits:
            self._hit = (self._hit + by) % len(self._hits)
            self._go(*self._hits[self._hit])
        elif self._evidence:
            self.show_evidence(self.evidence_index + by)

    def turn(self, by: int) -> None:
        if 0 <= self._note + by < len(self._notes):
            self._go(self._note + by, None)

    def search(self, words: str) -> int:
        """Go to the first hit, and return how many there are. No words end the search."""
        pattern = re.compile(r"\s+".join(map(re.escape, words.split())), re.IGNORECASE)
        notes = enumerate(self._notes) if words.strip() else ()
        self._hits, self._hit = [(index, hit.span()) for index, note in notes for hit in pattern.finditer(note.text)], 0
        self._go(*(self._hits[0] if self._hits else (self._note, self._focus)))
        return len(self._hits)

    def _go(self, index: int, focus: Span | None) -> None:
        self._note, self._focus = index, focus
        note = self.note
        if not note:
            self.heading.update("")
            self.view.show("", (), None)
            return
        parts = [Text(str(note.date or "undated"), "heading"), one_line(note.note_id, "muted")]
        if len(self._notes) > 1:
            parts.append(Text(f"note {index + 1:,} of {len(self._notes):,}", "muted"))
        if self._hits:
            parts.append(Text(f"hit {self._hit + 1:,} of {len(self._hits):,}", "accent"))
        self.heading.update(Text("  ").join(parts), layout=False)
        evidence = [span for span in self._evidence if (span.note_id, span.revision) == (note.note_id, note.revision)]
        self.view.show(note.text, evidence, focus, [span for at, span in self._hits if at == index])
