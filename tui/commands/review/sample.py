from pathlib import Path
from typing import Any

import click

from chartsift.engine.records import Basis
from chartsift.engine.stats.sample_size import size_for_margin
from chartsift.store.project import Project
from chartsift.store.review.samples import Design
from chartsift.store.workflows.review.draw_sample import draw_sample
from chartsift.store.workflows.review.samples import sample_status
from chartsift.store.workflows.review.suggest_size import EXPECTED, MARGIN
from chartsift.tui.console import progress_bar, project_argument, say
from chartsift.tui.views.samples import describe_sample

BASES = [basis.value for basis in Basis if basis is not Basis.REVIEWER]


@click.command()
@project_argument
@click.argument("name")
@click.option("--size", default=size_for_margin(MARGIN, EXPECTED), show_default=True, help="sample-size suggests one.")
@click.option("--seed", default=1, show_default=True, help="The same seed draws the same sample.")
@click.option("--question", "questions", metavar="ID", multiple=True, help="May be repeated.  [default: all but ECOG]")
@click.option("--double", is_flag=True, help="Two people review it, blind, before it has gold.")
@click.option("--stratify", "stratified", is_flag=True, help="Draw equally many of each predicted value.")
@click.option("--basis", type=click.Choice(BASES), help="Draw only from the cases answered on this basis.")
@click.option("--run", metavar="NAME", help="Whose predictions --stratify and --basis use.  [default: the latest run]")
@click.option("--cohort", metavar="NAME", help="Draw from this cohort alone.")
@click.option("--any-note", is_flag=True, help="ECOG: draw from all notes, not one with a keyword for each patient.")
@click.option("--test", metavar="PERCENT", default=0.0, help="Split by patient, with this much in the test split.")
def command(path: Path, name: str, basis: str | None, test: float, **design: Any) -> None:
    """Draw a named sample of patients or, for ECOG, of notes."""
    with Project(path) as project, progress_bar("Drawing") as progress:
        wanted = Design(basis=Basis(basis) if basis else None, test_share=test / 100, **design)
        status = sample_status(project, draw_sample(project, name, wanted, progress=progress))
    say(describe_sample(status, with_design=True))
