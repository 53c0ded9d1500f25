"""Small edits to a criterion. Where it can, an edit leaves the other fields to be derived from the wording."""

from collections.abc import Callable
from typing import Literal, TypeVar

from msgspec.structs import replace

from chartsift.engine.questions.criteria import Condition, Criterion

Listing = Literal["concepts", "leave_out", "terms", "leave_out_terms"]
_C = TypeVar("_C", bound=Condition)


def listed(condition: _C, listing: Listing, name: str) -> _C:
    """With a name added to one of its lists. What a whole criterion leaves out, each of its parts does."""
    names = getattr(condition, listing)
    return condition if name.casefold() in map(str.casefold, names) else replace(condition, **{listing: (*names, name)})


def unlisted(condition: _C, listing: Listing, is_meant: Callable[[str], bool]) -> _C:
    """With a name taken from that list, in the whole and in every part."""
    parts = tuple(unlisted(part, listing, is_meant) for part in condition.parts)
    names = tuple(name for name in getattr(condition, listing) if not is_meant(name))
    return replace(condition, parts=parts, **{listing: names})


def listed_in_part(condition: _C, leaf: Condition, listing: Listing, name: str) -> _C:
    if condition is leaf:
        return listed(condition, listing, name)
    return replace(condition, parts=tuple(listed_in_part(part, leaf, listing, name) for part in condition.parts))


def from_wording(criterion: Criterion) -> Criterion:
    """With every field left to be derived."""
    return Criterion(
        **{name: getattr(criterion, name) for name in ("id", "question", "role", "context", "abbreviations")}
    )


def follows_wording(criterion: Criterion) -> bool:
    """Whether it states nothing but ticks and added terms."""
    return replace(criterion, leave_out=(), leave_out_terms=(), terms=()) == from_wording(criterion)


def reworded(criterion: Criterion, wording: str) -> Criterion:
    """A change of spacing alone is none: it would mark every label as stale."""
    return criterion if wording.split() == criterion.question.split() else replace(criterion, question=wording.strip())
