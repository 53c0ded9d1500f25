import json
from pathlib import Path

import click
from rich.console import Console

from chartsift.store.project import Project
from chartsift.store.workflows.study.timeline import patient_timeline
from chartsift.tui.commands.options.study import plan_with, run_option
from chartsift.tui.console import json_option, print_grids, project_argument
from chartsift.tui.theme import TERMINAL_STYLES
from chartsift.tui.views.timeline import chart_legend, timeline_chart, timeline_grid

CHART_WIDTH = 72


@click.command()
@project_argument
@click.argument("patient")
@run_option
@json_option
def command(path: Path, patient: str, run: str | None, as_json: bool) -> None:
    """Chart a patient's performance status over time."""
    with Project(path) as project:
        timeline = patient_timeline(project, plan_with(project, run=run), patient)
    if as_json:
        click.echo(json.dumps(timeline.as_json(), indent=2))
        return
    print_grids([timeline_grid(timeline)])
    Console(theme=TERMINAL_STYLES).print(timeline_chart(timeline, CHART_WIDTH), chart_legend(timeline), sep="\n")
