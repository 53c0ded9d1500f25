"""Removing a question."""

from textual.app import ComposeResult

from chartsift.store.workflows.questions.remove_question import remove_question
from chartsift.tui.screens.common.form import Form, text_field


class RemoveQuestion(Form):
    TITLE = "Remove a question"
    VERB = "Remove"
    HELP = "It is no longer asked, reviewed or exported. Its labels are kept, and adding it again restores it."

    def __init__(self, id_: str) -> None:
        super().__init__()
        self._id_of_question = id_

    def fields(self) -> ComposeResult:
        yield text_field("question", "Question", self._id_of_question)

    def submit(self) -> None:
        self.app.tell(remove_question(self.app.project, self.text("question")))
        self.close()
