"""Which counts of patients a report hides: those from 1 to 10, and those from which one could be worked out."""

from collections.abc import Sequence

from chartsift.store.report.document import FlowStep
from chartsift.store.report.tables import Cell

LARGEST_HIDDEN = 10
HIDDEN = Cell("hidden", "muted", right=True)


def is_small(*counts: int) -> bool:
    return any(0 < count <= LARGEST_HIDDEN for count in counts)


def rows_to_hide(rows: Sequence[Sequence[int]]) -> set[int]:
    """A column's total gives the sum of its hidden cells, so the least of the others join them until none is small."""
    hidden = {place for place, row in enumerate(rows) if is_small(*row)}
    for place in sorted(range(len(rows)), key=lambda place: sum(rows[place])):
        if is_small(*map(sum, zip(*(rows[each] for each in hidden), strict=True))):
            hidden.add(place)
    return hidden


def hidden_steps(steps: Sequence[FlowStep]) -> list[FlowStep]:
    """From the last step back, as the tables that follow a flow repeat its last size."""
    shown: list[FlowStep] = []
    for label, size, left_out in reversed(steps):
        later = [step.size for step in shown if step.size is not None]
        if size is None or is_small(size, *(size - each for each in later)):
            size = None
        if size is None or (shown and shown[-1].size is None) or is_small(*(count or 0 for _, count in left_out)):
            # That there is a reason at all says something of the few who have it.
            left_out = [("left out", None)] if left_out else []
        shown.append(FlowStep(label, size, left_out))
    return shown[::-1]
