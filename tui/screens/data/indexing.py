"""Keeping the search index up to date, in the background."""

from chartsift.store.corpus.search import count_unindexed
from chartsift.store.workflows.data.search import index_notes
from chartsift.tui.shell import Shell

TITLE = "Indexing for search"


def start_indexing(app: Shell) -> None:
    if count_unindexed(app.project) and not any(job.title == TITLE for job in app.jobs):
        app.start_job(TITLE, index_notes, on_done=lambda _: None)
