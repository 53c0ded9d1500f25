import json
from pathlib import Path

import click

from chartsift.store.project import Project
from chartsift.store.report.sections.evaluation import cautions, evaluation_tables
from chartsift.store.review.scope import Scope
from chartsift.store.workflows.results.evaluate import evaluate
from chartsift.store.workflows.results.evaluation_json import evaluation_json
from chartsift.tui.commands.options.evaluation import against_option
from chartsift.tui.commands.options.scope import scope_options
from chartsift.tui.console import json_option, print_grids, project_argument, say


@click.command()
@project_argument
@click.argument("source", required=False)
@against_option
@scope_options
@json_option
def command(path: Path, source: str | None, against: str, scope: Scope, as_json: bool) -> None:
    """Score a run or a reviewer. SOURCE is by default the latest run with labels."""
    with Project(path) as project:
        evaluation = evaluate(project, source, against, scope)
    say(evaluation)
    if as_json:
        click.echo(json.dumps(evaluation_json(evaluation), indent=2))
    else:
        print_grids(evaluation_tables(evaluation))
    for line in cautions(evaluation):
        say(line)
