"""What a criterion's new version fixed, and what it broke."""

from rich.text import Text
from textual import getters, on
from textual.app import ComposeResult
from textual.widgets import Static

from chartsift.engine.records import Case
from chartsift.store.answers.questions import get_question
from chartsift.store.answers.sources import SourceKind, claim_source
from chartsift.store.review.blinding import Exposure
from chartsift.store.review.cases import CaseFilter
from chartsift.store.workflows.questions.edit_criterion import EditEffects
from chartsift.store.workflows.review.request import ReviewRequest
from chartsift.tui.display import plain
from chartsift.tui.keys import Key
from chartsift.tui.screens.common.page import Page
from chartsift.tui.shell import Shell
from chartsift.tui.views.criteria import MOVED_HEADINGS, moved_cells
from chartsift.tui.widgets.row_list import RowList

_WIDTHS = 13, 24, 10, 10, 10


def show_effects(app: Shell, revision: EditEffects) -> None:
    if app.blind:
        app.tell(f"Saved {revision.question}")
    elif revision.moved:
        app.push_screen(EditEffectsScreen(revision))
    else:
        app.tell(revision)


class EditEffectsScreen(Page):
    HELP = "Each case whose answer changed with the new version, against gold. Enter opens it."
    DEFAULT_CSS = """
    EditEffectsScreen {
        #account { padding: 1; }
        #headings { padding-left: 1; }
        RowList { height: 1fr; }
    }
    """
    BINDINGS = [
        Key.OPEN.to("open", "Open this case", "open"),
        Key.DOWN.to("move(1)", "Next case"),
        Key.UP.to("move(-1)", "Previous case"),
        Key.PAGE_DOWN.to("move(15)", "Scroll down"),
        Key.PAGE_UP.to("move(-15)", "Scroll up"),
    ]

    rows = getters.query_one(RowList)

    def __init__(self, revision: EditEffects) -> None:
        super().__init__()
        self._revision, self._cursor = revision, 0
        project = self.app.project
        reviewer = claim_source(project, self.app.reviewer, SourceKind.REVIEWER)
        self._seen = Exposure(project, reviewer, get_question(project, revision.question))

    def compose_body(self) -> ComposeResult:
        yield Static(plain(f"{self._revision}."), id="account")
        yield Static(_row([Text(heading, "heading") for heading in MOVED_HEADINGS]), id="headings")
        yield RowList(self._draw_row, id="moved")

    def reload(self) -> None:
        self.set_title(self._revision.question, version=self._revision.version)
        self.corner.update(f"{self._cursor + 1:,} of {len(self._revision.moved):,}")
        self.rows.show(len(self._revision.moved), self._cursor)

    def on_screen_suspend(self) -> None:
        self._seen.save()

    def action_move(self, by: int) -> None:
        self._cursor = max(0, min(self._cursor + by, len(self._revision.moved) - 1))
        self.reload()

    def action_open(self) -> None:
        cases = tuple(Case(case.patient_id, None) for case in self._revision.moved)
        changed = CaseFilter(only=cases, title="changed answers")
        request = ReviewRequest(self._revision.question, self._revision.run, case_filter=changed)
        self.app.open_review(request, cases[self._cursor])

    @on(RowList.Clicked)
    def _clicked(self, event: RowList.Clicked) -> None:
        self.action_move(event.index - self._cursor)

    def _draw_row(self, index: int, _: int) -> Text:
        case = self._revision.moved[index]
        self._seen.add((case.patient_id, None), prediction=True, label=bool(case.gold))
        return _row(moved_cells(case))


def _row(cells: list[Text]) -> Text:
    for cell, width in zip(cells, _WIDTHS, strict=True):
        cell.truncate(width - 1, overflow="ellipsis", pad=True)
    return Text(" ").join(cells)
