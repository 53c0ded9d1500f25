"""Making or editing a cohort."""

from collections.abc import Callable
from functools import partial

from textual.app import ComposeResult
from textual.widgets import Static

from chartsift.store.corpus.cohorts import Cohort
from chartsift.store.workflows.study.cohorts import add_cohort
from chartsift.tui.display import plain
from chartsift.tui.screens.common.form import Form, text_field


class EditCohort(Form):
    TITLE = "Cohort"
    VERB = "Save"
    HELP = (
        "Join conditions with and. Commas list values, and * ends the start of one:\n"
        "  stage = IV*    site != skin, lip    histology contains adeno\n"
        "  age >= 18      diagnosis_date < 2020-01-01    race is missing\n"
        "A question's id tests its value in the dataset: HF = met and EF < 40"
    )

    def __init__(self, columns: list[str], cohort: Cohort | None, on_saved: Callable[[str], object]) -> None:
        super().__init__()
        self._columns, self._cohort, self._on_saved = columns, cohort, on_saved

    def fields(self) -> ComposeResult:
        yield text_field("name", "Name", self._cohort.name if self._cohort else "", "stage IV lung")
        yield text_field(
            "filter", "Filter", self._cohort.definition if self._cohort else "", "stage = IV and age >= 18"
        )
        yield Static(plain(f"\nColumns: {', '.join(self._columns)}", "muted"))

    def submit(self) -> None:
        name = self.text("name")
        is_same = bool(self._cohort and self._cohort.name.casefold() == name.casefold())

        def saved(account: str) -> None:
            self._on_saved(name)
            self.app.tell(account)

        self.start("Cohort", partial(add_cohort, name=name, definition=self.text("filter"), force=is_same), saved)
