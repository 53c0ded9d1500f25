"""The reviewer's name."""

from textual.app import ComposeResult

from chartsift.store.answers.sources import SourceKind, claim_source
from chartsift.store.review.reviewers import check_reviewer
from chartsift.tui.screens.common.form import Form, text_field, tick_field


class NameReviewer(Form):
    TITLE, VERB = "Who is reviewing?", "Go on"
    HELP = "Your labels are kept under this name. It is remembered, and the menu's Review group changes it."

    DEFAULT_CSS = "NameReviewer { #new-reviewer { display: none; } &.-refused #new-reviewer { display: block; } }"

    def __init__(self, *, first_time: bool = False) -> None:
        super().__init__()
        self._first_time = first_time

    def fields(self) -> ComposeResult:
        yield text_field("reviewer", "Name", self.app.reviewer)
        yield tick_field("new-reviewer", "New reviewer, though the name is like another's")

    def submit(self) -> None:
        app = self.app
        check_reviewer(app.project, self.text("reviewer"), is_new=self.ticked("new-reviewer"))
        app.reviewer = app.preferences.reviewer = claim_source(
            app.project, self.text("reviewer"), SourceKind.REVIEWER
        ).name
        app.preferences.save()
        app.begin()

    def fail(self, error: Exception) -> None:
        self.add_class("-refused")
        super().fail(error)

    async def action_dismiss(self, result: None = None) -> None:
        if self._first_time:
            self.app.begin()
        else:
            self.dismiss()
