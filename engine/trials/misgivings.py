"""What may rule a patient out: plain words, met by plain evidence. A person checks any other verdict against them."""

import datetime
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cache
from typing import NamedTuple

from msgspec.structs import replace

from chartsift.engine.eligibility.findings import Bearing, Finding, Verdict
from chartsift.engine.eligibility.judges.reasons import Judged, bearing_so
from chartsift.engine.eligibility.reasoner import combine
from chartsift.engine.eligibility.targets import Target
from chartsift.engine.eligibility.wording.parser import read_wording
from chartsift.engine.facts.knowledge import Knowledge
from chartsift.engine.questions.criteria import Condition, Criterion
from chartsift.engine.reader import ChartFacts
from chartsift.engine.records import Assertion
from chartsift.engine.terminology.concepts import Concept, Kind
from chartsift.engine.text.wordlists import data_file, phrases
from chartsift.engine.trials.clues import is_normal
from chartsift.engine.trials.hedges import Hedges, hedges_of, says

FEWEST_KINDS_OF_A_BROAD_NAME = 20
LONGEST_ABBREVIATION = 5
LATELY, A_SEASON, A_YEAR = (datetime.timedelta(days) for days in (21, 92, 365))
_PROVISO = re.compile(r"(?i)\b(?:if|provided|unless|those who)\b")
_LOST_SIGN = re.compile(r"(?<![<>≤≥/])(?<!or )= ?\d")
_WINDOW = re.compile(r"(?i)\b(?:within|last|past|preceding) (?:the )?(?:\w+ ){1,2}(?:day|week|month|year)")
_CLAUSE_END = re.compile(r"[,;:(]|\b(?:but|with|on|since)\b")
_OTHER = re.compile(r"(?i)(?<!or )(?<!and )\bother\b")
_DENIED = re.compile(r"(?i)\b(?:no|not|without|free|risk|nor)\b[^.;]*$")


class Ground(NamedTuple):
    """One thing that a criterion asks about, as a chart answered it."""

    criterion: Criterion
    target: Target
    hedges: Hedges
    verdict: Verdict
    findings: Sequence[Finding]
    chart: ChartFacts
    own: frozenset[Concept]
    """The trial's diseases."""
    asked: frozenset[Concept]
    """What its inclusions ask a patient to have or to have had."""


