"""Asking a model: set up an endpoint, test it, try a question on ten patients, then ask it of all."""

from functools import partial

from msgspec.structs import replace
from textual import getters
from textual.app import ComposeResult
from textual.widgets import Static

from chartsift.engine.errors import ChartsiftError
from chartsift.engine.llm.endpoint import Endpoint
from chartsift.engine.questions.question import Question
from chartsift.engine.records import Case
from chartsift.store.answers.questions import current_questions
from chartsift.store.answers.sources import RunSettings, Source
from chartsift.store.models.setup import ModelSetup, get_setup
from chartsift.store.project import Project
from chartsift.store.review.cases import CaseFilter
from chartsift.store.workflows.progress import Listener
from chartsift.store.workflows.review.request import ReviewRequest
from chartsift.store.workflows.runs.account import RunReport
from chartsift.store.workflows.runs.beside_rules import SideBySide, latest_answers
from chartsift.store.workflows.runs.request import RunRequest, plan_run
from chartsift.tui.display import plain
from chartsift.tui.keys import Key, in_palette, numbered
from chartsift.tui.screens.common.choose import Choice, Choose
from chartsift.tui.screens.common.consent import with_consent
from chartsift.tui.screens.common.page import Page
from chartsift.tui.screens.review.exchange import ExchangeScreen
from chartsift.tui.screens.review.labelling import ReviewScreen
from chartsift.tui.screens.runs.confirm_run import ConfirmRun
from chartsift.tui.screens.runs.disagreements import review_disagreements
from chartsift.tui.screens.runs.model_form import ModelForm
from chartsift.tui.screens.runs.sent import SentScreen
from chartsift.tui.views.model import NOT_SET_UP, setup_text, side_by_side_grid
from chartsift.tui.widgets.grid_view import GridView

PATIENTS_IN_TRIAL = 10


