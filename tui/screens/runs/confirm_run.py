"""The last step before a model is asked: what the run needs, and where it goes."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from textual.app import ComposeResult
from textual.widgets import Static

from chartsift.engine.errors import ChartsiftError
from chartsift.engine.llm.route import offered_route
from chartsift.store.workflows.runs.beside_rules import run_beside_rules
from chartsift.store.workflows.runs.estimate import Cost, estimate
from chartsift.store.workflows.runs.run import RunReport, RunRequest, run
from chartsift.tui.display import plain
from chartsift.tui.screens.common.consent import with_consent
from chartsift.tui.screens.common.form import Form


class ConfirmRun(Form):
    TITLE = "Before the model is asked"
    VERB = "Start"
    AUTO_FOCUS = "#submit"
    DEFAULT_CSS = "ConfirmRun #about { display: none; }"

    def __init__(self, request: RunRequest, on_end: Callable[[RunReport | ChartsiftError], object] | None = None):
        super().__init__()
        assert request.settings.model
        self._request, self._model, self._on_end = request, request.settings.model, on_end
        self._is_estimated = False
        # A missing key is said now, before any wait.
        self._model.endpoint.key()

    def fields(self) -> ComposeResult:
        route, cap = offered_route(self._model.endpoint), self._request.spending.token_cap
        where = plain(f"{self._model.title} at {route}", "bold")
        where.append(", off this machine" if route.needs_consent else ", on this machine", "not bold")
        yield Static(where)
        yield Static(plain("Counting the calls and tokens…", "muted"), id="estimate")
        if cap:
            yield Static(f"It stops short of {cap:,} tokens.")

    def on_mount(self) -> None:
        counting = partial(estimate, request=self._request, quick=True)
        try:
            self.app.start_job("Estimate", counting, on_done=self._show, on_error=self.fail)
        except ChartsiftError as error:
            self.fail(error)

    def submit(self) -> None:
        if self._is_estimated:
            self.close()
            with_consent(self.app, self._model.endpoint, self._run)

    def _show(self, needs: Cost) -> None:
        self._is_estimated = True
        for line in self.query("#estimate").results(Static):
            line.update(plain(f"{needs}."))

    def _run(self, hosts: list[str]) -> None:
        request = replace(self._request, allowed_hosts=hosts)
        workflow = partial(run if request.spending.patients else run_beside_rules, request=request)
        try:
            self.app.start_job("Model run", workflow, on_done=self._on_end, on_error=self._on_end)
        except ChartsiftError as error:
            self.app.tell(error, "error")
