import sys
from pathlib import Path

import click

from chartsift.store.project import Project
from chartsift.store.workflows.questions.add_questions import add_questions, add_text
from chartsift.tui.console import project_argument, say


@click.command()
@project_argument
@click.argument("what", metavar="n2c2|ps|FILE")
@click.option("--trial", metavar="NAME", help="Name the trial, or make one of your own criteria.")
def command(path: Path, what: str, trial: str | None) -> None:
    """Add the 13 n2c2 criteria, performance status, your own criteria or a trial.

    FILE holds criteria in TOML or a table, studies in ClinicalTrials.gov JSON, or a trial's eligibility text.
    With - as FILE, it is read from standard input.
    """
    with Project(path) as project:
        say(add_text(project, sys.stdin.read(), None, trial) if what == "-" else add_questions(project, what, trial))
