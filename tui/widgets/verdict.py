"""The question, the prediction beside gold, the reason, and the list of evidence."""

from collections.abc import Sequence

from rich.console import RenderableType
from rich.padding import Padding
from rich.table import Table
from rich.text import Text
from textual import getters
from textual.app import ComposeResult
from textual.containers import Vertical
from textual.widgets import Static

from chartsift.engine.counting import counted
from chartsift.engine.records import Assertion
from chartsift.store.answers import StoredAnswer
from chartsift.store.cases import Viewpoint
from chartsift.store.remarks import Remarks
from chartsift.store.workflows.open_case import OpenCase
from chartsift.tui.display import one_line, plain, value_text
from chartsift.tui.widgets.case_list import side_names
from chartsift.tui.widgets.evidence_looks import MARKED, Highlight
from chartsift.tui.widgets.row_list import RowList

COLUMN = 14
WORDS_BEFORE_TERM = 2


class Verdict(Vertical):
    DEFAULT_CSS = """
    Verdict > Static { padding: 0 1; }
    Verdict > #question { text-style: bold; }
    Verdict > RowList.-empty { display: none; }
    """

    rows = getters.query_one(RowList)

    def __init__(self) -> None:
        super().__init__()
        self._case: OpenCase | None = None
        self._highlights: Sequence[Highlight] = ()
        self._parts: dict[str, RenderableType | None] = {}

    def compose(self) -> ComposeResult:
        for part in ("question", "values", "reason", "remarks"):
            yield Static(id=part)
        yield RowList(self._evidence_row, id="evidence")

    def on_mount(self) -> None:
        self.app.theme_changed_signal.subscribe(self, self._recolour)

    def show(self, view: Viewpoint, case: OpenCase | None, highlights: Sequence[Highlight], if_empty: str) -> None:
        self._case, self._highlights = case, highlights
        self.rows.set_class(not highlights, "-empty")
        self._fill("question", plain(view.question.wording))
        self._fill("values", case and (_side_by_side(case) if case.labels else _values(view, case)))
        self._fill("reason", _reason(view, case) if case else Text(if_empty, "muted"))
        self._fill("remarks", case and _remarks(case))

    def point_at(self, index: int) -> None:
        self.rows.show(len(self._highlights), index)

    def in_full(self) -> list[RenderableType]:
        """A small terminal cuts each part to a few rows."""
        aside = (each for each, _ in self._highlights if each.assertion is Assertion.SET_ASIDE and each.cue)
        reasons = Text("\n").join(plain(f"Set aside: {cue}") for cue in dict.fromkeys(each.cue for each in aside))
        return [Padding(part, (0, 0, 1, 0)) for part in (*self._parts.values(), reasons) if part]

    def _fill(self, id_: str, content: RenderableType | None) -> None:
        part = self.query_one(f"#{id_}", Static)
        part.display = bool(content)
        before, self._parts[id_] = self._parts.get(id_), content
        if content and content != before:
            part.update(content)

    def _recolour(self, _: object) -> None:
        """A part takes its colours from the theme when it is filled."""
        for id_ in list(self._parts):
            self._fill(id_, self._parts.pop(id_))

    def _evidence_row(self, index: int, width: int) -> Text:
        if not self._case or index >= len(self._highlights):
            return Text()
        evidence, look = highlight = self._highlights[index]
        tag = Text(f"{highlight.tag:<10} ", "muted")
        if evidence.assertion is Assertion.SET_ASIDE and evidence.cue:
            tag = one_line(evidence.cue.partition(":")[0], "muted").append(" ")
        quote = self._case.quote(evidence)
        # A row is short, so it starts near the term when the term would not be in view.
        if evidence.term and evidence.term[1] - evidence.start > width - len(tag) - 4:
            lead = quote[: evidence.term[0] - evidence.start]
            kept = lead.rsplit(" ", WORDS_BEFORE_TERM + 1)
            quote = f"…{quote[len(kept[0]) + 1 :]}" if len(kept) > WORDS_BEFORE_TERM + 1 else quote
        return Text.assemble((f"{look.sign} ", "key"), tag, one_line(quote, "bold" if evidence.cited else ""))


