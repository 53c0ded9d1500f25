"""Home: the project at a glance, and the next step."""

from functools import partial

from rich.text import Text
from textual import getters
from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import Vertical
from textual.widgets import DataTable, Static

from chartsift.store.workflows.data.status import Status, status
from chartsift.store.workflows.review.request import ReviewRequest
from chartsift.tui.display import plain
from chartsift.tui.screens.common.choose import Choice, ChoiceList
from chartsift.tui.screens.common.page import Page
from chartsift.tui.screens.review.labelling import ReviewScreen
from chartsift.tui.views.status import NEXT_STEPS, corpus_line, question_table, wording_table
from chartsift.tui.widgets.grid_view import GridView


class HomeScreen(Page):
    HELP = "Press a letter to go somewhere. Tab moves to the questions: Enter reviews one, Delete removes it."
    DEFAULT_CSS = """
    HomeScreen {
        #body { layout: horizontal; }
        ChoiceList, ChoiceList:focus {
            width: 24; height: 100%; padding: 1 1 0 1; background: $surface; text-overflow: clip;
        }
        #project { padding: 1 1 0 2; }
        #project > Static { margin-bottom: 1; }
        #notice { color: $text-warning; }
        #next { padding-left: 1; border-left: outer $primary; }
        GridView { height: 1fr; }
        &.-wide ChoiceList { width: 58; }
    }
    """
    BINDINGS = [
        Binding("q", "app.quit", "quit", id="quit", tooltip="Leave chartsift"),
        Binding("delete", "remove_question", "remove", show=False, id="home.remove", tooltip="Remove a question"),
    ]

    menu = getters.query_one(ChoiceList)
    questions = getters.query_one(GridView)

    def __init__(self) -> None:
        super().__init__()
        self._status: Status | None = None

    def compose(self) -> ComposeResult:
        # Under a screen that opens over it at once, home waits until it is first shown.
        if self.is_active:
            yield from super().compose()

    async def on_screen_resume(self) -> None:  # type: ignore[override]
        if self.is_active and not self.query("#body"):
            await self.recompose()
            self.menu.focus()

    def compose_body(self) -> ComposeResult:
        choices = [Choice(to.id, to.title, to.purpose, to.key) for to in self.app.destinations]
        yield ChoiceList(choices, self.app.action_go)
        with Vertical(id="project"):
            yield Static(id="notice")
            yield Static(id="next")
            yield GridView(cursor_type="row")

    def reload(self) -> None:
        self.set_title("Home", reviewer=self.app.reviewer)
        self.load(partial(status, blind=self.app.blind), self._show)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return action != "back" and not (action == "remove_question" and self.app.blind)

    def action_remove_question(self) -> None:
        from chartsift.tui.screens.questions.remove_question import RemoveQuestion

        if self._status and self._status.questions:
            self.app.push_screen(RemoveQuestion(self._status.questions[self.questions.cursor_row].question.id))

    def on_data_table_row_selected(self, event: DataTable.RowSelected) -> None:
        if self._status:
            self.app.push_screen(ReviewScreen(ReviewRequest(self._status.questions[event.cursor_row].question.id)))

    def _show(self, now: Status) -> None:
        step = "review" if self.app.blind else now.next_step
        if not self._status or self._status.next_step != now.next_step:
            self.menu.point_at(step)
        self._status = now
        self.corner.update(Text(corpus_line(now), "muted"))
        notice = self.query_one("#notice", Static)
        notice.update(plain(now.notice))
        notice.display = bool(now.notice)
        key = next(place.key for place in self.app.destinations if place.id == step)
        self.query_one("#next", Static).update(
            Text.assemble(("Next: ", "bold"), NEXT_STEPS[step], " Press ", (key, "key"), ".")
        )
        self.questions.display = bool(now.questions)
        self.questions.show(wording_table(now) if self.app.blind else question_table(now, wide=self.has_class("-wide")))
