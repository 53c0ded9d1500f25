"""A condition made ready to look for: its concepts expanded, its bounds in the measurement's own unit."""

import operator
import re
from collections.abc import Iterable
from copy import copy
from functools import cache, cached_property

from chartsift.engine.eligibility.criteria_file import no_such_concept
from chartsift.engine.eligibility.wording.words import concepts_in
from chartsift.engine.errors import ChartsiftError
from chartsift.engine.facts.cancer.attributes import ATTRIBUTES, attribute_named
from chartsift.engine.facts.cancer.lesions import MEASURABLE
from chartsift.engine.facts.death import DEATH, DEATH_BY_TODAY
from chartsift.engine.facts.demographics import AGE, AGE_IN, SEX
from chartsift.engine.facts.fact import Amount, Fact
from chartsift.engine.facts.fields import lab_in
from chartsift.engine.facts.knowledge import Knowledge
from chartsift.engine.facts.lines import LINES
from chartsift.engine.facts.phrases import phrase_for, phrase_of
from chartsift.engine.facts.rows import code_concept
from chartsift.engine.performance.extractor import SCORES
from chartsift.engine.questions.criteria import Condition, Criterion
from chartsift.engine.terminology.concepts import Concept, Field, Kind
from chartsift.engine.terminology.spelling import fold, variants
from chartsift.engine.text.dates import Period

_TESTS = {"above": operator.gt, "at_least": operator.ge, "below": operator.lt, "at_most": operator.le}
_MEASURES = {"age": AGE, LINES.name: LINES, **SCORES}
_NORMAL_MEASURES = {"ECOG": (0.0, 1.0), "Karnofsky": (80.0, 100.0)}


