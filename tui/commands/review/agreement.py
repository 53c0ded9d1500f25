import json
from pathlib import Path

import click

from chartsift.store.project import Project
from chartsift.store.report.sections.agreement import NOTHING_YET, agreement_table
from chartsift.store.review.scope import Scope
from chartsift.store.workflows.review.agreement import agreements
from chartsift.tui.commands.options.scope import scope_options
from chartsift.tui.console import print_grids, project_argument, say


@click.command()
@project_argument
@click.option("--json", "as_json", is_flag=True, help="Print the figures as JSON.")
@scope_options
def command(path: Path, as_json: bool, scope: Scope) -> None:
    """Show how well reviewers agree on each question, and what is left to adjudicate."""
    with Project(path) as project:
        found = agreements(project, scope)
    if as_json:
        click.echo(json.dumps({"questions": {each.question.id: each.as_json() for each in found}}, indent=2))
    elif found:
        print_grids([agreement_table(found)])
    else:
        say(NOTHING_YET)
