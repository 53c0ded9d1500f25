"""A criterion while it is edited: how it reads, and what its terms find."""

from functools import partial
from typing import NamedTuple

from chartsift.engine.eligibility.criteria import Criterion
from chartsift.engine.eligibility.tuning import follows_wording, reworded
from chartsift.store.project import Project
from chartsift.store.workflows.edit_criterion import Revision, read_criterion, save_criterion
from chartsift.store.workflows.progress import Listener, unheard
from chartsift.store.workflows.term_counts import Sought, TermCounts, count_terms, project_terminology
from chartsift.store.workflows.term_tree import TermTree


class Draft(NamedTuple):
    criterion: Criterion
    """As it would be saved."""
    tree: TermTree
    follows_wording: bool


def read_draft(project: Project, criterion: Criterion, wording: str, counts: TermCounts | None) -> Draft:
    """`counts` are used again if the criterion still seeks the same."""
    read = partial(read_criterion, project)
    criterion = reworded(criterion, wording, read)
    reading = read(criterion)
    if not counts or counts.sought != Sought.by(reading):
        counts = count_terms(project, Sought.by(reading))
    return Draft(criterion, TermTree(reading, project_terminology(project), counts), follows_wording(criterion, read))


def save_draft(
    project: Project, criterion: Criterion, wording: str, run: str | None, *, progress: Listener = unheard
) -> Revision:
    criterion = reworded(criterion, wording, partial(read_criterion, project))
    return save_criterion(project, criterion, run, progress=progress)