class ModelScreen(Page):
    HELP = (
        "Set up an endpoint, test it, try a question on ten patients, then ask it of all; those ten are not paid for"
        " twice. The table has the model's latest answers, and Enter opens one in review. New run asks every question."
    )
    DEFAULT_CSS = """
    ModelScreen {
        #setup { padding: 1; }
        #setup.-brief { text-wrap: nowrap; text-overflow: ellipsis; }
        GridView { display: none; height: 1fr; overflow-x: hidden; }
        #outcome { padding: 0 1; max-height: 8; }
    }
    """
    BINDINGS = [
        numbered(1, "set_up", "Pick step 1: set up the endpoint", "set up"),
        numbered(2, "test", "Pick step 2: test the endpoint with a made-up chart", "test"),
        numbered(3, "try", "Pick step 3: try the question on ten patients", "try"),
        numbered(4, "ask_all", "Pick step 4: ask it of every patient", "ask all"),
        Key.QUESTION.to("question", "Choose a question", "question"),
        Key.PROMPT.to("prompt", "Show the model's prompt and reply", "prompt"),
        Key.REVIEW.to("disagreements", "Review the cases where model and rules disagree", "review"),
        in_palette("sent", "Show what was sent where"),
    ]

    view = getters.query_one(GridView)
    outcome = getters.query_one("#outcome", Static)

    def __init__(self) -> None:
        super().__init__()
        self._setup: ModelSetup | None = None
        self._question: Question | None = None
        self._run: Source | None = None
        self._rows: list[SideBySide] = []

    def compose_body(self) -> ComposeResult:
        yield Static(id="setup")
        yield GridView(cursor_type="row")
        yield Static(id="outcome")

    def reload(self) -> None:
        self.set_title("Ask a model")
        self._setup = get_setup(self.app.project)
        questions = {question.id: question for question in current_questions(self.app.project)}
        self._question = questions.get(self._question.id) if self._question else next(iter(questions.values()), None)
        heading = self.query_one("#setup", Static).set_class(bool(self._setup), "-brief")
        heading.update(setup_text(self._setup, self._question) if self._setup else NOT_SET_UP)
        self.refresh_bindings()
        if self._setup and self._question:
            self.load(partial(_read, request=self._request(), reviewer=self.app.reviewer), self._show, self._ended)

    def on_resize(self) -> None:
        self.view.show(side_by_side_grid(self._rows, self.size.width))

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        if action in ("prompt", "disagreements"):
            return bool(self._rows)
        if action in ("question", "try", "ask_all"):
            return bool(self._setup and self._question)
        return bool(self._setup) or action != "test"

    def action_set_up(self) -> None:
        self.app.push_screen(ModelForm())

    def action_test(self) -> None:
        assert self._setup
        with_consent(self.app, self._setup.endpoint, partial(self._test, self._setup.endpoint))

    def action_question(self) -> None:
        choices = [Choice(question, question.id, question.wording) for question in current_questions(self.app.project)]
        self.app.push_screen(Choose("Question", choices, partial(setattr, self, "_question"), self._question))

    def action_try(self) -> None:
        self._confirm(self._request(PATIENTS_IN_TRIAL))

    def action_ask_all(self) -> None:
        self._confirm(self._request())

    def action_prompt(self) -> None:
        self.app.push_screen(ExchangeScreen(self._rows[self.view.cursor_row].model.trace.exchange))

    def action_disagreements(self) -> None:
        assert self._run and self._question
        review_disagreements(self.app, self._run, self._question.id)

    def action_sent(self) -> None:
        self.app.push_screen(SentScreen())

    def on_data_table_row_selected(self) -> None:
        assert self._run
        answer = self._rows[self.view.cursor_row].model
        only = CaseFilter(only=(Case(answer.patient_id, answer.note_id),), title="a model's answer")
        self.app.push_screen(ReviewScreen(ReviewRequest(answer.question, self._run.name, case_filter=only)))

    def _request(self, patients: int | None = None) -> RunRequest:
        setup, question = self._setup, self._question
        assert setup and question
        spending = replace(setup.spending, patients=patients)
        return RunRequest(None, RunSettings(model=setup.settings()), [question.id], setup.workers, spending=spending)

    def _confirm(self, request: RunRequest) -> None:
        try:
            self.app.push_screen(ConfirmRun(request, self._ended))
        except ChartsiftError as error:
            self._ended(error)

    def _test(self, endpoint: Endpoint, hosts: list[str]) -> None:
        try:
            self.app.start_job("Test", partial(_check, endpoint, hosts), on_done=self._ended, on_error=self._ended)
        except ChartsiftError as error:
            self._ended(error)

    def _ended(self, outcome: RunReport | ChartsiftError | str) -> None:
        is_bad = isinstance(outcome, ChartsiftError) or (isinstance(outcome, RunReport) and outcome.failed > 0)
        is_open = self.app.is_open(self)
        if is_open:
            self.outcome.update(plain(outcome, "bad" if is_bad else ""))
        if not (is_open and self.is_current):
            self.app.tell(outcome, "error" if is_bad else "information")

    def _show(self, loaded: tuple[Source, list[SideBySide]]) -> None:
        self._run, self._rows = loaded
        self.set_title("Ask a model", run=self._run.name)
        self.view.display = bool(self._rows)
        self.view.show(side_by_side_grid(self._rows, self.size.width))
        self.view.focus()
        self.refresh_bindings()


def _read(project: Project, request: RunRequest, reviewer: str) -> tuple[Source, list[SideBySide]]:
    plan = plan_run(project, request)
    return plan.run, latest_answers(project, plan, reviewer)


def _check(endpoint: Endpoint, hosts: list[str], _: Project, *, progress: Listener) -> str:
    # The SDK is slow to import, and this runs in the job's own process.
    from chartsift.store.workflows.runs.check_endpoint import check_endpoint

    return check_endpoint(endpoint, hosts, progress=progress)
