"""The queue, with each case's prediction beside its gold."""

from rich.cells import cell_len
from rich.text import Text
from textual import getters
from textual.app import ComposeResult
from textual.containers import Vertical
from textual.widgets import Static

from chartsift.engine.questions.question import Question, Unit
from chartsift.engine.records import Case
from chartsift.store.answers.sources import SourceKind
from chartsift.store.review.cases import Viewpoint
from chartsift.store.review.queue import CaseValues, Queue
from chartsift.tui.display import one_line, printable, value_text
from chartsift.tui.widgets.row_list import RowList

GOLD_WIDTH, DATE_WIDTH, MARK_WIDTH = 8, 10, 2
ROOM_FOR_DATES = 34


def side_names(view: Viewpoint) -> tuple[str, str]:
    """What to call the two values of a case."""
    if view.adjudicating:
        return "Labels", "Settled"
    left = "" if not view.source else "Predicted" if view.source.is_run else view.source.name
    if view.against == view.reviewer:
        return left, "You"
    return left, "Gold" if view.against.kind is SourceKind.GOLD else view.against.name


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
            name = "Note" if queue.view.question.unit is Unit.NOTE else "Patient"
            self.heading.update(heading_row(name, queue.view, self.size.width - 2), layout=False)

    def _row(self, index: int, width: int) -> Text:
        if not self._queue or not (case := self._queue.case(index)):
            return Text()
        if case not in self._values:
            self._values[case] = self._queue.values(case)
        values, view = self._values[case], self._queue.view
        widths = _widths(view, width)
        name = printable(" ".join((case.note_id or case.patient_id).split()))
        # Long ids tend to differ at their end.
        name = f"…{name[2 - widths[0] :]}" if cell_len(name) >= widths[0] else name
        return case_row(Text(name), values, view.question, view, width)


def heading_row(name: str, view: Viewpoint, width: int) -> Text:
    return _columns(_widths(view, width), *(one_line(each, "heading") for each in (name, *side_names(view))))


def case_row(name: Text, values: CaseValues, question: Question, view: Viewpoint, width: int) -> Text:
    left = Text.assemble((" / ", "muted")).join(
        value_text(value, short=True) for value in values.labels or [values.predicted]
    )
    left = Text("blind", "muted") if values.sealed else left
    label = value_text(values.gold or values.mine, short=True)
    return _columns(_widths(view, width), name, left, label) + _mark(values, question)


def _widths(view: Viewpoint, width: int) -> tuple[int, int, int]:
    gold = (
        DATE_WIDTH if view.question.type.is_open or (width >= ROOM_FOR_DATES and not view.adjudicating) else GOLD_WIDTH
    )
    left = 2 * gold + 2 if view.adjudicating else max(10, gold + 1) if view.source else 0
    return max(3, width - left - gold - MARK_WIDTH), left, gold


def _columns(widths: tuple[int, int, int], *cells: Text) -> Text:
    for cell, room in zip(cells[:2], widths, strict=False):
        cell.truncate(max(0, room - 1), overflow="ellipsis")
    for cell, room in zip(cells, widths, strict=True):
        cell.truncate(room, overflow="ellipsis", pad=True)
    return Text().join(cell for cell, room in zip(cells, widths, strict=True) if room)


def _mark(values: CaseValues, question: Question) -> Text:
    if values.stale:
        agreement = Text("!", "caution")
    elif values.mine and not (values.gold or values.sealed):
        agreement = Text("?", "caution")
    elif values.predicted and values.gold:
        agreement = Text("✓", "good") if question.type.agree(values.gold, values.predicted) else Text("✗", "bad")
    else:
        agreement = Text(" ")
    if values.flagged:
        return Text.assemble(agreement, ("⚑", "caution"))
    return Text.assemble(agreement, ("•" if values.mine else "»" if values.skipped else " ", "accent"))
