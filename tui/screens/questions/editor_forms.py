"""The criteria editor's dialogs."""

from collections.abc import Callable

from msgspec.structs import replace
from textual.app import ComposeResult
from textual.widgets import Static, TextArea

from chartsift.engine.eligibility.criteria_file import criterion_toml, parse_criteria
from chartsift.engine.eligibility.wording.parser import read_wording
from chartsift.engine.errors import ChartsiftError
from chartsift.engine.questions.criteria import Criterion
from chartsift.store.answers.questions import current_questions
from chartsift.store.workflows.questions.edit_criterion import read_criterion
from chartsift.store.workflows.questions.term_counts import project_terminology
from chartsift.tui.display import plain, printable
from chartsift.tui.screens.common.form import Form, text_field


class NameCriterion(Form):
    TITLE = "Name the criterion"
    VERB = "Save"
    HELP = "A short id, which labels and exports will use."

    def __init__(self, on_name: Callable[[str], object]) -> None:
        super().__init__()
        self._on_name = on_name

    def fields(self) -> ComposeResult:
        yield text_field("id", "Id", hint="such as STROKE-6MOS")

    def submit(self) -> None:
        if not (id_ := self.text("id")):
            raise ChartsiftError("Type an id")
        if id_.casefold() in (question.id.casefold() for question in current_questions(self.app.project)):
            raise ChartsiftError(f"There is a question {id_} already")
        self.close()
        self._on_name(id_)


class EditFields(Form):
    TITLE = "Fields"
    VERB = "Apply"
    AUTO_FOCUS = "TextArea"
    HELP = "The criterion as a TOML file holds it. Tab, then Enter, applies your changes to the draft."
    DEFAULT_CSS = "EditFields TextArea { width: 100%; height: 1fr; min-height: 3; background: $panel; }"

    def __init__(self, criterion: Criterion, on_edit: Callable[[Criterion], object]) -> None:
        super().__init__()
        self._criterion, self._on_edit = read_wording(criterion, project_terminology(self.app.project)), on_edit

    def fields(self) -> ComposeResult:
        if self._criterion.unread:
            yield Static(plain("Deleting a `check` makes the rules pass over its words.", "caution"))
        yield TextArea(printable(criterion_toml(replace(self._criterion, unread=()))), compact=True)

    def submit(self) -> None:
        criteria = parse_criteria(self.query_one(TextArea).text, "The fields")
        if [criterion.id for criterion in criteria] != [self._criterion.id]:
            raise ChartsiftError(f"Keep this to one criterion, with the id {self._criterion.id}")
        read_criterion(self.app.project, criteria[0])
        self.close()
        if criteria[0] != self._criterion:
            self._on_edit(criteria[0])
