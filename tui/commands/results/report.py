from pathlib import Path

import click

from chartsift.store.project import Project
from chartsift.store.report.findings import Subject
from chartsift.store.report.paper import Disclosure, write_paper
from chartsift.store.review.scope import Scope
from chartsift.tui.commands.options.evaluation import against_option
from chartsift.tui.commands.options.scope import scope_options
from chartsift.tui.console import progress_bar, project_argument, say


@click.command()
@project_argument
@click.argument("out", type=click.Path(path_type=Path))
@click.option("--source", metavar="NAME", help="What to score.  [default: the latest run with labels]")
@against_option
@click.option("--baseline", metavar="NAME", help="Another run, to put beside it.")
@scope_options
@click.option("--with-ids", is_flag=True, help="List each error, with its patient and note.")
@click.option("--with-text", is_flag=True, help="List each error with quotes from the notes too.")
@click.option("--with-small-counts", is_flag=True, help="Show counts of patients from 1 to 10.")
@click.option("--force", is_flag=True, help="Replace OUT if it exists.")
def command(
    path: Path,
    out: Path,
    source: str | None,
    against: str,
    baseline: str | None,
    scope: Scope,
    with_ids: bool,
    with_text: bool,
    with_small_counts: bool,
    force: bool,
) -> None:
    """Write the tables, plots and methods for a paper.

    OUT is a .html or .md file. A name with no ending is a folder, and gets each table as CSV.
    """
    disclosure = Disclosure.TEXT if with_text else Disclosure.IDS if with_ids else Disclosure.NOTHING
    with Project(path) as project, progress_bar("Writing") as progress:
        subject = Subject(source, against, scope, baseline)
        account = write_paper(
            project, out, subject, disclosure, small_counts=with_small_counts, force=force, progress=progress
        )
    say(account)
