import json
from pathlib import Path

import click

from chartsift.store.project import Project
from chartsift.store.review.samples import Sample, delete_sample, get_sample, is_under_review, list_members
from chartsift.store.workflows.review.samples import sample_statuses
from chartsift.tui.console import print_grids, project_argument, say
from chartsift.tui.views.samples import sample_table


@click.command()
@project_argument
@click.option("--delete", metavar="NAME", help="Delete this sample. Its labels stay.")
@click.option("--members", metavar="NAME", help="Print this sample's members, one JSON object a line.")
def command(path: Path, delete: str | None, members: str | None) -> None:
    """List the samples, and how far each reviewer has come."""
    with Project(path) as project:
        if members:
            _print_members(project, get_sample(project, members))
        elif delete:
            delete_sample(project, get_sample(project, delete))
            say(f"Deleted the sample {delete}. Its labels stay")
        elif statuses := sample_statuses(project):
            print_grids([sample_table(statuses)])
        else:
            say("There are no samples yet. `chartsift sample` draws one")


def _print_members(project: Project, sample: Sample) -> None:
    hidden = {}
    if sample.design.stratified and is_under_review(project, sample):
        hidden = {"stratum": None, "weight": None}
        say("Strata and weights would tell the predictions, so they are null until the double review is done")
    for member in list_members(project, sample):
        click.echo(json.dumps(member._asdict() | hidden))
