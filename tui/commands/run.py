import datetime
import sys
from pathlib import Path

import click

from chartsift.engine.llm.endpoint import Endpoint
from chartsift.engine.llm.settings import ModelSettings
from chartsift.store.project import Project
from chartsift.store.sources import RunSettings
from chartsift.store.workflows.run import RunRequest, run
from chartsift.tui.console import progress_bar, project_argument, say

FINISHED_WITH_FAILURES = 3


@click.command()
@project_argument
@click.option("--name", help="A name that exists continues that run.  [default: named for its method]")
@click.option("--question", "questions", metavar="ID", multiple=True, help="Ask only this question. May be repeated.")
@click.option("--workers", metavar="N", type=click.IntRange(1), help="Processes to use.  [default: one a core]")
@click.option("--as-of", metavar="DATE", type=click.DateTime(["%Y-%m-%d"]), help="The day that counts as now.")
@click.option("--model", help="Ask this model in place of the rules.")
@click.option("--base-url", metavar="URL", help="The model's OpenAI-compatible endpoint.")
@click.option("--key-variable", metavar="NAME", help="The environment variable that holds the endpoint's key.")
@click.option("--allow-host", "hosts", metavar="HOST", multiple=True, help="Agree to send note text to this host.")
@click.option("--full-text", is_flag=True, help="Send the model whole charts in place of summaries.")
def command(
    path: Path,
    name: str | None,
    questions: tuple[str, ...],
    workers: int | None,
    as_of: datetime.datetime | None,
    model: str | None,
    base_url: str | None,
    key_variable: str | None,
    hosts: tuple[str, ...],
    full_text: bool,
) -> None:
    """Answer the questions. Exits 3 if some answers failed."""
    if bool(model) != bool(base_url) or (full_text and not model):
        raise click.UsageError("A model needs both --model and --base-url")
    asked = ModelSettings(Endpoint(model, base_url, key_variable), full_text) if model and base_url else None
    request = RunRequest(name, RunSettings(as_of.date() if as_of else None, asked), questions, workers, hosts)
    with Project(path) as project, progress_bar("Running") as progress:
        report = run(project, request, progress=progress)
    say(report)
    if report.failed:
        sys.exit(FINISHED_WITH_FAILURES)
