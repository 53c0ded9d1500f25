"""A variable made ready to look for: the Facts that bear on it."""

import re
from collections.abc import Iterator

from msgspec.structs import replace

from chartsift.engine.eligibility.findings import Finding, findings_for
from chartsift.engine.eligibility.targets import Target
from chartsift.engine.eligibility.timing import fold_copies, place_in_window
from chartsift.engine.eligibility.wording.parser import read_wording
from chartsift.engine.eligibility.wording.words import concepts_in
from chartsift.engine.facts.cancer.attributes import ATTRIBUTES
from chartsift.engine.facts.fact import Fact
from chartsift.engine.facts.fields import AnyUnit, Choices, Words, counted_facts, mention_facts, number_facts
from chartsift.engine.facts.knowledge import Knowledge
from chartsift.engine.questions.criteria import Criterion
from chartsift.engine.questions.question import Variable
from chartsift.engine.reader import ChartFacts
from chartsift.engine.terminology.concepts import Concept, Field, Kind
from chartsift.engine.terminology.labs import Lab, parse_lab
from chartsift.engine.text.spacing import fold
from chartsift.engine.variables.choices import are_of_numbers, choice_for, key_of, spellings_of, stands_alone
from chartsift.engine.variables.wording import MEDICATIONS, UNNAMED, derive, lab_of, read_question

ANY_SIZE = (0, 10**9)
PRESENT, ABSENT = "present", "absent"
NEVER, FORMER, CURRENT = "never", "former", "current"
_OF_PRESENCE = {PRESENT, ABSENT, "positive", "negative", "equivocal", "true", "false"}
_OF_HISTORY = {NEVER, FORMER, CURRENT, "ever", "not current"}


