"""What a criterion asks, as data."""

from collections.abc import Iterator
from typing import Annotated, Literal

from msgspec import Meta, Struct

from chartsift.engine.text.dates import Period

Words = Annotated[str, Meta(pattern=r"\S")]


class Condition(Struct, frozen=True, kw_only=True, omit_defaults=True, forbid_unknown_fields=True):
    """Concepts to be found, or `need` of several parts."""

    concepts: tuple[Words, ...] = ()
    leave_out: tuple[Words, ...] = ()
    when: Literal["ever", "now"] = "ever"
    within: str | None = None
    above: float | None = None
    at_least: float | None = None
    below: float | None = None
    at_most: float | None = None
    distinct: Annotated[int, Meta(ge=1)] = 1
    absent: bool = False
    parts: tuple["Condition", ...] = ()
    need: Annotated[int, Meta(ge=1)] | None = None

    def __post_init__(self) -> None:
        if self.within:
            Period.parse(self.within)

    def leaves(self) -> Iterator["Condition"]:
        if self.concepts:
            yield self
        for part in self.parts:
            yield from part.leaves()

    @property
    def is_measurement(self) -> bool:
        return any(bound is not None for bound in (self.above, self.at_least, self.below, self.at_most))

    def admits(self, value: float) -> bool:
        return (
            (self.above is None or value > self.above)
            and (self.at_least is None or value >= self.at_least)
            and (self.below is None or value < self.below)
            and (self.at_most is None or value <= self.at_most)
        )


class Criterion(Condition, frozen=True, kw_only=True):
    id: Words
    question: Words
    if_silent: Literal["met", "not met", "unknown"] | None = None
    role: Literal["inclusion", "exclusion"] = "inclusion"
