from pathlib import Path

import click

from chartsift.store.project import Project
from chartsift.store.workflows.data.status import run_statuses, status
from chartsift.tui.console import print_grids, project_argument
from chartsift.tui.display import printable
from chartsift.tui.views.status import NEXT_STEPS, corpus_line, question_table, run_table


@click.command()
@project_argument
def command(path: Path) -> None:
    """Show a project's questions and runs, and the next step."""
    with Project(path) as project:
        now, runs = status(project, of_every_run=True), run_statuses(project)
    click.echo(printable("\n".join(filter(None, [f"{path}: {corpus_line(now)}", now.screened, now.notice]))) + "\n")
    print_grids(grid for grid in (question_table(now), run_table(runs)) if grid.rows)
    click.echo(f"Next: {NEXT_STEPS[now.next_step]}")
