import json
from pathlib import Path

import click

from chartsift.store.project import Project
from chartsift.store.report.sections.evaluation import cautions
from chartsift.store.report.sections.side_by_side import side_by_side_tables
from chartsift.store.review.scope import Scope
from chartsift.store.workflows.results.evaluate import evaluate
from chartsift.store.workflows.results.evaluation_json import side_by_side_json
from chartsift.store.workflows.results.side_by_side import Pairing, ablation, last_two, rules_and_model, side_by_side
from chartsift.tui.commands.options.evaluation import against_option
from chartsift.tui.commands.options.scope import scope_options
from chartsift.tui.console import json_option, print_grids, project_argument, say


@click.command()
@project_argument
@click.argument("runs", metavar="[A B]", nargs=-1)
@click.option("--ablation", "by_text", is_flag=True, help="One model on the full text, then on summaries.")
@click.option("--rules-and-model", "by_method", is_flag=True, help="The latest rules run, then the latest model run.")
@against_option
@scope_options
@json_option
def command(
    path: Path, runs: tuple[str, ...], by_text: bool, by_method: bool, against: str, scope: Scope, as_json: bool
) -> None:
    """Put two runs side by side: what B fixed and broke since A. They are the last two unless named."""
    if len(runs) not in (0, 2) or bool(runs) + by_text + by_method > 1:
        raise click.UsageError("Name two runs, or give one of --ablation and --rules-and-model")
    with Project(path) as project:
        find = ablation if by_text else rules_and_model if by_method else last_two
        first, second = Pairing(*runs) if runs else find(project)
        both = side_by_side(project, first, evaluate(project, second, against, scope))
    if as_json:
        click.echo(json.dumps(side_by_side_json(both), indent=2))
    else:
        print_grids(side_by_side_tables(both))
    for line in dict.fromkeys([*both.first.notices, *cautions(both.second)]):
        say(line)
