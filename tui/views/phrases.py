"""The phrase tree as text."""

from collections.abc import Iterator, Sequence

from rich.text import Text

from chartsift.engine.performance.phrases import NUMBER, Branch
from chartsift.engine.plurals import counted
from chartsift.store.report.sections.quality import percent
from chartsift.store.report.tables import number
from chartsift.store.workflows.study.phrases import Phrases
from chartsift.tui.display import one_line
from chartsift.tui.views.grid import Grid


def phrases_caption(phrases: Phrases) -> str:
    found = f"{counted(phrases.mentions, 'mention')} in the {counted(phrases.notes, 'note')} of {phrases.cohort}"
    return f"{found}, as the rules read them. {NUMBER} stands for a number."


def branch_label(branch: Branch) -> Text:
    """What the branch adds to its parent stands out."""
    label = one_line(branch.label)
    label.stylize("muted", 0, branch.shared)
    return label


def phrases_grid(phrases: Phrases) -> Grid:
    grid = Grid("Phrase tree", ["Phrase", "Mentions", "Share"], caption=phrases_caption(phrases))
    for root in phrases.roots:
        for guide, branch in (("", root), *_below(root.branches, "")):
            share = Text(percent(branch.count / phrases.mentions), justify="right")
            grid.rows.append([Text.assemble((guide, "faint"), branch_label(branch)), number(branch.count), share])
    return grid


def _below(branches: Sequence[Branch], guide: str) -> Iterator[tuple[str, Branch]]:
    for branch in branches:
        is_last = branch is branches[-1]
        yield guide + ("└ " if is_last else "├ "), branch
        yield from _below(branch.branches, guide + ("  " if is_last else "│ "))