class Misgivings:
    def __init__(self, trials: Iterable[tuple[Sequence[Criterion], Sequence[str]]], knowledge: Knowledge) -> None:
        """Each trial is its criteria and its diseases."""
        self._knowledge = knowledge
        self._trials = {criterion.id: trial for trial in trials for criterion in trial[0]}
        lists = {name: phrases(text) for name, text in data_file("misgivings", __package__)["concepts"].items()}
        self._weighty, self._slight, self._tests, self._organ_function, self._symptoms = (
            frozenset().union(*(knowledge.below(knowledge.named(name)) for name in names))
            for names in (
                *map(lists.__getitem__, ("weighty", "slight", "tests", "organ_function")),
                ["signs and symptoms"],
            )
        )
        self._hedges, self._subjects = cache(self._hedges_of), cache(self._subjects_of)

    def about(
        self,
        criterion: Criterion,
        targets: Iterable[Target],
        judged: Mapping[Target, Judged],
        chart: ChartFacts,
    ) -> bool:
        """Whether the verdict against a patient falls once every unsound ground is taken as unknown."""
        if (hedged := self._hedges(criterion, targets := tuple(targets))) is None:
            return False
        sound = {}
        for leaf, target, hedges in zip(dict.fromkeys(criterion.leaves()), targets, hedged, strict=True):
            verdict, findings = judged[target]
            ground = Ground(criterion, target, hedges, verdict, findings, chart, *self._subjects(criterion.id))
            is_open = verdict.holds is None or verdict.assumed
            is_sound = is_open or (self._is_sound(ground) and not _is_said_otherwise(ground, targets, judged))
            sound[leaf] = verdict if is_sound else Verdict(None, "")
        whole = combine(criterion, sound)
        return whole.holds is None or whole.assumed

    def _hedges_of(self, criterion: Criterion, targets: tuple[Target, ...]) -> list[Hedges] | None:
        """None for a criterion whose fields a person has set, which is taken at its word."""
        terminology = self._knowledge.terminology
        worded = {name: getattr(criterion, name) for name in ("id", "question", "role", "context", "abbreviations")}
        if read_wording(Criterion(**worded), terminology) != criterion:
            return None
        return [hedges_of(criterion.question, target.roots, terminology) for target in targets]

    def _subjects_of(self, id_: str) -> tuple[frozenset[Concept], frozenset[Concept]]:
        (criteria, diseases), find = self._trials[id_], self._knowledge.terminology.find
        asked = (name for each in criteria if each.role == "inclusion" and each.id != id_ for name in _asked_for(each))
        return frozenset(filter(None, map(find, diseases))), frozenset(filter(None, map(find, asked)))

    def _is_sound(self, ground: Ground) -> bool:
        leaf = ground.target.condition
        if ground.hedges.is_scoped:
            return False
        if leaf.measure == "age" or leaf.sex or leaf.died:
            return not (ground.criterion.unread and ground.hedges.allows)
        if leaf.stage or leaf.attribute:
            return self._is_sound_stage(ground)
        if leaf.bounds:
            return all(self._is_sound_value(ground, finding) for finding in ground.verdict.cited[:1])
        if leaf.result:
            return self._is_sound_marker(ground)
        is_understood = leaf.leave_out and not _PROVISO.search(ground.hedges.sentence)
        if (ground.hedges.allows and not is_understood) or ground.hedges.allows_later:
            return False
        if not ground.verdict.holds:
            return all(self._is_sound_denial(ground, finding) for finding in ground.verdict.cited)
        is_narrowed = leaf.only_with or leaf.within or leaf.another
        return (bool(is_narrowed) or not ground.hedges.is_judged) and any(
            self._is_meant(ground, finding) and self._is_so(ground, finding)
            for finding in bearing_so(ground.findings, Bearing.FOR) or ground.verdict.cited
        )

    def _is_sound_stage(self, ground: Ground) -> bool:
        """A chart repeats the stage at diagnosis long after the cancer has come back."""
        if ground.verdict.holds:
            is_asked = "IV" in ground.target.condition.stage and not ground.asked.isdisjoint(self._knowledge.metastases)
            return not (ground.hedges.allows or ground.hedges.allows_later or is_asked)
        asks_for_spread = any(stage.startswith("IV") for stage in ground.target.condition.stage)
        since = max((finding.fact.note.date or datetime.date.min for finding in ground.verdict.cited), default=None)
        later = (note.text for note in ground.chart.notes if since and (note.date or since) >= since)
        return not asks_for_spread or all(
            _DENIED.search(text[max(0, word.start() - 60) : word.start()])
            for text in later
            for word in says("advancing", "chart").finditer(text)
        )

    def _is_sound_value(self, ground: Ground, finding: Finding) -> bool:
        criterion, target, amount = ground.criterion, ground.target, finding.fact.amount
        if not amount or (criterion.unread and ground.hedges.allows and target.lab):
            return False
        if target.condition.measure == "lines of therapy":
            return not finding.fact.inputs
        if target.condition.measure == "Karnofsky" and amount.low < amount.high:
            # Tables that turn ECOG into Karnofsky differ by ten points.
            return target.admits(amount._replace(high=amount.high + 10)) is not None
        # The sign that a registry lost was guessed, or the value is asked of another time than the latest.
        if target.lab and (_LOST_SIGN.search(ground.hedges.sentence) or says("earlier").search(ground.hedges.sentence)):
            return False
        # "Adequate organ function" was read with the usual limits, which may not be this trial's.
        if target.lab and "adequate" in criterion.question.lower() and not re.search(r"\d", criterion.question):
            return False
        if not is_normal(amount, target.lab):
            return True
        # An inclusion may ask for a high blood pressure, but an exclusion seldom turns away a normal one.
        is_of_fitness = finding.concept in self._organ_function and ground.own <= self._knowledge.cancers
        return criterion.role == "inclusion" and not is_of_fitness

    def _is_sound_marker(self, ground: Ground) -> bool:
        hedges, is_asked_for = ground.hedges, ground.target.condition.result == "positive"
        if ground.verdict.holds:
            return not (hedges.allows or says("targeting").search(hedges.sentence))
        # In "no EGFR mutation, ALK fusion or ROS1 fusion", the "no" may have been lost on the way.
        return not (is_asked_for and hedges.is_after_not)

    def _is_sound_denial(self, ground: Ground, finding: Finding) -> bool:
        """A denial is of its day, and a trial's disease is often one that the patient had not had before."""
        criterion, concept, knowledge = ground.criterion, finding.concept, self._knowledge
        if criterion.role == "exclusion" or ground.hedges.is_after_not or concept in self._symptoms:
            return False
        if any(knowledge.are_related(concept, own) for own in ground.own) and concept not in knowledge.habit_of:
            return False
        if concept in knowledge.cancer_therapies:
            return finding.assertion is Assertion.NEGATED and bool(says("tried").search(ground.hedges.sentence))
        return not criterion.unread or concept in knowledge.habit_of

    def _is_meant(self, ground: Ground, finding: Finding) -> bool:
        """Whether the criterion's authors had this in mind."""
        concept, knowledge, leaf = finding.concept, self._knowledge, ground.target.condition
        names = [root for root in ground.target.roots if concept in knowledge.below(root)]
        if not names:
            return not (leaf.phrases and (ground.hedges.is_judged or len(finding.fact.name) <= LONGEST_ABBREVIATION))
        name = min(names, key=lambda root: len(knowledge.below(root)))
        if (
            concept in self._tests
            or concept.kind is Kind.BIOMARKER
            or (concept in self._slight and name not in self._slight)
        ):
            return False
        if not leaf.only_with and self._is_the_trials_own(concept, name, ground.own):
            return False
        if name in ground.asked and not (leaf.only_with or leaf.within or leaf.check):
            return False
        if concept in knowledge.cancer_therapies:
            # Treatment that may not go on beside the trial's can be stopped.
            return leaf.when != "now"
        if concept in knowledge.cancers or concept == name:
            return True
        if concept.kind is Kind.DRUG:
            return not _OTHER.search(ground.hedges.sentence)
        is_broad = len(knowledge.below(name)) >= FEWEST_KINDS_OF_A_BROAD_NAME
        if concept.kind is Kind.PROCEDURE:
            return not is_broad or bool(leaf.within or leaf.only_with)
        return not is_broad or concept in self._weighty or bool(leaf.only_with) or self._is_acute(ground, finding)

    def _is_the_trials_own(self, concept: Concept, name: Concept, diseases: frozenset[Concept]) -> bool:
        """No trial excludes its disease as such, nor the attack or the spread for which the patient is seen."""
        knowledge = self._knowledge
        if concept in knowledge.metastases | knowledge.unsited_cancers and name not in knowledge.metastases:
            return knowledge.named("cancer") in knowledge.below(name) and not knowledge.cancers.isdisjoint(diseases)
        return any(
            knowledge.are_related(concept, own) and (own in knowledge.below(name) or own in knowledge.episodes)
            for own in diseases
        )

    def _is_acute(self, ground: Ground, finding: Finding) -> bool:
        passes = finding.concept in self._knowledge.passes_in and ground.target.condition.when == "now"
        return passes and len(finding.fact.name) > LONGEST_ABBREVIATION and _is_since(finding, ground.chart, LATELY)

    def _is_so(self, ground: Ground, finding: Finding) -> bool:
        """Whether the chart says it as a fact, and of the time that is asked about."""
        fact, leaf, knowledge = finding.fact, ground.target.condition, self._knowledge
        if leaf.about != "patient":
            return leaf.about in ("allergy", "family")
        is_told = fact.dated or fact.context.past or fact.section.kind == "medications"
        if not is_told and says("offered", "chart").search(fact.before):
            return False
        if says("warded_off", "chart").match(fact.after.lstrip()) and not finding.value:
            return False
        if says("taken_back", "chart").search(_CLAUSE_END.split(fact.after)[0]):
            return False
        sentence, is_therapy = ground.hedges.sentence, finding.concept in knowledge.cancer_therapies
        if leaf.within and "hour" in sentence:
            return False
        # The period that its sentence gives may have been meant for this too.
        if not (leaf.within or leaf.when == "now" or is_therapy) and _WINDOW.search(sentence):
            return _is_since(finding, ground.chart, A_SEASON)
        if fact.concept.kind is Kind.DRUG:
            is_class = finding.concept not in ground.target.roots
            if is_class and says("incidental", "chart").search(fact.statement):
                return False
            is_given = is_told or says("given", "chart").search(fact.before + fact.after)
            return bool(is_given) or not (leaf.within and is_therapy)
        if finding.concept in self._symptoms and fact.context.past and not leaf.within:
            return False
        if leaf.within or fact.concept.kind is not Kind.CONDITION or says("past").search(sentence):
            return True
        is_acute = "acute" in sentence.lower() and "acute" not in finding.concept.name
        if finding.concept in self._weighty and not is_acute:
            return True
        if is_acute or (finding.concept in knowledge.passes_in and finding.concept not in knowledge.cancers):
            return _is_since(finding, ground.chart, LATELY)
        return not (last := _last_day(ground.chart)) or last - (fact.note.date or last) <= A_YEAR


