from pathlib import Path

import click

from chartsift.store.project import Project
from chartsift.store.review.cases import CaseFilter, Show
from chartsift.store.review.scope import Scope
from chartsift.store.workflows.review.agreement import agreements
from chartsift.store.workflows.review.request import ReviewRequest
from chartsift.tui.commands.options.reviewer import new_reviewer_option, reviewer_option
from chartsift.tui.commands.options.scope import scope_options
from chartsift.tui.commands.review.review import open_review
from chartsift.tui.console import project_argument, say


@click.command()
@project_argument
@reviewer_option
@new_reviewer_option
@click.option("--question", metavar="ID", help="The question to start on.  [default: the first with a dispute]")
@scope_options
def command(path: Path, reviewer: str | None, new_reviewer: bool, question: str | None, scope: Scope) -> None:
    """Open the app at the first case that reviewers differ on, or were unsure of."""
    with Project(path) as project:
        question = question or next((each.question.id for each in agreements(project, scope) if each.disputed), None)
    if question:
        open_review(
            path, reviewer, new_reviewer, ReviewRequest(question, case_filter=CaseFilter(Show.DISPUTED), scope=scope)
        )
    else:
        say("No case waits for an adjudicator")
