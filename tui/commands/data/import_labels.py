from pathlib import Path

import click

from chartsift.store.project import Project
from chartsift.store.review.reviewers import check_reviewer
from chartsift.store.workflows.data.import_labels import import_labels
from chartsift.tui.commands.options.imports import dry_run_option, rejected_option
from chartsift.tui.commands.options.reviewer import new_reviewer_option
from chartsift.tui.console import finish_import, progress_bar, project_argument


@click.command()
@project_argument
@click.argument("file", type=click.Path(exists=True, path_type=Path))
@click.option("--reviewer", metavar="NAME", help="Whose labels these are.  [default: the reference]")
@new_reviewer_option
@click.option("--annotator", metavar="WHO", help="Take only this person's, from a file that holds several people's.")
@dry_run_option
@rejected_option
def command(
    path: Path,
    file: Path,
    reviewer: str | None,
    new_reviewer: bool,
    annotator: str | None,
    dry_run: bool,
    rejected: Path | None,
) -> None:
    """Import labels.

    FILE is a long table (patient_id, note_id, question, value), a wide one with a column for each question, Label
    Studio's JSON, or n2c2 XML or a folder of it.
    """
    with Project(path) as project, progress_bar("Importing") as progress:
        check_reviewer(project, reviewer, is_new=new_reviewer)
        reports = import_labels(
            project, file, reviewer, annotator=annotator, dry_run=dry_run, rejected=rejected, progress=progress
        )
    finish_import(reports)