def _values(view: Viewpoint, case: OpenCase) -> Text:
    answers = case.answers
    if case.sealed:
        return Text.assemble(("Your label  ", "heading"), _value(answers.mine))
    left, right = side_names(view)
    columns = [(left, answers.prediction)] if view.source else []
    columns += [(view.rival.name, answers.rival)] if view.rival else []
    columns += [(right, answers.gold)] if right != "You" else []
    columns += [] if view.adjudicating else [("You", answers.mine)]
    names, values = Text(no_wrap=True), Text(no_wrap=True)
    for name, stored in columns:
        for line, cell in ((names, one_line(name, "heading")), (values, _value(stored, short=len(columns) > 3))):
            cell.truncate(COLUMN * 3 // max(3, len(columns)), overflow="ellipsis", pad=name != "You")
            line.append(cell)
    return Text("\n").join([names, values])


def _side_by_side(case: OpenCase) -> Table:
    """Each reviewer's label, comment and marked sentences, for the adjudicator."""
    table = Table.grid(padding=(0, 2), expand=True)
    columns = []
    for label in case.labels:
        table.add_column(ratio=1)
        stale = Text(" ! stale" if label.stale else "", "caution")
        lines = [Text.assemble(one_line(label.source, "heading"), "  ", value_text(label.value), stale)]
        lines += [plain(f"“{label.comment}”", "italic")] if label.comment else []
        lines += [Text.assemble((f"{MARKED.sign} ", "key"), one_line(case.quote(mark))) for mark in label.marks]
        columns.append(Text("\n").join(lines))
    table.add_row(*columns)
    return table


def _value(stored: StoredAnswer | None, *, short: bool = False) -> Text:
    if not stored:
        return Text("–", "faint")
    return Text.assemble(value_text(stored.answer.value, short=short), ("!" if stored.stale else "", "caution"))


def _reason(view: Viewpoint, case: OpenCase) -> Text:
    answers, facts = case.answers, [f"As of {case.now}"] if case.now else []
    facts += [case.chart.sex] if case.chart.sex else []
    facts += [f"born {case.chart.birth_date}"] if case.chart.birth_date else []
    parts = [
        Text.assemble(
            (f"{stored.answer.basis.capitalize()}: ", "muted"), plain(stored.answer.reason or stored.answer.value)
        )
        for stored in (answers.prediction, answers.rival)
        if stored
    ]
    if answers.prediction:
        trace = answers.prediction.answer.trace
        left_out = (
            (trace.dropped_sentences, "sentence", "dropped"),
            (trace.later_notes, "later note", "ignored"),
            (trace.cut_characters, "character", "cut"),
        )
        facts += [f"{counted(count, noun)} {fate}" for count, noun, fate in left_out if count]
    elif case.sealed and not view.blind:
        parts.append(Text("In a double review, so it is read blind", "caution"))
    elif view.source:
        parts.append(plain(f"Not answered by {view.source.name}", "muted"))
    if view.adjudicating and answers.mine:
        parts.append(Text.assemble((f"Settled by {one_line(answers.mine.reviewer)}: ", "muted"), _value(answers.mine)))
    if any(stored and stored.stale for stored in answers):
        parts.insert(0, Text("! The chart or question has changed since", "caution"))
    return Text("\n").join([*parts, Text(", ".join(facts), "muted")] if facts else parts)


def _remarks(case: OpenCase) -> Text:
    beside = {label.source for label in case.labels if label.comment}
    everyone = [
        ("You", case.remarks),
        *((name, each) for name, each in case.others_remarks.items() if name not in beside),
    ]
    return Text("\n").join(_remark(name, each) for name, each in everyone if each.comment or each.flagged)


def _remark(name: str, remarks: Remarks) -> Text:
    said = plain(remarks.comment, "italic") if remarks.comment else "flagged"
    return Text.assemble(("⚑ " if remarks.flagged else "", "caution"), one_line(f"{name}:", "muted"), " ", said)
