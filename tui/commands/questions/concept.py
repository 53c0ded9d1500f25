from pathlib import Path

import click
from rich.console import Console

from chartsift.engine.terminology.builtin import builtin_terminology
from chartsift.store.answers.terminology import setup_of
from chartsift.store.project import Project
from chartsift.store.workflows.questions.terminology import look_up
from chartsift.tui.theme import TERMINAL_STYLES
from chartsift.tui.views.concept import concept_facts, tree_lines


@click.command()
@click.argument("words", metavar="TERM", nargs=-1, required=True)
@click.option("--project", "path", type=click.Path(dir_okay=False, path_type=Path), help="Use its terminology.")
@click.option("--depth", type=click.IntRange(0, 20), default=3, show_default=True, help="Levels of the tree to print.")
def command(words: tuple[str, ...], path: Path | None, depth: int) -> None:
    """Look up a concept by a term or code, and print its tree."""
    if path:
        with Project(path) as project:
            terminology = setup_of(project).terminology()
    else:
        terminology = builtin_terminology()
    concept = look_up(terminology, " ".join(words))
    console = Console(theme=TERMINAL_STYLES)
    console.print(concept_facts(terminology, concept))
    for line in tree_lines(terminology, concept, depth):
        console.print(line, soft_wrap=True)
