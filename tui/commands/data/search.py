import json
from pathlib import Path

import click

from chartsift.engine.plurals import counted
from chartsift.store.corpus.search import count_matches
from chartsift.store.corpus.search_words import SearchWords
from chartsift.store.project import Project
from chartsift.store.workflows.data.search import PAGE, index_notes, search
from chartsift.tui.console import progress_bar, project_argument, say
from chartsift.tui.display import one_line
from chartsift.tui.views.search import snippet

LEAD = 40


@click.command()
@project_argument
@click.argument("words", nargs=-1, required=True)
@click.option("--limit", type=click.IntRange(1), default=PAGE, show_default=True, help="How many notes to list.")
@click.option("--ranked", is_flag=True, help="List the best matches first, which is slower.")
@click.option("--json", "as_json", is_flag=True, help="Print one JSON object a line.")
def command(path: Path, words: tuple[str, ...], limit: int, ranked: bool, as_json: bool) -> None:
    """List the notes that hold all of WORDS. Notes not yet indexed are indexed first."""
    wanted = SearchWords(" ".join(words))
    with Project(path) as project:
        with progress_bar("Indexing") as progress:
            index_notes(project, progress=progress)
        hits = search(project, wanted, limit=limit, ranked=ranked)
        for hit in hits:
            cells = (one_line(cell).plain for cell in (*hit[:2], hit.date or "", snippet(hit, LEAD)))
            click.echo(json.dumps(hit._asdict(), default=str) if as_json else "\t".join(cells))
        total = count_matches(project, wanted) if len(hits) == limit else len(hits)
    say(counted(total, "note") + (f", of which {len(hits):,} are listed" if total > len(hits) else ""))
