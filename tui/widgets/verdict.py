"""The question, the prediction beside gold, the reason, and the list of evidence."""

from rich.text import Text
from textual import getters
from textual.app import ComposeResult
from textual.containers import Vertical
from textual.widgets import Static

from chartsift.store.answers import StoredAnswer
from chartsift.store.cases import Queue
from chartsift.store.workflows.review import OpenCase
from chartsift.tui.display import counted, one_line, plain, value_text
from chartsift.tui.widgets.case_list import side_names
from chartsift.tui.widgets.evidence_looks import look_of
from chartsift.tui.widgets.row_list import RowList

COLUMN = 14
WORDS_BEFORE_TERM = 2


class Verdict(Vertical):
    DEFAULT_CSS = """
    Verdict > Static { padding: 0 1; }
    Verdict > #question { text-style: bold; }
    """

    question = getters.query_one("#question", Static)
    values = getters.query_one("#values", Static)
    reason = getters.query_one("#reason", Static)
    rows = getters.query_one(RowList)

    def __init__(self) -> None:
        super().__init__()
        self._case: OpenCase | None = None

    def compose(self) -> ComposeResult:
        yield Static(id="question")
        yield Static(id="values")
        yield Static(id="reason")
        yield RowList(self._evidence_row, id="evidence")

    def show(self, queue: Queue, case: OpenCase | None) -> None:
        self._case = case
        self.rows.display = bool(case and case.evidence)
        self.question.update(plain(queue.question.wording))
        self.values.update(_values(queue, case) if case else "")
        self.reason.update(_reason(queue, case) if case else Text("No case passes this filter. Press f.", "muted"))

    def point_at(self, evidence_index: int) -> None:
        self.rows.show(len(self._case.evidence) if self._case else 0, evidence_index)

    def _evidence_row(self, index: int, width: int) -> Text:
        if not self._case or index >= len(self._case.evidence):
            return Text()
        evidence = self._case.evidence[index]
        look = look_of(evidence)
        tag = Text(f"{evidence.mark or evidence.date or 'undated'!s:<10} ", "muted")
        quote = self._case.quote(evidence)
        # A row is short, so it starts near the term when the term would not be in view.
        if evidence.term and evidence.term[1] - evidence.start > width - len(tag) - 4:
            lead = quote[: evidence.term[0] - evidence.start]
            kept = lead.rsplit(" ", WORDS_BEFORE_TERM + 1)
            quote = f"…{quote[len(kept[0]) + 1 :]}" if len(kept) > WORDS_BEFORE_TERM + 1 else quote
        return Text.assemble((f"{look.sign} ", "key"), tag, one_line(quote, "bold" if evidence.cited else ""))


def _values(queue: Queue, case: OpenCase) -> Text:
    left, right = side_names(queue)
    columns = [(left, case.answers.prediction)] if left else []
    columns.append((right, case.answers.gold))
    if right != "You":
        columns.append(("You", case.answers.mine))
    names, values = Text(), Text()
    for name, stored in columns:
        for line, cell in ((names, one_line(name, "heading")), (values, _value(stored))):
            cell.truncate(COLUMN, overflow="ellipsis", pad=name != "You")
            line.append(cell)
    return Text("\n").join([names, values])


def _value(stored: StoredAnswer | None) -> Text:
    if not stored:
        return Text("–", "faint")
    return Text.assemble(value_text(stored.answer.value), ("!" if stored.stale else "", "caution"))


def _reason(queue: Queue, case: OpenCase) -> Text:
    remarks = [f"As of {case.now}"] if case.now else []
    parts = []
    if prediction := case.answers.prediction:
        answer = prediction.answer
        parts.append(Text.assemble((f"{answer.basis.capitalize()}: ", "muted"), plain(answer.reason or answer.value)))
        if answer.trace.dropped_sentences:
            remarks.append(f"{counted(answer.trace.dropped_sentences, 'sentence')} dropped")
        if answer.trace.later_notes:
            remarks.append(f"{counted(answer.trace.later_notes, 'later note')} ignored")
        if answer.trace.cut_characters:
            remarks.append(f"{counted(answer.trace.cut_characters, 'character')} cut")
    elif queue.source:
        parts.append(plain(f"Not answered by {queue.source.name}", "muted"))
    if any(stored and stored.stale for stored in case.answers):
        parts.insert(0, Text("! The chart or question has changed since", "caution"))
    return Text("\n").join([*parts, Text(", ".join(remarks), "muted")] if remarks else parts)
