"""What each mention means for one condition, before any of them are weighed against each other."""

import datetime
import operator
from collections.abc import Sequence
from enum import Enum, auto

from msgspec import Struct
from msgspec.structs import replace

from chartsift.engine.eligibility.targets import Target
from chartsift.engine.facts.cancer.variants import has_variant, is_specific
from chartsift.engine.facts.demographics import AGE, SEX
from chartsift.engine.facts.doses import daily_dose
from chartsift.engine.facts.fact import Amount, Fact
from chartsift.engine.facts.gestation import AT_BIRTH
from chartsift.engine.facts.knowledge import Knowledge
from chartsift.engine.reader import ChartFacts
from chartsift.engine.records import Assertion, Evidence
from chartsift.engine.terminology.concepts import Concept, Kind
from chartsift.engine.text.cues import cue_list


class Bearing(Enum):
    FOR = auto()
    AGAINST = auto()
    DOUBT = auto()
    """It would count, but for something that the chart does not say."""
    NONE = auto()


_SIGNS = {">": operator.gt, ">=": operator.ge, "<": operator.lt, "<=": operator.le}
_PLAIN_BEARINGS = {Assertion.AFFIRMED: Bearing.FOR, Assertion.NEGATED: Bearing.AGAINST}


class Finding(Struct, gc=False):
    fact: Fact
    concept: Concept
    assertion: Assertion
    cue: str
    date: datetime.date | None
    bearing: Bearing = Bearing.NONE
    out_of_window: bool = False
    remark: str = ""
    """What was worked out: "74 days before the index date"."""
    value: str = ""

    def evidence(self) -> Evidence:
        return replace(
            self.fact.evidence(),
            concept=self.concept.name,
            assertion=self.assertion,
            cue=self.cue,
            date=self.date,
            out_of_window=self.out_of_window,
            value=self.value,
        )

    def set_aside(self, cue: str) -> None:
        self.assertion, self.cue, self.bearing = Assertion.SET_ASIDE, cue, Bearing.NONE


class Verdict(Struct, frozen=True, gc=False):
    holds: bool | None
    reason: str
    cited: Sequence[Finding] = ()
    assumed: bool = False
    """It rests on what the chart does not say."""
    ask: bool = False
    """It is unknown only for what is asked at the visit."""
    marks: str = ""
    """Its own mark, then those of its parts."""


def finding_of(fact: Fact) -> Finding:
    return Finding(fact, fact.concept, fact.context.assertion, fact.context.cue, fact.date, value=fact.value)


def findings_for(target: Target, facts: Sequence[Fact], chart: ChartFacts) -> list[Finding]:
    findings, is_ever = [], target.condition.when != "now" and not target.window
    knowledge = chart.knowledge
    is_of_allergy, is_diastolic = knowledge.drug_allergy in target.roots, knowledge.diastolic in target.roots
    for fact in facts:
        if target.overlooks(fact):
            continue
        finding = finding_of(_diastolic(fact) if is_diastolic and fact.concept == knowledge.blood_pressure else fact)
        finding.bearing = _bearing(finding, target)
        if is_of_allergy and fact.concept.kind is Kind.DRUG:
            if finding.assertion is not Assertion.ALLERGY:
                continue
            finding.bearing = Bearing.FOR
        if target.stand_ins and fact.concept not in target.concepts:
            _stand_in(finding, target, chart)
        if fact.concept in knowledge.women_only and _cannot_bear_children(chart, ever=is_ever):
            finding.set_aside("someone else's")
        if finding.bearing is Bearing.FOR:
            _qualify(finding, target, chart.knowledge)
        findings.append(finding)
    return findings


def _diastolic(pressure: Fact) -> Fact:
    """A blood pressure is otherwise read by its first number."""
    under = pressure.amount and pressure.amount.under
    return replace(pressure, amount=Amount(under, under, f"{under:g}") if under else None)


def _bearing(finding: Finding, target: Target) -> Bearing:
    about, assertion = target.condition.about, finding.assertion
    if about == "allergy" and finding.cue == "contraindicated":
        return Bearing.FOR
    if about != "patient":
        if finding.fact.context.denied_of:
            return Bearing.AGAINST
        return Bearing.FOR if assertion.value == about else Bearing.NONE
    if finding.fact.context.denied_of == "family":
        return Bearing.NONE
    if finding.concept.kind is Kind.BIOMARKER and assertion in (Assertion.AFFIRMED, Assertion.NEGATED):
        return _biomarker_bearing(finding, target)
    if finding.concept.kind is Kind.BIOMARKER and assertion in (Assertion.UNCERTAIN, Assertion.PLANNED):
        return Bearing.DOUBT
    if assertion is Assertion.UNCERTAIN and finding.concept.kind is Kind.CONDITION:
        return Bearing.NONE if finding.cue in cue_list("uncertain", "asking") else Bearing.DOUBT
    if assertion is Assertion.STOPPED:
        # "Former smoker" says that it was once so. "Not taking aspirin" does not.
        return Bearing.AGAINST if finding.cue in cue_list("stopped", "may_never_have") else Bearing.FOR
    return _PLAIN_BEARINGS.get(assertion, Bearing.NONE)


