"""What a criterion asks, as data. A field left at None is derived from the wording."""

from collections.abc import Iterator
from typing import Annotated, Literal

from msgspec import Meta, Struct

from chartsift.engine.records import Sex
from chartsift.engine.text.dates import Period

Words = Annotated[str, Meta(pattern=r"\S")]
Count = Annotated[int, Meta(ge=1)]
When = Literal["ever", "now", "formerly"]
About = Literal["patient", "family", "allergy", "planned", "uncertain"]
Measure = Literal["age", "ECOG", "Karnofsky", "lines of therapy"]

BOUNDS = ("above", "at_least", "below", "at_most")


class Condition(Struct, frozen=True, kw_only=True, omit_defaults=True, forbid_unknown_fields=True, cache_hash=True):
    """One thing to look for, or `need` of several parts. docs/criteria.md describes each field."""

    concepts: tuple[Words, ...] = ()
    snomed: tuple[Words, ...] = ()
    codes: tuple[Words, ...] = ()
    terms: tuple[Words, ...] = ()
    phrases: tuple[Words, ...] = ()
    leave_out: tuple[Words, ...] = ()
    leave_out_terms: tuple[Words, ...] = ()
    only_with: tuple[Words, ...] = ()
    not_with: tuple[Words, ...] = ()
    about: About = "patient"
    another: bool = False
    distinct: Count = 1
    daily_dose: Annotated[str, Meta(pattern=r"^[<>]=? \d+(\.\d+)? mg$")] | None = None

    when: When | None = None
    within: str | None = None
    lasting: str | None = None
    times: Count = 1
    onset_before: Count | None = None
    onset_from: Count | None = None
    before: Words | None = None
    after: Words | None = None

    measure: Measure | None = None
    above: float | None = None
    at_least: float | None = None
    below: float | None = None
    at_most: float | None = None
    unit: str = ""

    sex: Sex | None = None
    died: bool = False
    stage: tuple[Annotated[str, Meta(pattern=r"^(0|IV|I{1,3})([ABC][123]?)?$")], ...] = ()
    result: Literal["positive", "negative"] | None = None
    attribute: Words | None = None
    values: tuple[Words, ...] = ()

    check: str = ""
    """Words that the rules cannot judge. Alone they are unknown; beside something to look for, they narrow it."""
    ask: bool = False
    """It is asked at the visit, and `check` says what."""

    parts: tuple["Condition", ...] = ()
    need: Count | None = None
    ambiguous: bool = False
    """Its parts are ways to read the same words, so it has an answer only where they agree."""
    absent: bool | None = None
    if_silent: Literal["met", "not met", "unknown"] | None = None

    def __post_init__(self) -> None:
        for period in filter(None, (self.within, self.lasting)):
            Period.parse(period)
        if self.need and self.need > len(self.parts):
            raise ValueError(f"`need` is {self.need}, but there are {len(self.parts)} parts")
        if self.parts and (self.concepts or self.measure or self.sex or self.stage or self.attribute or self.bounds):
            raise ValueError("`parts` cannot stand beside concepts, a measure or bounds: make those a part too")
        if not all(part.is_leaf or part.parts or part.check for part in self.parts):
            raise ValueError("one of the `parts` has nothing to look for")
        if self.measure and not self.bounds:
            raise ValueError("`measure` needs a bound, such as at_least")
        if self.attribute and not (self.values or self.bounds):
            raise ValueError("`attribute` needs `values`, or a bound such as at_least")
        lowest = max((bound for bound in (self.above, self.at_least) if bound is not None), default=None)
        highest = min((bound for bound in (self.below, self.at_most) if bound is not None), default=None)
        if lowest is not None and highest is not None and lowest > highest:
            raise ValueError(f"no value lies from {lowest:g} up to {highest:g}")

    @property
    def is_leaf(self) -> bool:
        return not self.parts and bool(
            self.concepts
            or self.terms
            or self.phrases
            or self.snomed
            or self.codes
            or self.measure
            or self.sex
            or self.stage
            or self.attribute
            or self.died
        )

    @property
    def bounds(self) -> dict[str, float]:
        return {name: bound for name in BOUNDS if (bound := getattr(self, name)) is not None}

    def leaves(self) -> Iterator["Condition"]:
        if self.is_leaf:
            yield self
        for part in self.parts:
            yield from part.leaves()

    def nodes(self) -> Iterator["Condition"]:
        """Itself and all below it, each before its parts."""
        yield self
        for part in self.parts:
            yield from part.nodes()

    def to_check(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(node.check for node in self.nodes() if node.check and not node.ask))


class Criterion(Condition, frozen=True, kw_only=True):
    id: Words
    question: Words
    role: Literal["inclusion", "exclusion"] = "inclusion"
    context: tuple[str, ...] = ()
    """The trial's own conditions, which "another malignancy" leaves out."""
    abbreviations: tuple[tuple[str, str], ...] = ()
    """Those that it uses and its trial defines elsewhere, each with its meaning."""
    unread: tuple[str, ...] = ()
    """Words of the question that were not understood. If no part holds them as a `check`, the answer is `unknown`."""
