from pathlib import Path

import click

from chartsift.engine.eligibility.criteria_file import criterion_toml
from chartsift.engine.errors import ChartsiftError
from chartsift.engine.questions.question import Variable
from chartsift.store.project import Project
from chartsift.store.workflows.questions.try_variable import project_variables, try_variable
from chartsift.tui.console import project_argument, say
from chartsift.tui.display import printable


@click.command()
@project_argument
@click.argument("what", metavar="ID_OR_QUESTION")
def command(path: Path, what: str) -> None:
    """Show a variable with all that is derived for it, and the values that it finds. Nothing is stored."""
    if not what.strip():
        raise ChartsiftError("Give a variable's id, or a question such as Ejection fraction")
    with Project(path) as project:
        known = (each.variable() for each in project_variables(project) if each.id.casefold() == what.casefold())
        tried = try_variable(project, next(known, None) or Variable("NEW", what))
    click.echo(printable(criterion_toml(tried.question.variable())), nl=False)
    say(f"{tried.reading}\n{tried.spread}")
