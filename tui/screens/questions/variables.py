"""The editor of variables: what is derived for each, and the values that it finds."""

from functools import partial

from rich.text import Text
from textual import getters
from textual.app import ComposeResult
from textual.containers import VerticalScroll
from textual.widgets import Static, TextArea

from chartsift.engine.eligibility.criteria_file import criterion_toml, parse_questions
from chartsift.engine.errors import ChartsiftError
from chartsift.engine.questions.question import Question, Variable
from chartsift.store.answers.questions import current_questions
from chartsift.store.workflows.questions.add_questions import add_criteria
from chartsift.store.workflows.questions.try_variable import Tried, project_variables, try_variable
from chartsift.tui.display import one_line, plain, printable
from chartsift.tui.keys import Key
from chartsift.tui.screens.common.form import Form, text_field
from chartsift.tui.screens.common.page import Page
from chartsift.tui.screens.questions.remove_question import RemoveQuestion
from chartsift.tui.widgets.row_list import RowList


class NewVariable(Form):
    TITLE = "New variable"
    VERB = "Add"
    HELP = "Name a value in plain words. Its type, unit and choices are derived, and can be edited next."

    def fields(self) -> ComposeResult:
        yield text_field("id", "Id", hint="such as EF")
        yield text_field("question", "Question", hint="such as Lowest ejection fraction")
        yield text_field("choices", "Choices", hint="only for a category: never, former, current")

    def submit(self) -> None:
        id_, question = self.text("id"), self.text("question")
        if not (id_ and question):
            raise ChartsiftError("Type an id and a question")
        if id_.casefold() in (each.id.casefold() for each in current_questions(self.app.project)):
            raise ChartsiftError(f"There is a question {id_} already")
        try:
            variable = Variable(
                id_, question, choices=tuple(filter(None, map(str.strip, self.text("choices").split(","))))
            )
        except ValueError as error:
            raise ChartsiftError(str(error)) from None
        self.app.tell(add_criteria(self.app.project, [variable]))
        self.close()


class EditVariable(Form):
    TITLE = "Fields"
    VERB = "Save"
    AUTO_FOCUS = "TextArea"
    HELP = "The variable as a TOML file holds it. A field that you delete is derived again. Tab, then Enter, saves."
    DEFAULT_CSS = "EditVariable TextArea { width: 100%; height: 1fr; min-height: 3; background: $panel; }"

    def __init__(self, variable: Variable) -> None:
        super().__init__()
        self._variable = variable

    def fields(self) -> ComposeResult:
        yield TextArea(printable(criterion_toml(self._variable)), compact=True)

    def submit(self) -> None:
        edited = parse_questions(self.query_one(TextArea).text, "The fields")
        if [(type(each), each.id) for each in edited] != [(Variable, self._variable.id)]:
            raise ChartsiftError(f"Keep this to one variable, with the id {self._variable.id}")
        self.app.tell(add_criteria(self.app.project, edited))
        self.close()


class VariablesScreen(Page):
    HELP = (
        "A variable is a number, a category, a date or a list. The values shown are read now, from some of the charts."
    )
    DEFAULT_CSS = """
    VariablesScreen {
        #body { layout: horizontal; }
        RowList { width: 20; background: $surface; }
        VerticalScroll { padding: 1 2; }
    }
    """
    BINDINGS = [
        Key.ADD.to("new", "Add a variable", "add"),
        Key.EDIT.to("fields", "Edit every field, as TOML", "edit"),
        Key.OPEN.to("fields"),
        Key.REMOVE.to("remove", "Remove it, and keep its labels", "remove"),
        Key.DOWN.to("move(1)", "Next variable"),
        Key.UP.to("move(-1)", "Previous variable"),
    ]
    AUTO_FOCUS = ""

    rows = getters.query_one(RowList)
    about = getters.query_one("#about", Static)

    def __init__(self) -> None:
        super().__init__()
        self._variables: list[Question] = []
        self._index = 0

    def compose_body(self) -> ComposeResult:
        yield RowList(lambda index, _: one_line(self._variables[index].id), id="variables")
        yield VerticalScroll(Static(id="about"))

    def reload(self) -> None:
        self.set_title("Variables")
        known, self._variables = len(self._variables), project_variables(self.app.project)
        self.action_move(len(self._variables) if 0 < known < len(self._variables) else 0)

    def action_move(self, by: int) -> None:
        self._index = max(0, min(self._index + by, len(self._variables) - 1))
        self.rows.show(len(self._variables), self._index)
        self.about.update(
            plain("Reading…" if self._variables else "There are no variables yet. Press + to add one.", "muted")
        )
        if self._variables:
            self.load(partial(try_variable, variable=self._variables[self._index].variable()), self._show)

    def action_new(self) -> None:
        self.app.push_screen(NewVariable())

    def action_fields(self) -> None:
        if self._variables:
            self.app.push_screen(EditVariable(self._variables[self._index].variable()))

    def action_remove(self) -> None:
        if self._variables:
            self.app.push_screen(RemoveQuestion(self._variables[self._index].id))

    def on_row_list_clicked(self, event: RowList.Clicked) -> None:
        self.action_move(event.index - self._index)

    def _show(self, tried: Tried) -> None:
        fields = criterion_toml(tried.question.variable()).strip()
        self.about.update(
            Text("\n\n").join([plain(fields), plain(tried.reading, "muted"), plain(tried.spread, "bold")])
        )