class Subject:
    def __init__(self, variable: Variable, knowledge: Knowledge) -> None:
        self.terminology, self._knowledge = knowledge.terminology, knowledge
        self.variable = variable = derive(variable, self.terminology)
        self.asked = asked = read_question(variable, self.terminology)
        concept, self.role = asked.concept, asked.said.get("role", "")
        is_worded = variable.choices and not are_of_numbers(variable.choices)
        self.lab = None if is_worded else lab_of(concept, self.terminology)
        is_own = concept != MEDICATIONS and concept in (*UNNAMED.values(), *ATTRIBUTES.values())
        self.has_values = bool(concept and (is_own or self.lab or concept.kind is Kind.BIOMARKER))
        """Whether its Facts carry an amount or a result."""
        keys = set(map(key_of, variable.choices))
        self.is_presence = bool(keys) and keys <= _OF_PRESENCE and (not self.has_values or concept == UNNAMED["death"])
        self.is_history = bool(concept and keys & _OF_HISTORY and keys <= _OF_HISTORY | _OF_PRESENCE)
        is_counted = self.role == "count" and concept and concept.kind is Kind.DRUG
        self.is_list = bool(concept and not self.has_values and (variable.type == "list" or is_counted))
        is_found = self.has_values or self.is_presence or self.is_history or self.is_list or variable.type == "date"

        is_named = concept and is_found and not is_own and concept != MEDICATIONS
        self.criterion = Criterion(
            id=variable.id,
            question=variable.question,
            concepts=(concept.name,) if concept and is_named else (),
            phrases=asked.names[:1] if self.is_presence and not concept else (),
            about="family" if self.role == "family" else "patient",
            when="now" if variable.when == "now" and not variable.within and not self.has_values else None,
            within=variable.within,
        )
        """What it has in common with a criterion, which is all but the choice of a value."""
        if self.is_presence and not concept:
            read = read_wording(replace(self.criterion, question=asked.name, phrases=()), self.terminology)
            if read.is_leaf and read.values and not read.unread:
                self.criterion = replace(read, question=variable.question)
        self.target = Target(self.criterion, self.criterion, knowledge)
        self.target.title = asked.name
        drugs = (
            {each for each in self.terminology.concepts if each.kind is Kind.DRUG} if concept == MEDICATIONS else set()
        )
        self.target.concepts |= {concept} if concept and is_own else drugs
        self.target.watched |= self.target.concepts
        if not concept:
            self.target.related |= set(concepts_in(asked.name, self.terminology))

        names = [*asked.names, *(self.terminology.terms(concept) if concept and not is_found else ())]
        # The terminology is wary of a scale's bare name, as in "Pain: 6/10". A question that asks for it need not be.
        is_scale = not is_own and variable.type == "number" and self.has_values and (not self.lab or self.lab.is_scale)
        has_terms = (concept and is_found and not is_scale) or self.criterion.values
        self._names = Words(variable.terms if has_terms else names[:1] if self.has_values and not self.lab else names)
        self._concept = concept if concept and is_found else Concept(f"field:{variable.id}", asked.name, Kind.OTHER)
        self._fields = [Field(f"field:{variable.id}", asked.name, Kind.MEASUREMENT, lab) for lab in self._labs()]
        self._choices = self._read_choices() if variable.type in ("category", "list") and not is_found else None
        self.target.concepts.add(self._concept)

    @property
    def reading(self) -> str:
        """What is looked for, in words."""
        if concept := self.asked.concept:
            return f"Read as {concept.name}" + ", and each kind of it" * (len(self.target.concepts) > 2) + "."
        return f"The terminology lacks it, so it is looked for as: {', '.join(self.asked.names)}. `terms` adds names."

    def facts(self, chart: ChartFacts) -> list[Fact]:
        facts = chart.of(self.target.watched)
        if own := list(self._as_field(chart, facts)):
            facts = sorted([*facts, *own], key=lambda fact: (fact.order, fact.term))
        return facts

    def findings(self, chart: ChartFacts) -> list[Finding]:
        findings = fold_copies(findings_for(self.target, self.facts(chart), chart), chart.knowledge)
        if self.target.window:
            place_in_window(findings, self.target.window, chart)
        return findings

    def choice(self, found: str) -> str | None:
        return choice_for(found, self.variable.choices, self.terminology)

    def _as_field(self, chart: ChartFacts, known: list[Fact]) -> Iterator[Fact]:
        for order, note in enumerate(chart.notes if self._names else ()):
            named = [(start, end) for _, start, end in self._names.find(note.text, fold(note.text))]
            taken = (
                [fact.term for fact in known if fact.order == order and (fact.amount or not self._fields)]
                if named
                else []
            )
            spans = [(start, end) for start, end in named if not any(a < end and start < b for a, b in taken)]
            if self._choices:
                mentions = mention_facts(note, order, spans, self._concept, self._knowledge)
                yield from self._choices.facts(note, order, mentions, self._concept, self._knowledge)
            elif spans and self._fields:
                facts = number_facts(note, order, spans, self._fields, self._knowledge)
                for fact in counted_facts(facts) if self.role == "count" else facts:
                    fact.concept = self._concept
                    yield fact
            elif spans:
                yield from mention_facts(note, order, spans, self._concept, self._knowledge)

    def _labs(self) -> Iterator[Lab]:
        """What its values may be, the likeliest first."""
        variable, (low, high) = self.variable, self.variable.range or ANY_SIZE
        if self.lab:
            yield self.lab
        elif variable.type == "number" and variable.unit and variable.unit != "points":
            yield replace(
                parse_lab(f"{variable.unit.replace('|', '')} | .. | 0..1"), plausible_low=low, plausible_high=high
            )
        elif variable.type == "number":
            yield AnyUnit("", None, None, low, high, {})
            top = high if variable.range else 5 if re.search(r"(?i)class|grade", variable.question) else 10
            if low >= 0 and top <= 100:
                yield Lab("", None, None, low, top, {}, is_scale=True)

    def _read_choices(self) -> Choices:
        spellings: dict[str, str] = {}
        alone: list[str] = []
        for choice in self.variable.choices:
            kind = self.terminology.find(choice) if stands_alone(choice) else None
            terms = self.terminology.terms(kind) if kind else []
            own = [*spellings_of(choice), *terms]
            spellings |= {spelling: choice for spelling in own if spelling not in self.variable.choices} | {
                choice: choice
            }
            alone += [*filter(stands_alone, own), *terms] if stands_alone(choice) else ()
        return Choices(spellings, alone, self.choice(ABSENT) if any(map(str.isalpha, self.variable.choices)) else None)
