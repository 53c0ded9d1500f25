"""The dialogs of the trials screen."""

import datetime
from functools import partial

from textual.app import ComposeResult

from chartsift.engine.errors import ChartsiftError
from chartsift.store.answers.sources import list_runs
from chartsift.store.workflows.trials.export_candidates import export_candidates
from chartsift.store.workflows.trials.grid import TrialGrid, View
from chartsift.store.workflows.trials.screen import screen_trial
from chartsift.tui.screens.common.form import Form, choice_field, path_field, text_field, tick_field
from chartsift.tui.views.trials import VIEWS

_RULES = "the rules"


class ScreenTrial(Form):
    TITLE = VERB = "Screen"
    HELP = "Windows and ages are counted from this day, and later notes are ignored. Write it as 2031-05-17, or today."

    def __init__(self, grid: TrialGrid) -> None:
        super().__init__()
        self._grid = grid

    def fields(self) -> ComposeResult:
        last = self._grid.as_of
        yield text_field("as-of", "As of", hint=f"last screened as of {last}" if last else "YYYY-MM-DD")
        if with_model := [run.name for run in list_runs(self.app.project) if run.settings.model]:
            first = [self._grid.run.name] if self._grid.run and self._grid.run.settings.model else []
            yield choice_field("run", "Asking", dict.fromkeys([*first, _RULES, *with_model]))

    def submit(self) -> None:
        typed = self.text("as-of").lower().replace("/", "-")
        try:
            as_of = datetime.date.today() if typed == "today" else datetime.datetime.strptime(typed, "%Y-%m-%d").date()
        except ValueError:
            raise ChartsiftError("Write the day as YYYY-MM-DD, or write today") from None
        run = self.text("run") if self.query("#run") and self.text("run") != _RULES else None
        self.start(
            "Screening", partial(screen_trial, trial_id=self._grid.trial.id, as_of=as_of, run_name=run), wait=False
        )


class ExportCandidates(Form):
    TITLE = "Export candidates"
    VERB = "Export"
    HELP = "A .csv or .xlsx file with a row for each patient, and what is left to check. It holds no note text."

    def __init__(self, grid: TrialGrid, view: View, cohort: str | None) -> None:
        super().__init__()
        self._grid, self._cohort = grid, cohort
        self._views = {VIEWS[each]: each for each in (View.CANDIDATES if view is View.RANKED else view, *View)}

    def fields(self) -> ComposeResult:
        yield path_field("path", "File", f"{self._grid.trial.id}-{self._grid.as_of or 'candidates'}.csv")
        yield choice_field("view", "Patients", self._views)
        yield tick_field("force", "Replace the file if it exists")

    def submit(self) -> None:
        export = partial(export_candidates, out=self.path("path"), trial_id=self._grid.trial.id, cohort=self._cohort)
        self.start("Export", partial(export, view=self._views[self.text("view")], force=self.ticked("force")))
