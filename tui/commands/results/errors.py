import json
from pathlib import Path

import click

from chartsift.store.project import Project
from chartsift.store.report.sections.error_causes import cause_tables, error_list
from chartsift.store.review.scope import Scope
from chartsift.store.workflows.results.error_causes import trace_errors
from chartsift.store.workflows.results.evaluate import evaluate
from chartsift.store.workflows.results.evaluation_json import causes_json
from chartsift.tui.commands.options.evaluation import against_option
from chartsift.tui.commands.options.scope import scope_options
from chartsift.tui.console import json_option, print_grids, project_argument, say


@click.command()
@project_argument
@click.argument("run", required=False)
@against_option
@scope_options
@click.option("--with-ids", is_flag=True, help="List each error, with its patient and note.")
@json_option
def command(path: Path, run: str | None, against: str, scope: Scope, with_ids: bool, as_json: bool) -> None:
    """Say at which step each error arose, and what to fix next. RUN is by default the latest with labels."""
    with Project(path) as project:
        evaluation = evaluate(project, run, against, scope)
        errors = trace_errors(project, evaluation)
    say(evaluation)
    if as_json:
        click.echo(json.dumps(causes_json(errors, with_ids=with_ids), indent=2))
    else:
        print_grids([*cause_tables(evaluation, errors), *([error_list(errors)] if with_ids else [])])
