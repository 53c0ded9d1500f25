from pathlib import Path

import click

from chartsift.engine.errors import ChartsiftError
from chartsift.store.answers.sources import GOLD, SourceKind, claim_source, get_source
from chartsift.store.project import Project
from chartsift.store.review.reviewers import check_reviewer
from chartsift.store.review.scope import Scope, in_scope
from chartsift.store.workflows.review.request import ReviewRequest, plan_review
from chartsift.tui.app import Chartsift
from chartsift.tui.commands.options.reviewer import new_reviewer_option, reviewer_option
from chartsift.tui.commands.options.scope import scope_options
from chartsift.tui.console import has_terminal, project_argument


@click.command()
@project_argument
@reviewer_option
@new_reviewer_option
@click.option("--question", metavar="ID", help="The question to start on.  [default: the first]")
@click.option("--blind", is_flag=True, help="Hide predictions and everyone else's labels.")
@click.option("--form", is_flag=True, help="Go through each patient's questions before the next patient.")
@scope_options
def command(
    path: Path, reviewer: str | None, new_reviewer: bool, question: str | None, blind: bool, form: bool, scope: Scope
) -> None:
    """Open the app at the first case, or where you stopped in a sample."""
    open_review(path, reviewer, new_reviewer, ReviewRequest(question, scope=scope, blind=blind, form=form))


def open_review(path: Path, reviewer: str | None, new_reviewer: bool, request: ReviewRequest) -> None:
    app = Chartsift(path, reviewer=reviewer, review=request)
    # A wrong name is reported here, in one line, before the app takes the screen.
    with Project(path) as project:
        check_reviewer(project, reviewer, is_new=new_reviewer)
        # The app may yet ask who is reviewing, and what is checked here is the same for anyone.
        anyone = claim_source(project, reviewer, SourceKind.REVIEWER) if reviewer else get_source(project, GOLD)
        view = plan_review(project, anyone, request).view
        in_scope(project, request.scope, view.question)
    if not has_terminal():
        raise ChartsiftError("Review needs a terminal. Without one, import-labels adds labels from a file")
    app.blind = view.blind
    app.launch()
