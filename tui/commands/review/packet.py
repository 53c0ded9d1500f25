from pathlib import Path

import click

from chartsift.store.project import Project
from chartsift.store.review.reviewers import check_reviewer
from chartsift.store.workflows.review.make_packet import make_packet
from chartsift.tui.commands.options.reviewer import new_reviewer_option
from chartsift.tui.console import progress_bar, project_argument, say


@click.command()
@project_argument
@click.argument("sample")
@click.argument("out", type=click.Path(dir_okay=False, path_type=Path))
@click.option("--reviewer", metavar="NAME", required=True, help="Who will label it.")
@new_reviewer_option
def command(path: Path, sample: str, out: Path, reviewer: str, new_reviewer: bool) -> None:
    """Write a sample's charts, with no one's answers, for a reviewer on another computer."""
    with Project(path) as project, progress_bar("Packing") as progress:
        check_reviewer(project, reviewer, is_new=new_reviewer)
        written = make_packet(project, sample, reviewer, out, progress=progress)
    say(written)
