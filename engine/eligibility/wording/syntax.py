"""The tree that a criterion's words are parsed to."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Literal

from chartsift.engine.eligibility.wording.words import Word, having
from chartsift.engine.terminology.concepts import Concept, Kind

NAMES = ("concept", "unknown", "generic", "idiom", "scale", "asked", "brackets")
PERSON = ("female", "male", "age", "adult", "child")
TENSES = ("now", "ever", "have", "formerly")
PERIODS = ("window", "ago", "since", "lasting", "brief", "recent")
NEGATIONS = ("not", "never", "must_not", "without")
LEVELS = ("high", "low", "normal", "abnormal")
STANDPOINTS = ("family", "personal", "allergy", "contraindication", "planned", "undergoing", "suspected")


@dataclass
class Phrase:
    """One thing and all that modifies it: "severe asthma in the past year (such as an admission)"."""

    joint: str = ""
    """What ties it to the phrase before: `and`, `or`, a comma, or nothing."""
    words: list[Word] = field(default_factory=list)
    """Its name and its modifiers, with those that it shares with its neighbours."""
    tail: list[Word] = field(default_factory=list)
    """What narrows it from behind: "for metastatic disease"."""
    source: list[Word] = field(default_factory=list)
    """All its words, as written."""
    beside: "Node | None" = None
    """What follows "with"."""
    inner: "Node | None" = None
    """What stands in brackets in place of its name."""
    examples: "Node | None" = None
    definition: "Node | None" = None
    exceptions: "Node | None" = None
    condition: "Node | None" = None
    """What follows "if"."""
    siblings: "Literal['and', 'or', '/'] | None" = None
    """How its several measurements share one bound."""
    doubtful: list[Word] = field(default_factory=list)
    """A neighbour's modifiers, which may or may not reach it."""
    is_borrowing: bool = False
    """Whether it is only modifiers, which are choices to those of the next: "locally advanced or metastatic"."""
    outside: list[Word] = field(default_factory=list)
    """Those of its words that its own "not" does not reach."""

    def having(self, *roles: str) -> list[Word]:
        return having(self.words, *roles)

    @property
    def concepts(self) -> list[Concept]:
        return [word.value for word in self.having("concept")]

    @property
    def is_measured(self) -> bool:
        return bool(self.having("scale")) or any(concept.kind is Kind.MEASUREMENT for concept in self.concepts)

    @property
    def is_known(self) -> bool:
        """Whether it names something that the rules know."""
        return bool(self.having("brackets", "concept", "scale", "asked", "idiom", "stage", "metastatic", *PERSON))

    @property
    def is_bare(self) -> bool:
        """Whether it is only a name, so that it may lean on the head of its list."""
        return not self.having("brackets", *TENSES, *NEGATIONS, *PERSON, "bound", "ask")


@dataclass
class Group:
    kind: Literal["all", "any", "not", "ambiguous"]
    parts: "list[Node]"
    need: int = 1


Node = Phrase | Group


def phrases_in(node: Node | None) -> Iterator[Phrase]:
    if isinstance(node, Phrase):
        yield from phrases_in(node.inner) if node.inner else [node]
    elif node:
        for part in node.parts:
            yield from phrases_in(part)
