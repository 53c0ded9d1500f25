from pathlib import Path

import click

from chartsift.store.answers.terminology import setup_of
from chartsift.store.project import Project
from chartsift.store.workflows.questions.terminology import load_snomed, remove_snomed, use_dictionary, use_medcat
from chartsift.tui.console import progress_bar, project_argument, say
from chartsift.tui.display import printable

_PATH = click.Path(exists=True, path_type=Path)


@click.command()
@project_argument
@click.option("--snomed", type=_PATH, help="Load SNOMED CT from an RF2 snapshot or a UMLS release: a zip or a folder.")
@click.option("--built-in", is_flag=True, help="Remove SNOMED CT from the project.")
@click.option("--medcat", is_flag=True, help="Annotate with MedCAT, by a pack built from the project's terminology.")
@click.option("--pack", type=_PATH, help="Annotate with this MedCAT model pack. Loading a pack runs its code.")
@click.option("--dictionary", is_flag=True, help="Annotate with the dictionary again.")
def command(path: Path, snomed: Path | None, built_in: bool, medcat: bool, pack: Path | None, dictionary: bool) -> None:
    """Show or change how a project finds concepts."""
    if snomed and built_in:
        raise click.UsageError("Give --snomed or --built-in, not both")
    if dictionary and (medcat or pack):
        raise click.UsageError("Give --dictionary or MedCAT, not both")
    with Project(path) as project:
        if dictionary:
            say(use_dictionary(project))
        if built_in:
            say(remove_snomed(project))
        if snomed:
            with progress_bar("Loading") as progress:
                account = load_snomed(project, snomed, progress=progress)
            say(account)
        if medcat or pack:
            say(use_medcat(project, pack))
        click.echo(printable(str(setup_of(project))))
