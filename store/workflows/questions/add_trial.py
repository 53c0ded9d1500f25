"""Adding a trial, or an amendment of one."""

import re
from collections.abc import Iterator, Sequence
from itertools import count

from chartsift.engine.errors import ChartsiftError
from chartsift.engine.questions.criteria import Criterion
from chartsift.engine.trials.outlook import Weight
from chartsift.engine.trials.trial import Protocol
from chartsift.store.project import Project
from chartsift.store.trials.protocols import Trial, TrialItem, list_trials, put_trial, trial_items
from chartsift.store.workflows.questions.term_counts import project_terminology

LONGEST_NAME = 40


def trial_name(typed: str) -> str:
    """A name that can start its criteria's ids."""
    name = re.sub(r"[^\w.]+", "-", typed).strip("-.")
    if not 0 < len(name) <= LONGEST_NAME:
        raise ChartsiftError(f"A trial needs a name of 1 to {LONGEST_NAME} letters and digits")
    return name


def enter_protocol(project: Project, protocol: Protocol, taken: set[str]) -> list[Criterion]:
    """Store the trial, and return the criteria that it lacks. `taken` holds the ids of the project's questions.

    In an amendment, an item whose text is unchanged keeps its id, edits, labels and weight, wherever it has moved.
    One that differs becomes a new version of the item that stood in its place, if that item is gone.
    """
    known = _known(project, protocol.id)
    name = known.id if known else protocol.id
    earlier = trial_items(project, name)
    unchanged = {(item.role, item.text): item for item in reversed(earlier)}
    kept = [unchanged.pop((item.role, item.text), None) for item in protocol.items]
    in_use = {item.question for item in kept if item}
    taken = taken - {item.question for item in earlier}
    items, criteria = [], []
    protocol = protocol if protocol.conditions else protocol.with_conditions(project_terminology(project))
    for place, (item, same) in enumerate(zip(protocol.items, kept, strict=True)):
        if same:
            items.append(same)
            continue
        number = sum(other.role == item.role for other in protocol.items[: place + 1])
        id_ = next(id_ for id_ in _ids(name, item.role, number) if id_ not in taken and id_ not in in_use)
        in_use.add(id_)
        items.append(TrialItem(id_, item.text, item.role, Weight.CHECK_ONLY if item.conditional else Weight.ORDINARY))
        criteria.append(protocol.criterion(item, id_))
    # Pasted text has no title or limits, and does not take away those of the registry's record.
    described = known if known and not protocol.title else Trial(name, protocol.title, protocol.limits)
    put_trial(project, described, items)
    return criteria


def group_as_trial(project: Project, name: str, criteria: Sequence[Criterion]) -> None:
    """Make a trial of criteria that have ids of their own."""
    trial = _known(project, name) or Trial(name)
    weights = {item.question: item.weight for item in trial_items(project, name)}
    items = [TrialItem(c.id, c.question, c.role, weights.get(c.id, Weight.ORDINARY)) for c in criteria]
    put_trial(project, trial, items)


def _known(project: Project, name: str) -> Trial | None:
    return next((trial for trial in list_trials(project) if trial.id.casefold() == name.casefold()), None)


def _ids(name: str, role: str, first: int) -> Iterator[str]:
    return (f"{name}-{role[0].upper()}{number}" for number in count(first))
