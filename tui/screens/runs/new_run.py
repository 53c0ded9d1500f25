"""Starting or continuing a run."""

import datetime
from functools import partial

from msgspec.structs import replace
from textual.app import ComposeResult
from textual.containers import VerticalGroup
from textual.widgets import Select

from chartsift.engine.errors import ChartsiftError
from chartsift.engine.llm.settings import ModelSettings, Protocol, Spending
from chartsift.store.answers.questions import current_questions
from chartsift.store.answers.sources import RunSettings, Source
from chartsift.store.models.setup import get_setup
from chartsift.store.workflows.runs.run import RunRequest, run
from chartsift.tui.screens.common.form import Form, choice_field, text_field
from chartsift.tui.screens.runs.confirm_run import ConfirmRun
from chartsift.tui.screens.runs.model_form import whole_number

RULES = "the rules"
ALL = "all questions"


class NewRun(Form):
    TITLE = "Run"
    VERB = "Start"
    HELP = "A name that exists continues that run. A model can answer once it is set up, under Ask a model."

    def __init__(self, continuing: Source | None = None) -> None:
        super().__init__()
        self._continuing = continuing
        self._settings = continuing.settings if continuing else RunSettings()

    def fields(self) -> ComposeResult:
        yield text_field("name", "Name", self._continuing.name if self._continuing else "", "named for its method")
        yield text_field("as-of", "As of", str(self._settings.as_of or ""), "each patient's latest note")
        yield choice_field("question", "Ask", [ALL, *(question.id for question in current_questions(self.app.project))])
        yield text_field("more", "And ask", hint="other questions, by id")
        yield text_field("cohort", "Cohort", self._settings.cohort or "", "everyone")
        yield text_field("sample", "Sample", self._settings.sample or "", "none")
        yield choice_field("method", "Answer with", self._methods())
        yield VerticalGroup(text_field("cap", "Token cap", hint="none"), id="for-model")
        yield VerticalGroup(
            text_field("cluster", "Cluster", hint="none: this machine's cores"),
            text_field("hosts", "Its hosts", hint="those that may be sent notes"),
            text_field("workers", "Workers", hint="one a core"),
            id="for-rules",
        )

    def on_select_changed(self, _: Select.Changed) -> None:
        is_rules = self.text("method") == RULES
        self.query_one("#for-rules").display, self.query_one("#for-model").display = is_rules, not is_rules

    def submit(self) -> None:
        try:
            as_of = datetime.date.fromisoformat(self.text("as-of")) if self.text("as-of") else None
        except ValueError:
            raise ChartsiftError("Write the date as YYYY-MM-DD") from None
        model = self._methods()[self.text("method")]
        questions = (self.text("question"),) * (self.text("question") != ALL) + self.words("more")
        settings = RunSettings(as_of, model, cohort=self.text("cohort") or None, sample=self.text("sample") or None)
        request = partial(RunRequest, self.text("name") or None, settings, questions)
        if not model:
            workers = whole_number(self.text("workers"), "the number of workers")
            by_rules = request(workers, self.words("hosts"), self.text("cluster") or None)
            self.start("Run", partial(run, request=by_rules), wait=False)
            return
        setup = get_setup(self.app.project)
        setup = setup if setup and setup.endpoint == model.endpoint else None
        cap = whole_number(self.text("cap"), "the token cap")
        spending = replace(setup.spending if setup else Spending(), token_cap=cap)
        confirm = ConfirmRun(request(workers=setup.workers if setup else None, spending=spending))
        self.close()
        self.app.push_screen(confirm)

    def _methods(self) -> dict[str, ModelSettings | None]:
        """The rules and the model that is set up, in each protocol; for a run that continues, its own method."""
        setup = get_setup(self.app.project)
        ways = [setup.settings(full, protocol) for protocol in Protocol for full in (False, True)] if setup else []
        methods = {f"model {way.title}": way for way in ways}
        if not self._continuing:
            return {RULES: None, **methods}
        if not (own := self._settings.model):
            return {RULES: None}
        return {f"model {own.title}": methods.get(f"model {own.title}", own)}
