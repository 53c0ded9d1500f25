"""Adding questions."""

from textual.app import ComposeResult

from chartsift.store.workflows.add_questions import add_questions
from chartsift.tui.screens.form import Form, path_field


class AddQuestions(Form):
    TITLE = "Add questions"
    VERB = "Add"
    HELP = "n2c2 for its 13 criteria, ps for performance status, or a TOML file of your own criteria."

    def fields(self) -> ComposeResult:
        yield path_field("what", "Questions", "n2c2")

    def submit(self) -> None:
        self.app.tell(add_questions(self.app.project, str(self.path("what"))))
        self.close()
