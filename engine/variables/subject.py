"""A variable made ready to look for: the Facts that bear on it, and how one is picked."""

from collections.abc import Iterable, Iterator
from enum import Enum, auto

from msgspec.structs import replace

from chartsift.engine.eligibility.findings import Finding, findings_for
from chartsift.engine.eligibility.targets import Target
from chartsift.engine.eligibility.timing import fold_copies, place_in_window
from chartsift.engine.eligibility.wording.parser import read_wording
from chartsift.engine.eligibility.wording.words import concepts_in
from chartsift.engine.facts.cancer.attributes import ATTRIBUTES, SITE
from chartsift.engine.facts.cancer.organs import sites_of_cancers
from chartsift.engine.facts.death import DEATH
from chartsift.engine.facts.fact import Fact
from chartsift.engine.facts.knowledge import Knowledge
from chartsift.engine.questions.criteria import Criterion
from chartsift.engine.questions.question import Variable
from chartsift.engine.reader import ChartFacts
from chartsift.engine.terminology.concepts import Concept, Kind
from chartsift.engine.variables.as_field import FieldReader
from chartsift.engine.variables.choices import OF_HISTORY, OF_PRESENCE, are_of_numbers, choice_for, key_of
from chartsift.engine.variables.derivation import derive
from chartsift.engine.variables.wording import MEDICATIONS, UNNAMED, read_question

_OWN_READERS = frozenset({*UNNAMED.values(), *ATTRIBUTES.values()}) - {MEDICATIONS}
SHORTEST_COPY = 7
"""In words."""


class ReadAs(Enum):
    VALUE = auto()
    """Of Facts that carry an amount or a result."""
    FIELD = auto()
    """The same, of a name for which no reader gives one."""
    DATE = auto()
    PRESENCE = auto()
    HISTORY = auto()
    LIST = auto()


