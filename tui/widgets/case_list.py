"""The queue, with each case's prediction beside its gold."""

from rich.cells import cell_len
from rich.text import Text
from textual import getters
from textual.app import ComposeResult
from textual.containers import Vertical
from textual.widgets import Static

from chartsift.store.cases import Case, CaseValues, Queue
from chartsift.store.sources import SourceKind
from chartsift.tui.display import one_line, printable, value_text
from chartsift.tui.widgets.row_list import RowList

PREDICTED_WIDTH, GOLD_WIDTH, MARK_WIDTH = 10, 8, 2


def side_names(queue: Queue) -> tuple[str, str]:
    """What to call the two values of a case."""
    left = "" if not queue.source else "Predicted" if queue.source.is_run else queue.source.name
    if queue.against == queue.reviewer:
        return left, "You"
    return left, "Gold" if queue.against.kind is SourceKind.GOLD else queue.against.name


class CaseList(Vertical):
    DEFAULT_CSS = """
    CaseList > Static { height: 1; padding-left: 1; text-wrap: nowrap; }
    CaseList > RowList { scrollbar-gutter: stable; }
    """

    heading = getters.query_one(Static)
    rows = getters.query_one(RowList)

    def __init__(self) -> None:
        super().__init__()
        self._queue: Queue | None = None
        self._values: dict[Case, CaseValues] = {}

    def compose(self) -> ComposeResult:
        yield Static()
        yield RowList(self._row, id="cases")

    def show(self, queue: Queue, cursor: int) -> None:
        self._queue = queue
        self._values.clear()
        self.rows.show(len(queue), cursor)
        self.on_resize()

    def on_resize(self) -> None:
        if queue := self._queue:
            names = "Note" if queue.question.per_note else "Patient", *side_names(queue)
            self.heading.update(_columns(self.size.width - 2, *(one_line(n, "heading") for n in names)), layout=False)

    def _row(self, index: int, width: int) -> Text:
        if not self._queue or not (case := self._queue.case(index)):
            return Text()
        if case not in self._values:
            self._values[case] = self._queue.values(case)
        values = self._values[case]
        name = printable(" ".join((case.note_id or case.patient_id).split()))
        room = _name_width(width) - 1
        # Long ids tend to differ at their end.
        name = f"…{name[1 - room :]}" if cell_len(name) > room else name
        gold = value_text(values.gold or values.mine, short=True)
        return _columns(width, Text(name), value_text(values.predicted, short=True), gold) + _mark(values)


def _name_width(width: int) -> int:
    return max(3, width - PREDICTED_WIDTH - GOLD_WIDTH - MARK_WIDTH)


def _columns(width: int, *cells: Text) -> Text:
    for cell, room in zip(cells, (_name_width(width), PREDICTED_WIDTH, GOLD_WIDTH), strict=True):
        cell.truncate(room, overflow="ellipsis", pad=True)
    return Text().join(cells)


def _mark(values: CaseValues) -> Text:
    if values.stale:
        agreement = Text("!", "caution")
    elif values.mine and not values.gold:
        agreement = Text("?", "caution")
    elif values.predicted and values.gold:
        agreement = Text("✓", "good") if values.predicted == values.gold else Text("✗", "bad")
    else:
        agreement = Text(" ")
    return Text.assemble(agreement, ("•" if values.mine else " ", "accent"))