def _biomarker_bearing(finding: Finding, target: Target) -> Bearing:
    fact, condition = finding.fact, target.condition
    finding.value = " ".join(filter(None, [fact.result, fact.amount and fact.amount.shown]))
    if fact.superseded:
        # The gene has a variant, but not this one.
        is_ruled_out = any(is_specific(each) and has_variant(fact.variant, each) for each in condition.values)
        return Bearing.AGAINST if is_ruled_out and fact.result == "negative" else Bearing.NONE
    if not finding.value:
        finding.remark = "with no result"
        return Bearing.DOUBT
    if fact.concept not in target.concepts:
        # What is negative for RAS is so for KRAS. What is positive may be so for either.
        if fact.result != "negative":
            return Bearing.DOUBT
        return Bearing.FOR if condition.result == "negative" else Bearing.AGAINST
    if target.bounds:
        is_same_score = ("CPS" in fact.variant) == ("CPS" in condition.values)
        return Bearing.FOR if is_same_score else Bearing.NONE
    if fact.result in ("equivocal", "") and not set(condition.values) & set(fact.variant.split()):
        return Bearing.DOUBT
    if fact.result not in (condition.result or "positive", "equivocal"):
        return Bearing.AGAINST
    # "HER2-positive" is about the protein, which a mutation of its gene does not raise.
    usual = ("amplification",) if fact.concept.name == "HER2" and "mutation" in fact.variant else ()
    fits = [has_variant(fact.variant, variant) for variant in condition.values or usual]
    if not fits or any(fits):
        return Bearing.FOR
    finding.remark = "not said to be that variant" if None in fits else "another variant"
    return Bearing.DOUBT if None in fits else Bearing.AGAINST


def _stand_in(finding: Finding, target: Target, chart: ChartFacts) -> None:
    """Read a value as the diagnosis that it stands for."""
    root, stand_in = next((root, s) for root, s in target.stand_ins.items() if s.measurement == finding.concept)
    finding.concept, amount = root, finding.fact.amount
    if finding.assertion is Assertion.NEGATED:
        return
    if finding.fact.result == AT_BIRTH:
        finding.set_aside("someone else's")
        return
    if not amount:
        finding.bearing = Bearing.AGAINST if finding.assertion is Assertion.STOPPED else Bearing.NONE
        if finding.assertion is Assertion.AFFIRMED:
            finding.set_aside("no amount given")
        return
    limits = set(stand_in.above.values())
    if min(limits) < amount.low <= max(limits) and (sex := chart.first(SEX)):
        limits = {stand_in.above[sex.result]}
    if finding.bearing is Bearing.FOR and amount.low <= max(limits):
        finding.bearing = Bearing.AGAINST if amount.low <= min(limits) else Bearing.DOUBT
        finding.remark = "within the limit" if finding.bearing is Bearing.AGAINST else "the limit depends on sex"


def _qualify(finding: Finding, target: Target, knowledge: Knowledge) -> None:
    is_major = target.condition.only_with == ("major",) and finding.concept in knowledge.major_operations
    if target.not_with and (word := target.not_with.search(finding.fact.statement)):
        finding.set_aside(word[0].lower())
    elif target.only_with and not (is_major or target.only_with.search(finding.fact.description)):
        finding.bearing, finding.remark = Bearing.DOUBT, f"not said to be {target.condition.only_with[0]}"
    elif limit := target.condition.daily_dose:
        sign, bound, _ = limit.split()
        if dose := daily_dose(finding.fact, target.roots, knowledge):
            finding.value = f"{dose[0]:.4g} {dose[1]}"
            finding.bearing = Bearing.FOR if _SIGNS[sign](dose[0], float(bound)) else Bearing.AGAINST
        else:
            finding.bearing, finding.remark = Bearing.DOUBT, "with no one daily dose"


def _cannot_bear_children(chart: ChartFacts, *, ever: bool) -> bool:
    age, sex = (stated := chart.first(AGE)) and stated.amount, chart.first(SEX)
    # The "he" of a delivery note that gives no age is the baby.
    is_male = sex and sex.result == "male" and (age or not ever)
    return bool(is_male or (age and (age.high < 10 or (age.low > 60 and not ever))))
