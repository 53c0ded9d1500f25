"""Home: the next step, and where each group's work stands."""

from functools import partial

from textual import getters
from textual.app import ComposeResult
from textual.containers import Vertical
from textual.widgets import DataTable, Static

from chartsift.store.workflows.data.status import NextStep, Status, status
from chartsift.store.workflows.review.request import ReviewRequest
from chartsift.tui.display import plain
from chartsift.tui.groups import GROUPS
from chartsift.tui.keys import Key, numbered
from chartsift.tui.screens.common.choose import Choice, ChoiceList, Choose
from chartsift.tui.screens.common.page import Page
from chartsift.tui.screens.review.labelling import ReviewScreen
from chartsift.tui.views.status import NEXT_STEPS, question_table, state_of_groups, wording_table
from chartsift.tui.widgets.grid_view import GridView


class HomeScreen(Page):
    HELP = "Enter takes the next step, and a number opens its group. Tab moves to the questions: Enter reviews one."
    DEFAULT_CSS = """
    HomeScreen {
        ChoiceList, ChoiceList:focus { height: auto; margin: 1 1 0 1; }
        #project { padding: 1 1 0 1; }
        #notice { margin: 0 1 1 1; color: $text-warning; }
        GridView { height: 1fr; overflow-x: hidden; }
        &.-wide #body { layout: horizontal; }
        &.-wide ChoiceList { width: 64; height: 100%; margin: 0; padding: 1; background: $surface; }
    }
    """
    BINDINGS = [
        Key.REVIEW.to("app.go('review')", "Review the cases", "review"),
        Key.TRIAL.to("go('trials')", "Choose a trial, and see its candidates", "trials"),
        Key.RUN.to("go('run')", "Run, to answer the questions", "run"),
        Key.SEARCH.to("app.go('search')", "Search all notes", "search"),
        Key.EXPORT.to("go('export')", "Export answers or labels", "export"),
        Key.IMPORT.to("go('import')", "Import notes"),
        Key.ADD.to("go('ask')", "Add questions"),
        Key.QUESTION.to("question", "Choose a question to review"),
        Key.REMOVE.to("remove_question", "Remove a question"),
        *(numbered(number, f"app.group({number})") for number in range(1, len(GROUPS) + 1)),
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
        yield ChoiceList([], lambda go: go())
        with Vertical(id="project"):
            yield Static(id="notice")
            yield GridView(cursor_type="row")

    def reload(self) -> None:
        self.set_title("Home", reviewer=self.app.reviewer)
        self.load(partial(status, blind=self.app.blind), self._show)

    def on_resize(self) -> None:
        if self._status:
            self.call_after_refresh(self._show, self._status)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return action != "back" and not (self.app.blind and action in ("go", "remove_question"))

    def action_go(self, id_: str) -> None:
        """To a screen that blind review withholds."""
        self.app.action_go(id_)

    def action_question(self) -> None:
        if self._status and (questions := [row.question for row in self._status.questions]):
            self.app.push_screen(Choose("Review", [Choice(q.id, q.id, q.wording) for q in questions], self._review))

    def action_remove_question(self) -> None:
        from chartsift.tui.screens.questions.remove_question import RemoveQuestion

        if self._status and self._status.questions:
            self.app.push_screen(RemoveQuestion(self._status.questions[self.questions.cursor_row].question.id))

    def on_data_table_row_selected(self, event: DataTable.RowSelected) -> None:
        if self._status:
            self._review(self._status.questions[event.cursor_row].question.id)

    def _review(self, question_id: str) -> None:
        self.app.push_screen(ReviewScreen(ReviewRequest(question_id)))

    def _show(self, now: Status) -> None:
        self._status, wide = now, self.has_class("-wide")
        step, states = NextStep.REVIEW if self.app.blind else now.next_step, state_of_groups(now, blind=self.app.blind)
        choices = [Choice(partial(self.app.action_go, step), f"Next: {NEXT_STEPS[step]}", key="↵", is_heading=True)]
        for number, group in self.app.groups.items():
            if group.title in states:
                choices.append(
                    Choice(
                        partial(self.run_action, f"app.group({number})"),
                        group.title,
                        states[group.title],
                        str(number),
                        True,
                    )
                )
                for to in group.destinations if wide else ():
                    choices.append(Choice(partial(self.app.action_go, to.id), to.title, to.purpose, is_nested=True))
        self.menu.offer(choices)
        notice = self.query_one("#notice", Static)
        notice.update(plain(now.notice))
        notice.display = bool(now.notice)
        self.questions.display = bool(now.questions)
        self.questions.show(wording_table(now) if self.app.blind else question_table(now, with_wording=True))
