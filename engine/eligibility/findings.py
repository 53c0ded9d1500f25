"""What each mention means for one condition, before any of them are weighed against each other."""

import datetime
import re
from collections.abc import Sequence
from enum import Enum, auto
from typing import NamedTuple

from msgspec import Struct
from msgspec.structs import replace

from chartsift.engine.eligibility.targets import Target
from chartsift.engine.facts.fact import Amount, Mention
from chartsift.engine.facts.knowledge import Knowledge
from chartsift.engine.reader import Facts
from chartsift.engine.records import Assertion, Evidence
from chartsift.engine.terminology.concepts import Concept, Kind
from chartsift.engine.text.cues import cue_list

# How far from a term a word of `only_with` or `not_with` may stand.
BESIDE = 70
_OTHER_ITEM = re.compile(r"[;•]| - | with |,(?!\s*(?:\d|as\b|for\b|which\b|prn\b|likely\b|due\b|now\b))", re.IGNORECASE)
_OWN_DIRECTIONS = re.compile(r"\b(?:daily|a day|q\.?d|b\.?i\.?d|oral|p\.?o|81)\b", re.IGNORECASE)


class Bearing(Enum):
    FOR = auto()
    AGAINST = auto()
    DOUBT = auto()
    """It would count, but for something that the chart does not say."""
    NONE = auto()


class Finding(Struct, gc=False):
    mention: Mention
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
        mention = self.mention
        return Evidence(
            mention.note.note_id,
            *mention.sentence,
            concept=self.concept.name,
            term=mention.term,
            assertion=self.assertion,
            cue=self.cue,
            section=mention.section.heading,
            date=self.date,
            out_of_window=self.out_of_window,
            value=self.value,
            revision=mention.note.revision,
        )

    def set_aside(self, cue: str) -> None:
        self.assertion, self.cue, self.bearing = Assertion.SET_ASIDE, cue, Bearing.NONE


class Verdict(NamedTuple):
    holds: bool | None
    reason: str
    cited: Sequence[Finding] = ()
    assumed: bool = False
    """It rests on what the chart does not say."""


def finding_of(mention: Mention) -> Finding:
    reading = mention.reading
    value = mention.result or (mention.amounts[0].shown if mention.amounts else "")
    return Finding(mention, mention.concept, reading.assertion, reading.cue, mention.date, value=value)


def findings_for(target: Target, mentions: Sequence[Mention], facts: Facts) -> list[Finding]:
    findings, is_ever = [], target.condition.when != "now" and not target.window
    for mention in mentions:
        if target.overlooks(mention):
            continue
        finding = finding_of(_as_asked(mention, target, facts.knowledge))
        finding.bearing = _bearing(finding, target)
        if facts.knowledge.drug_allergy in target.roots and mention.concept.kind is Kind.DRUG:
            if finding.assertion is not Assertion.ALLERGY:
                continue
            finding.bearing = Bearing.FOR
        if mention.concept not in target.concepts and target.stand_ins:
            _stand_in(finding, target, facts)
        if mention.concept in facts.knowledge.women_only and facts.cannot_bear_children(ever=is_ever):
            finding.set_aside("someone else's")
        if finding.bearing is Bearing.FOR:
            _qualify(finding, target)
        findings.append(finding)
    return findings


def _as_asked(mention: Mention, target: Target, knowledge: Knowledge) -> Mention:
    """A blood pressure is read by its first number, unless it is the diastolic that is asked for."""
    if mention.concept == knowledge.blood_pressure and knowledge.diastolic in target.roots:
        under = (amount.under for amount in mention.amounts if amount.under)
        return replace(mention, amounts=tuple(Amount(value, value, f"{value:g}") for value in under))
    return mention


def _bearing(finding: Finding, target: Target) -> Bearing:
    about, assertion = target.condition.about, finding.assertion
    if about != "patient":
        mention = finding.mention
        is_there = mention.section.kind in ("family", "allergies") or re.search("(?i)family|allerg", mention.before)
        if assertion is Assertion.NEGATED and is_there:
            return Bearing.AGAINST
        return Bearing.FOR if assertion.value == about else Bearing.NONE
    if assertion is Assertion.NEGATED and finding.mention.section.kind == "family":
        return Bearing.NONE
    if finding.concept.kind is Kind.BIOMARKER and assertion in (Assertion.AFFIRMED, Assertion.NEGATED):
        finding.value = "negative" if assertion is Assertion.NEGATED else finding.mention.result
        if not finding.value:
            return Bearing.NONE
        return Bearing.FOR if finding.value == (target.condition.result or "positive") else Bearing.AGAINST
    if assertion is Assertion.STOPPED:
        # "Former smoker" says that it was once so. "Not taking aspirin" does not.
        return Bearing.AGAINST if finding.cue in cue_list("stopped", "may_never_have") else Bearing.FOR
    return {Assertion.AFFIRMED: Bearing.FOR, Assertion.NEGATED: Bearing.AGAINST}.get(assertion, Bearing.NONE)


def _stand_in(finding: Finding, target: Target, facts: Facts) -> None:
    """Read a value as the diagnosis that it stands for."""
    root, stand_in = next((root, s) for root, s in target.stand_ins.items() if s.measurement == finding.concept)
    finding.concept, amounts = root, finding.mention.amounts
    if finding.assertion is Assertion.NEGATED:
        return
    if not amounts:
        finding.bearing = Bearing.AGAINST if finding.assertion is Assertion.STOPPED else Bearing.NONE
        if finding.assertion is Assertion.AFFIRMED:
            finding.set_aside("no amount given")
        return
    limits = set(stand_in.above.values())
    if min(limits) < amounts[0].low <= max(limits) and facts.sex:
        limits = {stand_in.above[facts.sex[0]]}
    if finding.bearing is Bearing.FOR and amounts[0].low <= max(limits):
        finding.bearing = Bearing.AGAINST if amounts[0].low <= min(limits) else Bearing.DOUBT
        finding.remark = "within the limit" if finding.bearing is Bearing.AGAINST else "the limit depends on sex"


def _qualify(finding: Finding, target: Target) -> None:
    if not (target.not_with or target.only_with):
        return
    mention = finding.mention
    before, after = _OTHER_ITEM.split(mention.before[-BESIDE:])[-1], mention.after[:BESIDE]
    phrase = f"{before}{mention.name}{_OTHER_ITEM.split(after)[0]}"
    # "As needed" is about both of "aspirin and ibuprofen", but not about "aspirin daily and ibuprofen".
    item = before.split(" and ")[-1] + mention.name + _OTHER_ITEM.split(after)[0].split(" and ")[0]
    phrase = item if finding.concept.kind is Kind.DRUG and _OWN_DIRECTIONS.search(item) else phrase
    # A list of drugs or diagnoses has a statement in each item. A sentence about a person's life is one statement.
    phrase = mention.before + mention.name + mention.after if finding.concept.kind is Kind.OTHER else phrase
    if target.not_with and (word := target.not_with.search(phrase)):
        finding.set_aside(word[0].lower())
    # A qualifier may also follow a comma: "hypertension, poorly controlled".
    elif target.only_with and not target.only_with.search(f"{before}{mention.name}{after[:30]}"):
        finding.bearing, finding.remark = Bearing.DOUBT, f"not said to be {target.condition.only_with[0]}"
