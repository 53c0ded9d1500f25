from pathlib import Path

import click

from chartsift.store.project import Project
from chartsift.store.workflows.review.suggest_size import EXPECTED, MARGIN, suggest_size
from chartsift.tui.console import progress_bar, project_argument


@click.command()
@project_argument
@click.option("--question", metavar="ID", help="What the sample is for.  [default: all criteria]")
@click.option("--cohort", metavar="NAME", help="Draw from this cohort alone.")
@click.option("--margin", metavar="POINTS", default=MARGIN * 100, show_default=True, help="Half the 95% interval.")
@click.option("--expected", metavar="PERCENT", default=EXPECTED * 100, show_default=True, help="The likely accuracy.")
def command(path: Path, question: str | None, cohort: str | None, margin: float, expected: float) -> None:
    """Suggest a sample's size, from the interval wanted and from the notes' vocabulary."""
    with Project(path) as project, progress_bar("Reading") as progress:
        questions = (question,) if question else ()
        suggestion = suggest_size(project, questions, cohort, margin / 100, expected / 100, progress=progress)
    click.echo(suggestion)
