"""Keeping the search index up to date, in the background."""

from typing import TYPE_CHECKING

from chartsift.store.corpus.search import count_unindexed
from chartsift.store.workflows.data.search import index_notes

if TYPE_CHECKING:
    from chartsift.tui.app import Chartsift

TITLE = "Indexing for search"


def start_indexing(app: "Chartsift") -> None:
    if count_unindexed(app.project) and not any(job.title == TITLE for job in app.jobs):
        app.start_job(TITLE, index_notes, on_done=lambda _: None)
