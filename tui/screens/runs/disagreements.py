"""Opening the cases on which a model and the rules disagree."""

from functools import partial

from chartsift.engine.errors import ChartsiftError
from chartsift.store.answers.sources import Source
from chartsift.store.review.cases import CaseFilter
from chartsift.store.workflows.review.request import ReviewRequest
from chartsift.store.workflows.runs.beside_rules import matching_rules_run
from chartsift.store.workflows.runs.run import RunRequest
from chartsift.tui.screens.review.labelling import ReviewScreen
from chartsift.tui.shell import Shell


def review_disagreements(app: Shell, run: Source, question: str) -> None:
    """The rules first answer whatever they have not, and review opens if the user is still waiting for it."""
    asked_from = app.screen

    def review(rules: str) -> None:
        if app.screen is asked_from:
            app.push_screen(ReviewScreen(ReviewRequest(question, run.name, case_filter=CaseFilter(rival=rules))))

    try:
        app.start_job(
            "Rules", partial(matching_rules_run, request=RunRequest(run.name, run.settings, [question])), on_done=review
        )
    except ChartsiftError as error:
        app.tell(error, "warning")