class Target:
    def __init__(self, condition: Condition, criterion: Criterion, knowledge: Knowledge) -> None:
        self.condition, self._criterion, self._knowledge = condition, criterion, knowledge
        self.wider: Target | None = None
        terminology = knowledge.terminology
        self.roots = self._found(condition.concepts)
        self.roots += [concept for code in condition.snomed if (concept := terminology.with_id(code))]
        kind = self.roots[0].kind if self.roots else Kind.CONDITION
        self.title = (
            condition.measure
            or condition.attribute
            or " or ".join(condition.concepts or condition.terms or condition.phrases or condition.codes)
            or ("death" if condition.died else "cancer")
        )
        self.own_terms = {term: self._concept_for(term, kind) for term in condition.terms}
        self._is_field = bool(condition.phrases and condition.bounds)
        if self._is_field:
            # A measurement that the terminology lacks is read by its names.
            id_ = f"field:{fold(condition.phrases[0])} in {condition.unit}"
            self.roots = [_field(id_, condition.phrases[0], condition.unit)]
            self.own_terms |= dict.fromkeys(condition.phrases, self.roots[0])

        left_out = self._found(condition.leave_out)
        left_out += knowledge.dormant.difference(self.roots) if condition.when == "now" else ()
        self.own_cancers: list[Concept] = []
        if condition.another:
            named = (concept for text in criterion.context for concept in concepts_in(text, terminology))
            excepted = (concept for concept in left_out if concept not in knowledge.minor_cancers)
            self.own_cancers = [c for c in (*named, *excepted) if c in knowledge.cancers - knowledge.unsited_cancers]
        self.concepts = self._below(self.roots) - self._below(left_out)
        self._only_by_term = set(self.own_terms.values()) - self.concepts
        self.concepts |= self._only_by_term
        self.concepts |= set(map(code_concept, condition.codes))
        self._terms = {form for term in self.own_terms for form in variants(fold(term))}
        if condition.stage and not self.concepts:
            self.concepts = set(knowledge.cancers)
        self.stand_ins = {root: knowledge.stand_ins[root] for root in self.roots if root in knowledge.stand_ins}

        self.watched = self.concepts | {stand_in.measurement for stand_in in self.stand_ins.values()}
        """The concepts whose facts bear on the condition."""
        markers = (root for root in self.roots if root.kind is Kind.BIOMARKER)
        self.watched |= {family for marker in markers for family in terminology.parents(marker)}
        worded = [phrase_for(text, terminology) for text in condition.phrases if not self._is_field]
        findings = (root for root in self.roots if root.kind is Kind.CONDITION and root not in knowledge.cancers)
        worded += filter(None, (phrase_of(root, terminology) for root in findings))
        self.watched |= {*worded, *self._below(phrase.names for phrase in worded[: len(condition.phrases)])}
        self.concepts |= {phrase.names for phrase in worded}
        measures = _MEASURES | {"age": AGE_IN.get(condition.unit, AGE)}
        death = DEATH_BY_TODAY if condition.when == "now" else DEATH
        if own := (SEX if condition.sex else death if condition.died else measures.get(condition.measure or "")):
            self.watched.add(own)
        self.attribute = attribute_named(condition.attribute) if condition.attribute else None
        if self.attribute:
            self.watched = {self.attribute}
        elif condition.attribute:
            raise ChartsiftError(f"{criterion.id}: `attribute` is one of {', '.join(ATTRIBUTES)}")
        if condition.concepts == (MEASURABLE.name,):
            self.watched = {MEASURABLE}
        if self.concepts & {knowledge.systolic, knowledge.diastolic}:
            self.watched.add(knowledge.blood_pressure)
        if knowledge.drug_allergy in self.roots:
            self.watched |= {concept for concept in terminology.concepts if concept.kind is Kind.DRUG}
        if condition.stage:
            self.watched |= knowledge.cancers | knowledge.metastases
        self.landmarks = self._below(self._found(list(filter(None, [condition.before, condition.after]))))
        """The event that it must come before or after."""
        is_one = bool(self.roots) and knowledge.below(self.roots[0]).issuperset(self.roots)
        is_of_control = is_one and "uncontrolled" in condition.only_with
        self.gauge = knowledge.gauges.get(self.roots[0]) if is_of_control else None
        """The measurement that shows whether it is under control."""
        self.related = {concept for root in self.roots for concept in knowledge.related.get(root, ())}
        """The concepts that decide nothing, but are worth a reader's look."""
        self.related |= {concept for concept in self.concepts if concept.kind is Kind.MEASUREMENT}
        self._hidden_terms = {form for term in condition.leave_out_terms for form in variants(fold(term))}
        self.only_with, self.not_with = _any_word(condition.only_with), _any_word(condition.not_with)
        self.window = Period.parse(condition.within) if condition.within else None
        self.lab = next(filter(None, map(terminology.lab, self.roots)), None)
        self.bounds = {name: self._in_own_unit(bound) for name, bound in condition.bounds.items()}

    def narrowed(self, condition: Condition) -> "Target":
        """For the same condition with words to check. Many differ only so, and are judged once."""
        narrower = copy(self)
        narrower.condition, narrower.wider = condition, self
        return narrower

    def overlooks(self, fact: Fact) -> bool:
        """A term that was left out, or a synonym of one that was added for its own words alone."""
        if fact.concept in self._only_by_term and fold(fact.name) not in self._terms:
            return True
        return bool(self._hidden_terms) and fold(fact.name) in self._hidden_terms

    def admits(self, amount: Amount) -> bool | None:
        """None for a range that lies across a bound."""
        ends = [[_TESTS[name](end, bound) for end in (amount.low, amount.high)] for name, bound in self.bounds.items()]
        return True if all(map(all, ends)) else False if not all(map(any, ends)) else None

    @cached_property
    def is_required(self) -> bool:
        """Whether a healthy patient could meet it only by being measured, so that silence shows nothing."""
        if self.condition.measure == "age" or self.condition.sex or self.condition.result == "negative":
            return True
        if self._is_field:
            return True
        is_never = self.condition.absent and self.condition.when != "now" and not self.window
        if is_never and self._knowledge.need_a_statement.intersection(self.roots):
            return True
        if self.concepts & self._knowledge.seldom_written or (
            self.bounds and any(root.kind is Kind.BIOMARKER for root in self.roots)
        ):
            return True
        if self.lab:
            low, high = self.lab.normal
            # The middle of the normal range, since "above 1.1" for a range that ends at 1.2 still means abnormal.
            middle = (low + high) / 2
            return bool(self.bounds) and self.admits(Amount((low + middle) / 2, (middle + high) / 2, "")) is not False
        normal = _NORMAL_MEASURES.get(self.condition.measure or "")
        return bool(normal and self.admits(Amount(*normal, "")) is not False)

    def _found(self, names: Iterable[str]) -> list[Concept]:
        terminology = self._knowledge.terminology
        for name in names:
            if not terminology.find(name):
                raise ChartsiftError(f"{self._criterion.id}: {no_such_concept(name, terminology)}")
        return [concept for name in names if (concept := terminology.find(name))]

    def _below(self, concepts: Iterable[Concept]) -> set[Concept]:
        return set().union(*map(self._knowledge.below, concepts))

    def _concept_for(self, term: str, kind: Kind) -> Concept:
        """An added term keeps the meaning that it has, if any, so that no other criterion loses it."""
        known = self._knowledge.terminology.find(term)
        if kind is Kind.MEASUREMENT and not known:
            return self.roots[0]
        return known or Concept(f"term:{term.casefold()}", term, kind)

    def _in_own_unit(self, bound: float) -> float:
        unit = self.condition.unit
        if self.condition.measure or (not self.lab and not unit):
            return bound
        converted = self.lab.in_own_unit(bound, unit) if self.lab else None
        if converted is None:
            raise ChartsiftError(f"{self._criterion.id}: {self.title} cannot be measured in {unit}")
        return converted


@cache
def _field(id_: str, name: str, unit: str) -> Field:
    return Field(id_, name, Kind.MEASUREMENT, lab_in(unit))


def _any_word(words: tuple[str, ...]) -> re.Pattern[str] | None:
    """A word in capitals is an abbreviation: it keeps its case, and has no plural."""
    patterns = ((word, r"[\s-]+".join(map(re.escape, word.split()))) for word in words)
    listed = "|".join(pattern if word.isupper() else f"(?i:{pattern}s?)" for word, pattern in patterns)
    return re.compile(rf"(?<!\w)(?:{listed})(?!\w)") if words else None