class Subject:
    def __init__(self, variable: Variable, knowledge: Knowledge) -> None:
        self.terminology, self._knowledge = knowledge.terminology, knowledge
        self.variable = derive(variable, self.terminology)
        asked = read_question(self.variable, knowledge)
        is_worded = self.variable.choices and not are_of_numbers(self.variable.choices)
        self.asked = asked._replace(lab=None) if is_worded else asked
        self.role = asked.said.get("role", "")
        self.reading = self._reading()
        self._concept = asked.concept if self.reading is not ReadAs.FIELD else None
        self.criterion = self._criterion()
        """What it has in common with a criterion, which is all but the choice of a value."""
        self.target = self._target()
        own = self._concept or Concept(f"field:{variable.id}", asked.name, Kind.OTHER)
        self.target.concepts.add(own)
        has_choices = self.reading is ReadAs.FIELD and self.variable.type == "category"
        self._field = FieldReader(self.variable, self.asked, self._names(), own, knowledge, has_choices=has_choices)

    @property
    def in_words(self) -> str:
        if concept := self.asked.concept:
            return f"Read as {concept.name}" + ", and each kind of it" * (len(self.target.concepts) > 2) + "."
        if self.reading is ReadAs.LIST:
            return "The terminology has no such class, so only the members that `terms` names are looked for."
        return f"The terminology lacks it, so it is looked for as: {', '.join(self.asked.names)}. `terms` adds names."

    def facts(self, chart: ChartFacts) -> list[Fact]:
        facts = chart.of(self.target.watched)
        own = list(self._field.facts(chart.notes, facts))
        return sorted([*facts, *own], key=lambda fact: (fact.order, fact.term)) if own else facts

    def findings(self, chart: ChartFacts) -> list[Finding]:
        facts = self.facts(chart)
        if self.asked.lab and not self.asked.lab.is_scale:
            facts = list(_first_told(facts))
        findings = fold_copies(findings_for(self.target, facts, chart), chart.knowledge)
        if findings and self.asked.cancer and (site := sites_of_cancers(self._knowledge).get(self.asked.cancer)):
            sites = [(each.order, each.result) for each in chart.of([SITE]) if each.is_affirmed]
            others = {order for order, _ in sites} - {order for order, found in sites if found in site or site in found}
            for finding in (each for each in findings if each.fact.order in others):
                finding.set_aside("of another cancer")
        if self.target.window:
            place_in_window(findings, self.target.window, chart)
        return findings

    def choice(self, found: str) -> str | None:
        return choice_for(found, self.variable.choices, self.terminology)

    def _reading(self) -> ReadAs:
        variable, concept, keys = self.variable, self.asked.concept, set(map(key_of, self.variable.choices))
        if variable.type == "date":
            return ReadAs.DATE
        is_drinks = concept in self._knowledge.alcohol and variable.type == "number"
        if (
            concept
            and concept != DEATH
            and (concept in _OWN_READERS or self.asked.lab or concept.kind is Kind.BIOMARKER or is_drinks)
        ):
            return ReadAs.VALUE
        if variable.type == "list" or (self.role == "count" and concept and concept.kind is Kind.DRUG):
            return ReadAs.LIST
        if concept and keys & OF_HISTORY and keys <= OF_HISTORY | OF_PRESENCE:
            return ReadAs.HISTORY
        return ReadAs.PRESENCE if keys and keys <= OF_PRESENCE else ReadAs.FIELD

    def _criterion(self) -> Criterion:
        variable, concept = self.variable, self._concept
        criterion = Criterion(
            id=variable.id,
            question=variable.question,
            concepts=(concept.name,) if concept and concept not in {*_OWN_READERS, MEDICATIONS} else (),
            terms=variable.terms if self.reading is ReadAs.LIST else (),
            about="family" if self.role == "family" else "patient",
            when="now" if variable.when == "now" and self.reading not in (ReadAs.VALUE, ReadAs.FIELD) else None,
            within=variable.within,
        )
        if concept or self.reading is not ReadAs.PRESENCE:
            return criterion
        # As "BRAF V600E" is a gene with a variant.
        read = read_wording(replace(criterion, question=self.asked.name), self.terminology)
        if read.is_leaf and read.values and not read.unread:
            return replace(read, question=variable.question)
        return replace(criterion, phrases=self.asked.names[:1])

    def _target(self) -> Target:
        target = Target(self.criterion, self.criterion, self._knowledge)
        if self._concept == MEDICATIONS:
            target.concepts |= {each for each in self.terminology.concepts if each.kind is Kind.DRUG}
        elif self._concept and self._concept in _OWN_READERS:
            target.concepts.add(self._concept)
        elif not self.asked.concept:
            target.related |= set(concepts_in(self.asked.name, self.terminology))
        target.watched |= target.concepts
        return target

    def _names(self) -> tuple[str, ...]:
        """Those that the terminology's scan does not find."""
        asked, lab = self.asked, self.asked.lab
        if self.reading is ReadAs.LIST:
            return ()
        if self.reading is ReadAs.FIELD:
            return *asked.names, *(self.terminology.terms(asked.concept) if asked.concept else ())
        # The terminology is wary of a scale's bare name, as in "Pain: 6/10". A question that asks for it need not be.
        is_scale = lab and (lab.is_scale or asked.is_count) and self.reading is ReadAs.VALUE
        return asked.names if is_scale or not (asked.concept or self.criterion.values) else self.variable.terms


def _first_told(facts: Iterable[Fact]) -> Iterator[Fact]:
    """A result that is copied forward word for word is no new result. A short sentence may recur by chance."""
    first: dict[tuple[str, ...], int] = {}
    for fact in facts:
        words = tuple(fact.note.text[slice(*fact.sentence)].split())
        may_be_copied = fact.amount and fact.note.note_id and len(words) >= SHORTEST_COPY
        if not may_be_copied or first.setdefault(words, fact.order) == fact.order:
            yield fact
