"""Search across the corpus: the notes that hold some words, and the one at hand."""

from functools import partial

from rich.text import Text
from textual import getters, on
from textual.app import ComposeResult
from textual.containers import Container
from textual.widgets import Input

from chartsift.engine.errors import ChartsiftError
from chartsift.engine.plurals import counted
from chartsift.engine.questions.question import Question, Unit
from chartsift.engine.records import Case
from chartsift.store.answers.questions import current_questions
from chartsift.store.corpus.notes import get_note
from chartsift.store.corpus.search import count_matches, count_unindexed, matching_cases
from chartsift.store.corpus.search_words import SearchWords
from chartsift.store.review.cases import CaseFilter
from chartsift.store.workflows.data.search import PAGE, Hit, search
from chartsift.store.workflows.review.request import ReviewRequest
from chartsift.tui.display import one_line
from chartsift.tui.keys import Key
from chartsift.tui.screens.common.choose import Choice, Choose
from chartsift.tui.screens.common.page import Page
from chartsift.tui.screens.data.indexing import start_indexing
from chartsift.tui.screens.review.labelling import ReviewScreen
from chartsift.tui.views.search import snippet
from chartsift.tui.widgets.chart_reader import ChartReader
from chartsift.tui.widgets.row_list import RowList

MOST_CASES_TO_REVIEW = 10_000
PATIENT_WIDTH = 12


class SearchScreen(Page):
    HELP = (
        "A note must hold every word. Type s/p and covid-19 as they are written, a phrase in double quotes,"
        " and metasta* for any ending. Case and accents do not matter."
    )
    AUTO_FOCUS = "Input"
    DEFAULT_CSS = """
    SearchScreen {
        Input { margin-top: 1; padding: 0 1; background: $panel; }
        Input:focus { background: $primary 25%; }
        #results { height: 1fr; margin-top: 1; }
        RowList { height: 2fr; background: $surface; }
        ChartReader { height: 3fr; border-top: hkey $panel; }
        &.-wide #results { layout: horizontal; }
        &.-wide RowList, &.-wide ChartReader { width: 1fr; height: 100%; border: none; }
    }
    """
    BINDINGS = [
        Key.OPEN.to("review", "Open the cases that were found in review, from this one", "review"),
        Key.DOWN.to("move(1)", "Next note"),
        Key.UP.to("move(-1)", "Previous note"),
        Key.PAGE_DOWN.to("page(1)", "Scroll down"),
        Key.PAGE_UP.to("page(-1)", "Scroll up"),
        Key.FORWARD.to("step(1)", "Forward to the next hit in this note", "next hit"),
        Key.BACKWARD.to("step(-1)", "Backward to the previous hit"),
        Key.VIEW.to("rank", "View the best first, or in the order of import", "order"),
        Key.SEARCH.to("edit", "Search again", "search"),
    ]

    box = getters.query_one(Input)
    rows = getters.query_one(RowList)
    reader = getters.query_one(ChartReader)

    def __init__(self) -> None:
        super().__init__()
        self._typed, self._ranked = "", False
        self._hits: list[Hit] = []
        self._has_more = self._counted = False
        self._index = 0

    def compose_body(self) -> ComposeResult:
        yield Input(placeholder="Words to find in all notes", compact=True)
        yield Container(RowList(self._row, id="hits"), ChartReader(), id="results")

    def on_mount(self) -> None:
        start_indexing(self.app)

    def reload(self) -> None:
        self.set_title("Search", order="best first" if self._ranked else "")
        if self._typed:
            self._counted = False
            self._fetch(0, max(PAGE, len(self._hits)))

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return bool(self._hits) or action not in ("review", "move", "step", "page", "rank")

    @on(Input.Submitted)
    def _submitted(self) -> None:
        try:
            SearchWords(self.box.value)
        except ChartsiftError as error:
            self.app.tell(error, "warning")
            return
        self._typed, self._hits, self._index = self.box.value.strip(), [], 0
        self.set_focus(None)
        self.reload()

    @on(RowList.Clicked)
    def _clicked(self, event: RowList.Clicked) -> None:
        self.action_move(event.index - self._index)

    def action_edit(self) -> None:
        self.box.focus()

    def action_rank(self) -> None:
        self._ranked, self._index = not self._ranked, 0
        self.reload()

    def action_move(self, by: int) -> None:
        self._index = max(0, min(self._index + by, len(self._hits) - 1))
        self._show_hit()
        if self._has_more and self._index + PAGE // 2 > len(self._hits):
            self._fetch(len(self._hits), PAGE)

    def action_step(self, by: int) -> None:
        self.reader.step(by)

    def action_page(self, by: int) -> None:
        self.reader.page(by)

    def action_review(self) -> None:
        choices = [Choice(question, question.id, question.wording) for question in current_questions(self.app.project)]
        if choices:
            self.app.push_screen(Choose("Review these for", choices, self._review))
        else:
            self.app.tell("The project has no questions to review. Add some first", "warning")

    def _review(self, question: Question) -> None:
        hit = self._hits[self._index]
        here = Case(hit.patient_id, hit.note_id if question.unit is Unit.NOTE else None)
        cases = matching_cases(self.app.project, SearchWords(self._typed), MOST_CASES_TO_REVIEW, unit=question.unit)
        title = f"first {len(cases):,} with" if len(cases) == MOST_CASES_TO_REVIEW else "search for"
        found = CaseFilter(only=(*cases, here), title=f"{title} {self._typed}", found_by=self._typed)
        self.app.push_screen(ReviewScreen(ReviewRequest(question.id, case_filter=found), here))

    def _fetch(self, offset: int, limit: int) -> None:
        words = SearchWords(self._typed)

        def show(hits: list[Hit]) -> None:
            self._hits[offset:], self._has_more = hits, len(hits) == limit
            self._index = max(0, min(self._index, len(self._hits) - 1))
            self._show_hit()
            self.refresh_bindings()
            if not self._counted:
                # A count reads every match, so the first page does not wait for it.
                self.corner.update(Text("counting…", "muted"))
                self.load(partial(count_matches, words=words), self._show_count)

        self.load(partial(search, words=words, offset=offset, limit=limit, ranked=self._ranked), show)

    def _show_count(self, total: int) -> None:
        self._counted = True
        so_far = (" so far: still indexing", "caution") if count_unindexed(self.app.project) else ""
        self.corner.update(Text.assemble(counted(total, "note"), so_far))
        if not total and self.is_active:
            self.box.focus()

    def _show_hit(self) -> None:
        self.rows.show(len(self._hits), self._index)
        hit = self._hits[self._index] if self._hits else None
        self.reader.open((get_note(self.app.project, hit.patient_id, hit.note_id),) if hit else ())
        self.reader.search(SearchWords(self._typed).find)

    def _row(self, index: int, width: int) -> Text:
        if index >= len(self._hits):
            return Text()
        hit = self._hits[index]
        patient = one_line(hit.patient_id, "bold")
        patient.truncate(
            min(PATIENT_WIDTH, max(len(each.patient_id) for each in self._hits)), overflow="ellipsis", pad=True
        )
        return Text.assemble(patient, (f"  {hit.date or 'undated'!s:<10}  ", "muted"), snippet(hit, width // 5))
