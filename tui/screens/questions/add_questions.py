"""Adding questions: a built-in set, a file, a typed criterion or a pasted trial."""

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from textual.app import ComposeResult
from textual.widgets import TextArea

from chartsift.engine.errors import ChartsiftError
from chartsift.store.workflows.questions.add_questions import add_questions, add_text
from chartsift.tui.screens.common.choose import Choice, Choose
from chartsift.tui.screens.common.form import Form, path_field, text_field
from chartsift.tui.shell import Shell


class AddQuestions(Choose):
    if TYPE_CHECKING:
        app: Shell

    def __init__(self, *, trials_only: bool = False) -> None:
        choices = [
            Choice("n2c2", "n2c2 criteria", "The 13 of the 2018 cohort selection task"),
            Choice("ps", "Performance status", "ECOG, from each note"),
            Choice("type", "Type a criterion", "In plain words, and see how it is read"),
            Choice("file", "A file", "ClinicalTrials.gov JSON, text, TOML, CSV"),
            Choice("paste", "Paste a trial", "Its inclusion and exclusion criteria"),
        ]
        offered = [choice for choice in choices if not trials_only or choice.value in ("file", "paste")]
        super().__init__("Add a trial" if trials_only else "Add questions", offered, self._add)

    def _add(self, what: str) -> None:
        from chartsift.tui.screens.questions.editor import CriteriaScreen

        screens: dict[str, Callable[[], Form | CriteriaScreen]] = {
            "type": partial(CriteriaScreen, new=True),
            "file": AddFile,
            "paste": PasteTrial,
        }
        if what in screens:
            self.app.push_screen(screens[what]())
            return
        try:
            self.app.start_job("Adding questions", partial(add_questions, what=what))
        except ChartsiftError as error:
            self.app.tell(error, "warning")


class AddFile(Form):
    TITLE = "Add a file"
    VERB = "Add"
    HELP = "ClinicalTrials.gov JSON, a trial's eligibility text, or your own criteria in TOML or a table."

    def fields(self) -> ComposeResult:
        yield path_field("path", "File", hint="NCT01234567.json")
        yield text_field("trial", "Trial name", hint="optional")

    def submit(self) -> None:
        add = partial(add_questions, what=str(self.path("path")), trial=self.text("trial") or None)
        self.start("Adding questions", add)


class PasteTrial(Form):
    TITLE = "Paste a trial"
    VERB = "Add"
    AUTO_FOCUS = "TextArea"
    HELP = "Paste the criteria with their inclusion and exclusion headings. Then Tab to the name, and Enter."
    DEFAULT_CSS = "PasteTrial TextArea { width: 100%; height: 1fr; margin-bottom: 1; background: $panel; }"

    def fields(self) -> ComposeResult:
        yield TextArea(placeholder="Inclusion Criteria:\n* …\n\nExclusion Criteria:\n* …", compact=True)
        yield text_field("trial", "Trial name", hint="such as LUNG-05")

    def submit(self) -> None:
        self.app.tell(add_text(self.app.project, self.query_one(TextArea).text, None, self.text("trial") or None))
        self.close()
