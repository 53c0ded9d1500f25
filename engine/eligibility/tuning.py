"""Small edits to a criterion that has been read: ticking a concept or term off, adding one, rewording it."""

from collections.abc import Callable
from typing import Literal, TypeVar

from msgspec.structs import replace

from chartsift.engine.eligibility.criteria import Condition, Criterion

Listing = Literal["concepts", "leave_out", "terms", "leave_out_terms"]
Read = Callable[[Criterion], Criterion]
_C = TypeVar("_C", bound=Condition)
_TICKS: tuple[Listing, ...] = ("leave_out", "terms", "leave_out_terms")


def listed(read: Criterion, part: int, listing: Listing, name: str) -> Criterion:
    """With a name added to a list of one of its leaves. A criterion that has none becomes one."""
    leaves = list(read.leaves())
    leaf = leaves[part] if leaves else read
    names = getattr(leaf, listing)
    if name.casefold() in map(str.casefold, names):
        return read
    return _with_leaf(read, leaf, replace(leaf, **{listing: (*names, name)}))


def unlisted(read: Criterion, part: int, listing: Listing, is_meant: Callable[[str], bool]) -> Criterion:
    leaves = list(read.leaves())
    leaf = leaves[part] if leaves else read
    names = tuple(name for name in getattr(leaf, listing) if not is_meant(name))
    return _with_leaf(read, leaf, replace(leaf, **{listing: names}))


def from_wording(criterion: Criterion, wording: str | None = None) -> Criterion:
    """With every field left to be derived."""
    question = criterion.question if wording is None else wording
    return Criterion(id=criterion.id, question=question, role=criterion.role, context=criterion.context)


def follows_wording(criterion: Criterion, read: Read) -> bool:
    """Whether its fields, but for ticks and added terms, are those that its wording gives."""
    return _unticked(read(criterion)) == _unticked(read(from_wording(criterion)))


def reworded(criterion: Criterion, wording: str, read: Read) -> Criterion:
    """Fields that were set by hand stay. Derived ones follow the new wording, and keep their ticks."""
    if wording.split() == criterion.question.split():
        return criterion
    if not follows_wording(criterion, read):
        return replace(criterion, question=wording)
    new = from_wording(criterion, wording)
    before = zip(read(criterion).leaves(), read(from_wording(criterion)).leaves(), strict=True)
    ticked = {leaf.concepts: (leaf, derived) for leaf, derived in before if leaf != derived}
    for part, leaf in enumerate(read(new).leaves()):
        if leaf.concepts in ticked:
            tuned, derived = ticked[leaf.concepts]
            for listing in _TICKS:
                for name in getattr(tuned, listing):
                    if name not in getattr(derived, listing):
                        new = listed(read(new), part, listing, name)
    return new


def _with_leaf(condition: _C, old: Condition, new: Condition) -> _C:
    if condition is old:
        assert isinstance(new, type(condition))
        return new
    return replace(condition, parts=tuple(_with_leaf(part, old, new) for part in condition.parts))


def _unticked(condition: _C) -> _C:
    return replace(condition, parts=tuple(map(_unticked, condition.parts)), **dict.fromkeys(_TICKS, ()))
