import shutil
import sys
from pathlib import Path

import click
from rich.text import Text

from chartsift.engine.eligibility.criteria_file import criterion_toml
from chartsift.engine.eligibility.tuning import follows_wording, from_wording, listed, reworded
from chartsift.engine.llm.endpoint import Endpoint
from chartsift.engine.questions.criteria import Criterion
from chartsift.store.answers.questions import current_questions
from chartsift.store.project import Project
from chartsift.store.workflows.questions.edit_criterion import (
    get_criterion,
    passed_over,
    protocol_words,
    read_criterion,
    save_criterion,
    term_parts,
    with_term,
)
from chartsift.store.workflows.questions.model_reading import read_by_model
from chartsift.store.workflows.questions.term_counts import Sought, count_terms
from chartsift.store.workflows.questions.term_tree import term_tree
from chartsift.tui.commands.options.model import endpoint_options
from chartsift.tui.console import print_grids, progress_bar, project_argument, say
from chartsift.tui.display import printable
from chartsift.tui.views.criteria import (
    MOVED_HEADINGS,
    beside_the_model,
    example_text,
    moved_cells,
    node_count,
    node_name,
    reading,
)
from chartsift.tui.views.grid import Grid

MOST_CASES_LISTED = 200
SOME_FAILED = 3


@click.group()
def command() -> None:
    """See how a criterion was read, and edit it."""


@command.command()
@project_argument
@click.argument("what", metavar="ID|WORDING")
@click.option("--all-notes", is_flag=True, help="Count in every note.  [default: a sample of a large corpus]")
@click.option("--toml", is_flag=True, help="Print only its fields, as add-questions reads them.")
def show(path: Path, what: str, all_notes: bool, toml: bool) -> None:
    """A criterion's reading, its terms' counts in this corpus, and sample sentences.

    Give a wording in quotes to try it without adding it.
    """
    with Project(path) as project:
        is_wording = len(what.split()) > 1 and what not in {question.id for question in current_questions(project)}
        criterion = Criterion(id="NEW", question=what) if is_wording else get_criterion(project, what)
        read = read_criterion(project, criterion)
        if toml:
            click.echo(printable(criterion_toml(read)), nl=False)
            return
        with progress_bar("Counting") as progress:
            counts = count_terms(project, Sought.by(read), whole=all_notes, progress=progress)
        tree, original = term_tree(project, criterion, counts), protocol_words(project, criterion)
    click.echo(f"{printable(read.id)}: {printable(read.question)}\n\n{reading(read, original).plain}\n")
    width = shutil.get_terminal_size((160, 24)).columns
    table = Grid(f"Mentions in {counts.extent}", ["Concept or term", "Mentions", "Sample sentence"])
    for node, indent in tree.walk(lambda node: tree.count(node) > 0):
        examples = tree.examples(node) if node.term or node.is_added else []
        sentence = example_text(examples[0], 30) if examples else Text()
        sentence.truncate(max(70, width - 60), overflow="ellipsis")
        table.rows.append([Text("  " * indent) + node_name(tree, node), node_count(tree, node), sentence])
    print_grids([table] * bool(table.rows))


@command.command()
@project_argument
@click.argument("id_", metavar="ID")
@click.option("--wording", metavar="TEXT", help="Ask it in these words.")
@click.option("--reread", is_flag=True, help="Drop its fields, and derive them from the wording.")
@click.option("--add-term", "terms", metavar="TERM", multiple=True, help="Look for these words too.")
@click.option("--add-concept", "concepts", metavar="NAME", multiple=True, help="Look for this concept too.")
@click.option("--leave-out", metavar="NAME", multiple=True, help="Leave out a concept and those under it.")
@click.option("--leave-out-term", metavar="TERM", multiple=True, help="Leave out one term.")
@click.option("--part", metavar="N", type=click.IntRange(1), help="The part to add to, if it has several.")
def edit(
    path: Path,
    id_: str,
    wording: str | None,
    reread: bool,
    terms: tuple[str, ...],
    concepts: tuple[str, ...],
    leave_out: tuple[str, ...],
    leave_out_term: tuple[str, ...],
    part: int | None,
) -> None:
    """Save a new version, ask the rules again, and list what was fixed and what broke."""
    with Project(path) as project:
        criterion = from_wording(get_criterion(project, id_)) if reread else get_criterion(project, id_)
        if wording and wording.strip():
            if not follows_wording(criterion):
                say("Its fields are set, so the wording does not change them. --reread derives them")
            criterion = reworded(criterion, wording)
            say(reading(read_criterion(project, criterion), protocol_words(project, criterion)).plain)
        if terms or concepts:
            read = read_criterion(project, criterion)
            if len(parts := term_parts(read)) > 1 and not part:
                listing = "; ".join(f"{place + 1} {name}" for place, name in parts.items())
                raise click.UsageError(f"Say which --part it counts as: {printable(listing)}")
            place = part - 1 if part else next(iter(parts), 0)
            for name in (*concepts, *terms):
                criterion = with_term(project, criterion, name, place, concept=name in concepts)
            if caution := passed_over(read):
                say(caution)
        for name in leave_out:
            criterion = listed(criterion, "leave_out", name)
        for name in leave_out_term:
            criterion = listed(criterion, "leave_out_terms", name)
        with progress_bar("Running") as progress:
            revision = save_criterion(project, criterion, progress=progress)
    say(revision)
    if revision.moved:
        print_grids(
            [Grid("Changed answers", MOVED_HEADINGS, list(map(moved_cells, revision.moved[:MOST_CASES_LISTED])))]
        )
    if len(revision.moved) > MOST_CASES_LISTED:
        say(f"These are the first {MOST_CASES_LISTED} of {len(revision.moved):,}")


@command.command("read")
@project_argument
@click.argument("ids", metavar="[ID]...", nargs=-1)
@click.option("--trial", metavar="ID", help="Read this trial's criteria.")
@endpoint_options
@click.option("--accept", is_flag=True, help="Save each usable reading without asking.")
def read_with_model(
    path: Path, ids: tuple[str, ...], trial: str | None, endpoint: Endpoint | None, hosts: tuple[str, ...], accept: bool
) -> None:
    """Have a model turn wording into fields, which the rules then use. No patient's text is sent.

    Exits 3 if a reply could not be used.
    """
    if not endpoint or not (ids or trial):
        raise click.UsageError("Name criteria or a --trial, and a model with --model and --base-url")
    with Project(path) as project:
        with progress_bar("Reading") as progress:
            readings = read_by_model(project, endpoint, hosts, ids=ids, trial=trial, progress=progress)
        for each in readings:
            click.echo(f"{beside_the_model(each).plain}\n")
            if each.proposed and (accept or (sys.stdin.isatty() and click.confirm("Save the model's reading?"))):
                say(save_criterion(project, each.proposed))
    if not (accept or sys.stdin.isatty()):
        say("Nothing was saved. --accept saves these readings, with no new call")
    if not all(each.proposed for each in readings):
        sys.exit(SOME_FAILED)