def _is_said_otherwise(ground: Ground, targets: Sequence[Target], judged: Mapping[Target, Judged]) -> bool:
    """A criterion that gives one test two limits, or asks both for and against a thing, speaks of two cases."""
    own = ground.target
    if own.bounds:
        alike = (each for each in targets if each.roots == own.roots and each.bounds.keys() == own.bounds.keys())
        return bool(own.roots) and any(judged[each][0].holds is not ground.verdict.holds for each in alike)
    plain = [replace(leaf, absent=None) for leaf in ground.criterion.leaves() if leaf.concepts and not leaf.result]
    return ground.criterion.role == "inclusion" and plain.count(replace(own.condition, absent=None)) > 1


def _asked_for(condition: Condition) -> Iterator[str]:
    if not (condition.absent or condition.result or condition.only_with or condition.check):
        yield from ("metastatic cancer",) if "IV" in condition.stage else condition.concepts
        for part in condition.parts:
            yield from _asked_for(part)


def _last_day(chart: ChartFacts) -> datetime.date | None:
    return max((note.date for note in chart.notes if note.date), default=None)


def _is_since(finding: Finding, chart: ChartFacts, period: datetime.timedelta) -> bool:
    if finding.fact.context.past and not finding.fact.dated:
        return False
    return not (finding.date and (last := _last_day(chart))) or last - finding.date <= period
