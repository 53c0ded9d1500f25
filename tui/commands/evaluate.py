import json
from pathlib import Path

import click

from chartsift.store.project import Project
from chartsift.store.sources import GOLD
from chartsift.store.workflows.evaluate import evaluate
from chartsift.tui.console import print_grids, project_argument, say
from chartsift.tui.reports.evaluation import evaluation_grids


@click.command()
@project_argument
@click.argument("source", required=False)
@click.option("--against", metavar="SOURCE", default=GOLD, show_default=True, help="What counts as the truth.")
@click.option("--json", "as_json", is_flag=True, help="Print the figures as JSON.")
def command(path: Path, source: str | None, against: str, as_json: bool) -> None:
    """Score a run or a reviewer. SOURCE is the latest run unless named."""
    with Project(path) as project:
        evaluation = evaluate(project, source, against)
    say(f"{evaluation.source.name} against {evaluation.against.name}")
    if as_json:
        click.echo(json.dumps(evaluation.as_json(), indent=2))
    else:
        print_grids(evaluation_grids(evaluation))
    if evaluation.left_out:
        say(f"Left out: {evaluation.left_out}")
