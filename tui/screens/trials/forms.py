"""The dialogs of the trials screens."""

import datetime
from collections.abc import Callable
from functools import partial

from textual.app import ComposeResult

from chartsift.engine.errors import ChartsiftError
from chartsift.store.answers.sources import list_runs
from chartsift.store.corpus.cohorts import list_cohorts
from chartsift.store.project import Project
from chartsift.store.trials.log import Status, add_entry, list_entries
from chartsift.store.trials.protocols import Trial, list_trials
from chartsift.store.workflows.data.import_appointments import import_appointments
from chartsift.store.workflows.trials.export_candidates import export_candidates
from chartsift.store.workflows.trials.grid import TrialGrid, View
from chartsift.store.workflows.trials.screen import name_disease, screen_all, screen_trial
from chartsift.tui.display import one_line
from chartsift.tui.screens.common.choose import Choice, Choose
from chartsift.tui.screens.common.form import Form, choice_field, path_field, text_field, tick_field
from chartsift.tui.screens.data.import_form import DISTINCT_IDS, FILE_HINT, ImportForm
from chartsift.tui.screens.data.import_patients import ORDERS
from chartsift.tui.views.trials import VIEWS

_RULES = "the rules"
ENTRIES_SHOWN = 4


def _day(typed: str) -> datetime.date:
    typed = typed.lower().replace("/", "-")
    try:
        return datetime.date.today() if typed == "today" else datetime.datetime.strptime(typed, "%Y-%m-%d").date()
    except ValueError:
        raise ChartsiftError("Write the day as YYYY-MM-DD, or write today") from None


def choose_cohort(project: Project, current: str | None, on_choice: Callable[[str | None], object]) -> Choose:
    choices = [Choice(each.name, each.name, each.definition) for each in list_cohorts(project)]
    return Choose("Cohort", [Choice(None, "Everyone"), *choices], on_choice, current)


class ScreenTrial(Form):
    """With no grid, it screens for all trials."""

    TITLE = VERB = "Screen"
    HELP = "Windows and ages are counted from this day, and later notes are ignored. Write it as 2031-05-17, or today."

    def __init__(self, grid: TrialGrid | None) -> None:
        super().__init__()
        self._grid = grid

    def fields(self) -> ComposeResult:
        last = self._grid and self._grid.as_of
        yield text_field("as-of", "As of", hint=f"last screened as of {last}" if last else "YYYY-MM-DD")
        if not self._grid:
            return
        named = self._grid.trial.disease
        yield text_field(
            "disease",
            "Disease",
            "" if named is None else "; ".join(named) or "none",
            "found from the trial; or name it, or write none",
        )
        if with_model := [run.name for run in list_runs(self.app.project) if run.settings.model]:
            first = [self._grid.run.name] if self._grid.run and self._grid.run.settings.model else []
            yield choice_field("run", "Asking", dict.fromkeys([*first, _RULES, *with_model]))
        if len(list_trials(self.app.project)) > 1:
            yield tick_field("all", "All trials, by the rules")

    def submit(self) -> None:
        as_of, screen = _day(self.text("as-of")), partial(screen_all)
        if self._grid:
            names = [name for name in self.text("disease").split(";") if name.strip().lower() not in ("", "none")]
            name_disease(self.app.project, self._grid.trial.id, names if self.text("disease") else None)
            if not (self.query("#all") and self.ticked("all")):
                run = self.text("run") if self.query("#run") and self.text("run") != _RULES else None
                screen = partial(screen_trial, trial_id=self._grid.trial.id, run_name=run)
        self.start("Screening", partial(screen, as_of=as_of), wait=False)


class ExportCandidates(Form):
    """With no grid, it exports for all trials."""

    TITLE = "Export candidates"
    VERB = "Export"
    HELP = "A .csv or .xlsx file of the candidates, and what is left to check. Only the sheet holds note text."

    def __init__(
        self, grid: TrialGrid | None, view: View = View.RANKED, cohort: str | None = None, *, this_week: bool = False
    ) -> None:
        super().__init__()
        self._file = f"{grid.trial.id}-{grid.as_of or 'candidates'}.csv" if grid else "candidates.csv"
        self._export = partial(
            export_candidates,
            trial_id=grid.trial.id if grid else None,
            all_trials=not grid,
            cohort=cohort,
            this_week=this_week,
        )
        self._views = {VIEWS[each]: each for each in (View.CANDIDATES if view is View.RANKED else view, *View)}

    def fields(self) -> ComposeResult:
        yield path_field("path", "File", self._file)
        yield choice_field("view", "Patients", self._views)
        yield tick_field("text", "The investigator's sheet, with quotes")
        yield tick_field("force", "Replace the file if it exists")

    def submit(self) -> None:
        export = partial(self._export, out=self.path("path"), view=self._views[self.text("view")])
        self.start("Export", partial(export, with_text=self.ticked("text"), force=self.ticked("force")))


class LogEntry(Form):
    TITLE = "Pre-screening log"
    VERB = "Save"

    def __init__(self, trial: Trial, patient_id: str) -> None:
        super().__init__()
        self._trial, self._patient_id = trial, patient_id
        entries = [entry for entry in list_entries(self.app.project, trial) if entry.patient_id == patient_id]
        lines = [f"{e.made_at[:16]}  {e.reviewer}: {e}  {e.comment}" for e in entries[-ENTRIES_SHOWN:]]
        self.HELP = "\n".join(one_line(line).plain for line in [f"{patient_id} for {trial.id}", *lines])  # type: ignore[misc]

    def fields(self) -> ComposeResult:
        yield choice_field("status", "Status", (status.replace("-", " ") for status in Status))
        yield text_field("on", "Look again", hint="on YYYY-MM-DD")
        yield text_field("comment", "Comment")

    def submit(self) -> None:
        status, on = Status(self.text("status").replace(" ", "-")), _day(self.text("on")) if self.text("on") else None
        add_entry(self.app.project, self._trial, self._patient_id, status, self.app.reviewer, on, self.text("comment"))
        self.close()


class ImportAppointments(ImportForm):
    TITLE = "Import appointments"
    HELP = "A table with patient_id and date, and status if some are cancelled."

    def fields(self) -> ComposeResult:
        yield path_field("path", "File", hint=FILE_HINT)
        yield choice_field("order", "Date order", ORDERS)
        yield tick_field("distinct-ids", DISTINCT_IDS)

    def submit(self) -> None:
        read = partial(
            import_appointments, date_order=ORDERS[self.text("order")], distinct_ids=self.ticked("distinct-ids")
        )
        self.start("Import", partial(read, path=self.path("path")), self.show_reports)
