"""The question, the prediction beside gold, the reason, and the list of evidence."""

from collections.abc import Sequence

from rich.console import RenderableType
from rich.padding import Padding
from rich.table import Table
from rich.text import Text
from textual import getters, on
from textual.app import ComposeResult
from textual.containers import Vertical
from textual.message import Message
from textual.widgets import Static

from chartsift.engine.plurals import counted
from chartsift.engine.questions.question import Question
from chartsift.engine.records import MET, NOT_MET, PART_MARKS, UNKNOWN, Assertion, Evidence
from chartsift.store.answers.log import StoredAnswer
from chartsift.store.review.cases import Viewpoint
from chartsift.store.review.remarks import Remarks
from chartsift.store.workflows.review.open_case import OpenCase
from chartsift.tui.display import one_line, plain, value_text
from chartsift.tui.widgets.case_list import side_names
from chartsift.tui.widgets.evidence_looks import MARKED, Highlight
from chartsift.tui.widgets.row_list import RowList

COLUMN = 14
WORDS_BEFORE_TERM = 2
MOST_QUOTE_ROWS = 4

_PART_SIGNS = {
    PART_MARKS[MET]: ("✓", "good"),
    PART_MARKS[NOT_MET]: ("✗", "muted"),
    PART_MARKS[UNKNOWN]: ("?", "caution"),
}


class _EvidenceRows(RowList):
    class Resized(Message):
        pass

    def on_resize(self) -> None:
        self.post_message(self.Resized())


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
        self._pointed = 0
        self._spread: list[tuple[int | None, Text]] = []
        """Where there is room for whole sentences: each row, and the highlight that it belongs to."""
        self._parts: dict[str, RenderableType | None] = {}

    def compose(self) -> ComposeResult:
        for part in ("question", "guide", "values", "reason", "parts", "remarks"):
            yield Static(id=part)
        yield _EvidenceRows(self._row, id="evidence")

    def on_mount(self) -> None:
        self.app.theme_changed_signal.subscribe(self, self._recolour)

    def show(self, view: Viewpoint, case: OpenCase | None, highlights: Sequence[Highlight], if_empty: str) -> None:
        self._case, self._highlights = case, highlights
        self.rows.set_class(not highlights, "-empty")
        self._fill("question", plain(view.question.wording))
        self._fill("guide", _guide(view.question))
        self._fill("values", case and (_side_by_side(case) if case.labels else _values(view, case)))
        self._fill("reason", _reason(view, case) if case else Text(if_empty, "muted"))
        self._fill("parts", case and _marked_parts(case.parts))
        self._fill("remarks", case and _remarks(case))

    def point_at(self, index: int) -> None:
        self._pointed, self._spread = index, self._spread_out()
        own = [row for row, (owner, _) in enumerate(self._spread) if owner == index] or [index]
        self.rows.show(len(self._spread or self._highlights), own[0], len(own))

    def highlight_at(self, row: int) -> int | None:
        return self._spread[row][0] if self._spread else row

    @on(_EvidenceRows.Resized)
    def _resized(self) -> None:
        self.point_at(self._pointed)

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

    def _row(self, index: int, width: int) -> Text:
        if self._spread:
            return self._spread[index][1].copy() if index < len(self._spread) else Text()
        if not self._case or index >= len(self._highlights):
            return Text()
        tag = _tag(self._highlights[index])
        return tag + _quote(self._case, self._highlights[index].evidence, width - len(tag) - 2)

    def _spread_out(self) -> list[tuple[int | None, Text]]:
        """Each tag with its sentence on the rows below, as fully as they all fit. Nothing, if they do not."""
        width, height = self.rows.size.width - 4, self.rows.size.height
        if not self._case or width < 1 or 2 * len(self._highlights) > height:
            return []
        for most in range(MOST_QUOTE_ROWS, 0, -1):
            blocks = [self._block(self._case, highlight, width, most) for highlight in self._highlights]
            if (spare := height - sum(map(len, blocks))) >= 0:
                break
        rows: list[tuple[int | None, Text]] = []
        for index, block in enumerate(blocks):
            rows += [(None, Text())] if index and spare >= len(blocks) - 1 else []
            rows += [(index, line) for line in block]
        return rows

    def _block(self, case: OpenCase, highlight: Highlight, width: int, most: int) -> list[Text]:
        quote = _quote(case, highlight.evidence, int((most - 0.5) * width))[: (most + 1) * width]
        lines = list(quote.wrap(self.app.console, width, no_wrap=False, overflow="fold"))
        if lines[most:]:
            lines[most - 1].rstrip()
            lines[most - 1].append("…")
        return [_tag(highlight), *(Text("  ") + line for line in lines[:most])]


def _guide(question: Question) -> Text:
    """The key of each choice that is not its own key, then the instructions."""
    keys = question.type.keys.items()
    choices = [
        Text.assemble((f"{key}\xa0", "key"), one_line(value)) for key, value in keys if key.isdigit() and key != value
    ]
    return Text("\n").join(filter(None, [Text("  ").join(choices), plain(question.instructions, "italic")]))


def _tag(highlight: Highlight) -> Text:
    evidence, look = highlight
    is_explained = evidence.assertion is Assertion.SET_ASIDE and evidence.cue
    tag = one_line(evidence.cue.partition(":")[0]).plain if is_explained else highlight.tag.ljust(10)
    return Text.assemble((f"{look.sign} ", "key"), (f"{tag} ", "muted"))


def _quote(case: OpenCase, evidence: Evidence, room: int) -> Text:
    """It starts near the term when the term would not be in view."""
    quote = case.quote(evidence)
    if evidence.term and evidence.term[1] - evidence.start > room:
        kept = quote[: evidence.term[0] - evidence.start].rsplit(" ", WORDS_BEFORE_TERM + 1)
        quote = f"…{quote[len(kept[0]) + 1 :]}" if len(kept) > WORDS_BEFORE_TERM + 1 else quote
    return one_line(quote, "bold" if evidence.cited else "")


def _values(view: Viewpoint, case: OpenCase) -> Text:
    answers = case.answers
    if case.sealed:
        return Text.assemble(("Your label  ", "heading"), _value(answers.mine))
    left, right = side_names(view)
    columns = [(left, answers.prediction)] if view.source else []
    columns += [(view.rival.name, answers.rival)] if view.rival else []
    columns += [(right, answers.gold)] if right != "You" else []
    columns += [] if view.adjudicating else [("You", answers.mine)]
    if any(stored and len(stored.answer.value) >= COLUMN for _, stored in columns):
        return Text("\n").join(
            Text.assemble(one_line(name, "heading"), "  ", _value(stored)) for name, stored in columns
        )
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


def _marked_parts(parts: Sequence[tuple[str, str]]) -> Text:
    """Each line of a reading, with what the rules made of it for one patient."""
    return Text("\n").join(Text.assemble(_PART_SIGNS[mark], " ", plain(line)) for mark, line in parts)
