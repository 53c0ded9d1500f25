"""Starting or continuing a run."""

import datetime
from functools import partial

from textual.app import ComposeResult

from chartsift.engine.errors import ChartsiftError
from chartsift.engine.llm.endpoint import Endpoint
from chartsift.engine.llm.settings import ModelSettings
from chartsift.store.sources import RunSettings, Source
from chartsift.store.workflows.run import RunRequest, run
from chartsift.tui.screens.form import Form, text_field


class NewRun(Form):
    TITLE = "Run"
    VERB = "Start"
    HELP = "The rules answer unless you name a model. A name that exists continues that run."

    def __init__(self, continuing: Source | None = None) -> None:
        super().__init__()
        self._name_given = continuing.name if continuing else ""
        self._settings = continuing.settings if continuing else RunSettings()

    def fields(self) -> ComposeResult:
        endpoint = self._settings.model.endpoint if self._settings.model else Endpoint("", "")
        yield text_field("name", "Name", self._name_given, "named for its method")
        yield text_field("as-of", "As of", str(self._settings.as_of or ""), "each patient's latest note")
        yield text_field("model", "Model", endpoint.model, "none: use the rules")
        yield text_field("base-url", "Base URL", endpoint.base_url, "http://127.0.0.1:8080/v1")

    def submit(self) -> None:
        try:
            as_of = datetime.date.fromisoformat(self.text("as-of")) if self.text("as-of") else None
        except ValueError:
            raise ChartsiftError("Write the date as YYYY-MM-DD") from None
        model = ModelSettings(Endpoint(self.text("model"), self.text("base-url"))) if self.text("model") else None
        request = RunRequest(self.text("name") or None, RunSettings(as_of, model))
        self.start("Run", partial(run, request=request), wait=False)
