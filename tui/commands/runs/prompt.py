from pathlib import Path

import click

from chartsift.engine.errors import ChartsiftError
from chartsift.engine.questions.question import Unit
from chartsift.store.answers.log import get_answer
from chartsift.store.answers.questions import get_question
from chartsift.store.answers.sources import get_source, latest_model_run
from chartsift.store.models.exchanges import get_exchange
from chartsift.store.project import Project
from chartsift.tui.console import project_argument
from chartsift.tui.views.exchange import exchange_text


@click.command()
@project_argument
@click.argument("question")
@click.argument("patient")
@click.argument("note", required=False)
@click.option("--source", metavar="RUN", help="[default: the latest run with a model]")
def command(path: Path, question: str, patient: str, note: str | None, source: str | None) -> None:
    """Print the exact prompt and reply behind a model's answer."""
    with Project(path) as project:
        run = get_source(project, source) if source else latest_model_run(project)
        if not run:
            raise ChartsiftError("No run has asked a model")
        asked = get_question(project, question)
        if asked.unit is not Unit.of(note):
            raise ChartsiftError(f"{asked.id} is answered for each {asked.unit}")
        stored = get_answer(project, run, asked, patient, note)
        if not stored:
            raise ChartsiftError(f"{run.name} has not answered {asked.id} for {note or patient}")
        if not stored.answer.trace.exchange:
            raise ChartsiftError(f"That answer needed no call to a model: its basis is {stored.answer.basis}")
        click.echo(exchange_text(get_exchange(project, stored.answer.trace.exchange)).plain)
