"""A model's readings of criteria, each beside the present one, to accept or pass over."""

from collections.abc import Sequence
from functools import partial
from typing import Any

from textual.app import ComposeResult
from textual.containers import VerticalScroll
from textual.widgets import Static

from chartsift.engine.errors import ChartsiftError
from chartsift.engine.questions.criteria import Criterion
from chartsift.store.models.setup import get_setup
from chartsift.store.workflows.questions.edit_criterion import trial_of
from chartsift.store.workflows.questions.model_reading import ModelReading, read_by_model, save_readings
from chartsift.tui.keys import Key
from chartsift.tui.screens.common.choose import Choice, Choose
from chartsift.tui.screens.common.consent import with_consent
from chartsift.tui.screens.common.page import Page
from chartsift.tui.shell import Shell
from chartsift.tui.views.criteria import beside_the_model


def have_a_model_read(app: Shell, id_: str) -> None:
    if not (setup := get_setup(app.project)):
        app.tell("Set up a model first, on the Model screen", "warning")
        return

    def start(asked: dict[str, Any], hosts: list[str]) -> None:
        timeout = setup.spending.timeout
        read = partial(read_by_model, **asked, endpoint=setup.endpoint, allowed_hosts=hosts, timeout=timeout)
        try:
            app.start_job("Reading", read, on_done=lambda readings: app.push_screen(ReadingsScreen(readings)))
        except ChartsiftError as error:
            app.tell(error, "warning")

    choices = [Choice({"ids": [id_]}, "This criterion", id_)]
    if found := trial_of(app.project, id_):
        choices.append(Choice({"trial": found[0]}, "Its whole trial", found[0]))
    title = f"Have {setup.endpoint.model} read the wording"
    app.push_screen(Choose(title, choices, lambda which: with_consent(app, setup.endpoint, partial(start, which))))


class ReadingsScreen(Page):
    HELP = (
        "The model saw only the wording. Accept a reading if it says what the protocol does: the rules then use it."
        " Those that you accept are saved as new versions when you leave."
    )
    DEFAULT_CSS = "ReadingsScreen VerticalScroll { padding: 0 1; }"
    BINDINGS = [
        Key.YES.to("decide(True)", "Yes: take the model's reading", "yes, take it"),
        Key.NO.to("decide(False)", "No: keep the present reading", "no"),
    ]

    def __init__(self, readings: Sequence[ModelReading]) -> None:
        super().__init__()
        self._readings, self._at = readings, 0
        self._accepted: list[Criterion] = []

    def compose_body(self) -> ComposeResult:
        yield VerticalScroll(Static(id="beside"))

    def reload(self) -> None:
        if self._at < len(self._readings):
            self.set_title(f"The model's reading, {self._at + 1} of {len(self._readings)}")
            self.query_one("#beside", Static).update(beside_the_model(self._readings[self._at]))

    def action_decide(self, accept: bool) -> None:
        if self._at < len(self._readings):
            proposed = self._readings[self._at].proposed
            self._accepted += [proposed] if accept and proposed else []
            self._at += 1
        if self._at < len(self._readings):
            self.reload()
        else:
            self.action_back()

    def action_back(self) -> None:
        save = partial(save_readings, criteria=self._accepted, viewer=self.app.reviewer)
        app = self.app
        try:
            if self._accepted:
                app.start_job("Saving", save, on_done=app.tell)
        except ChartsiftError as error:
            app.tell(error, "warning")
        else:
            app.pop_screen()
