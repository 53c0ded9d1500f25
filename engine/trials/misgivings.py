"""What may rule a patient out: plain words, met by plain evidence. A person checks any other verdict against them."""

import datetime
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cache

from msgspec.structs import replace

from chartsift.engine.eligibility.findings import Finding, Verdict
from chartsift.engine.eligibility.judges.reasons import Judged
from chartsift.engine.eligibility.reasoner import combine
from chartsift.engine.eligibility.targets import Target
from chartsift.engine.eligibility.wording.parser import read_wording
from chartsift.engine.facts.cancer.attributes import SIZE
from chartsift.engine.facts.fact import Amount
from chartsift.engine.facts.knowledge import Knowledge
from chartsift.engine.questions.criteria import Condition, Criterion
from chartsift.engine.reader import ChartFacts
from chartsift.engine.records import Assertion
from chartsift.engine.terminology.concepts import Concept, Kind
from chartsift.engine.trials.clues import is_normal
from chartsift.engine.trials.disease import cancers_asked_for
from chartsift.engine.trials.doubts import Doubt
from chartsift.engine.trials.filing import may_be_misfiled
from chartsift.engine.trials.grounds import Ground, NamedGrounds, kinds_listed
from chartsift.engine.trials.hedges import Hedges, hedges_of, says

LONG = 15
_LOST_SIGN = re.compile(r"(?<![<>≤≥/])(?<!or )= ?\d|\d ?= ?[A-Za-z]")
_CHOICES = re.compile(r"(?i)\b(?:one|1|two|2)(?: or more)? of the following[^.]*(?:\.\s+\S.*){2}")
_USUAL = re.compile(r"(?i)adequate|normal (?:\w+,? ){0,4}function")
_OF_AGE = re.compile(r"(?i)\b(?:age[ds]?|years?|yrs?|old\w*|young\w*|adults?|child\w*|minors?)\b")
_IN_ONE_CASE = re.compile(
    r"(?i)\b(?:if no|in the absence of|(?:for|in) (?:patient|subject|participant|those)s? without)\b"
)
_BORDERLINE = re.compile(r"(?i)\b(?:stage (?:IIB|2B|III|3)|unresectable|inoperable)")
_DESPITE = re.compile(r"(?i)\b(?:despite|in spite of|while on)\b[^.;]*(?:\d|\b(?:two|three|four)\b)")
_EARLY = re.compile(r"stage (?:0|II?)(?![IV])")
_DENIED = re.compile(r"(?i)\b(?:no|not|without|free|risk|nor)\b[^.;]*$")


class Misgivings:
    def __init__(self, trials: Iterable[tuple[Sequence[Criterion], Sequence[str]]], knowledge: Knowledge) -> None:
        """Each trial is its criteria and its diseases."""
        self._knowledge = knowledge
        self._trials = {criterion.id: trial for trial in trials for criterion in trial[0]}
        self._misfiled = cache(lambda id_: id_ in may_be_misfiled(self._trials[id_][0]))
        self._named, self._organ_function = NamedGrounds(knowledge), kinds_listed("organ_function", knowledge)
        self._fitness = self._organ_function | kinds_listed("fitness", knowledge)
        self._harmless_if_low = kinds_listed("harmless_if_low", knowledge)
        self._tumors = knowledge.below(knowledge.named("neoplasm")) | knowledge.cancers
        self._hedges, self._subjects = cache(self._hedges_of), cache(self._subjects_of)

    def about(
        self,
        criterion: Criterion,
        targets: Iterable[Target],
        judged: Mapping[Target, Judged],
        chart: ChartFacts,
    ) -> Doubt | None:
        """Why the verdict against a patient falls, once every unsound ground is taken as unknown. None if it stands."""
        if (hedged := self._hedges(criterion, targets := tuple(targets))) is None:
            return None
        if doubt := self._of_whole(criterion):
            return doubt
        sound, doubts = {}, []
        for leaf, target, hedges in zip(dict.fromkeys(criterion.leaves()), targets, hedged, strict=True):
            sound[leaf], findings = judged[target]
            if sound[leaf].holds is None or sound[leaf].assumed:
                continue
            ground = Ground(criterion, target, hedges, sound[leaf], findings, chart, *self._subjects(criterion.id))
            if doubt := Doubt.FOR_SOME if _is_said_otherwise(ground, targets, judged) else self._of_ground(ground):
                sound[leaf] = Verdict(None, "")
                doubts.append((ground.verdict.holds is (criterion.role == "inclusion"), doubt))
        whole = combine(criterion, sound)
        return min(doubts)[1] if doubts and (whole.holds is None or whole.assumed) else None

    def about_wording(self, criterion: Criterion, targets: Iterable[Target]) -> Doubt | None:
        """For a model's answer. A model weighs the chart, but sees the criterion apart from its trial."""
        if (hedged := self._hedges(criterion, targets := tuple(targets))) is None:
            return None
        if doubt := Doubt.MISFILED if self._misfiled(criterion.id) else self._of_whole(criterion):
            return doubt
        if any(
            each.is_scoped or each.is_for_the_fertile
            for each in hedged or [hedges_of(criterion.question, (), self._knowledge.terminology)]
        ):
            return Doubt.FOR_SOME
        if any(map(_has_guessed_bounds, targets)) or _LOST_SIGN.search(criterion.question):
            return Doubt.GUESSED
        is_exclusion, (own, asked) = criterion.role == "exclusion", self._subjects(criterion.id)
        barred = (each for each in targets if is_exclusion or each.condition.absent)
        return next(filter(None, (self._named.of_barred(each, own, asked) for each in barred)), None)

    def _of_whole(self, criterion: Criterion) -> Doubt | None:
        # Choices that run over several sentences are each read as required.
        if criterion.role == "inclusion" and _CHOICES.search(criterion.question) and not criterion.need:
            return Doubt.CHOICE
        return None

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
        # With no disease taken, a cancer that an inclusion names is still the trial's own.
        named = (
            each
            for one in criteria
            if one.role == "inclusion"
            for each in cancers_asked_for(one.question, self._knowledge)
        )
        return frozenset(filter(None, map(find, diseases)) if diseases else named), frozenset(
            filter(None, map(find, asked))
        )

    def _of_ground(self, ground: Ground) -> Doubt | None:
        leaf = ground.target.condition
        # Whoever is pregnant is of childbearing potential.
        is_with_child = ground.verdict.holds and not self._knowledge.women_only.isdisjoint(ground.target.roots)
        if ground.hedges.is_scoped or (ground.hedges.is_for_the_fertile and not is_with_child):
            return Doubt.FOR_SOME
        if self._misfiled(ground.criterion.id) and not self._is_unfit(ground):
            return Doubt.MISFILED
        if leaf.measure == "age" or leaf.sex or leaf.died:
            return _of_person(ground)
        # In a long sentence that was read in part, any word may have been taken to reach too far, or not far enough.
        is_long = ground.criterion.unread and len(ground.hedges.sentence.split()) > LONG
        if is_long and not (
            self._is_poor_result(ground) or self._named.is_grave(ground) or self._is_another_cancer(ground)
        ):
            return Doubt.READ_IN_PART
        if _has_guessed_bounds(ground.target):
            return Doubt.GUESSED
        if leaf.stage or leaf.attribute or (_asks_for_advanced(leaf) and self._is_staged_early(ground)):
            return self._of_stage(ground)
        if leaf.bounds:
            return self._of_value(ground, ground.verdict.cited[0]) if ground.verdict.cited else None
        if leaf.result:
            return _of_marker(ground)
        return self._named.doubt(ground)

    def _is_poor_result(self, ground: Ground) -> bool:
        """No trial is for those whose performance or organs fail its limit, however it is worded."""
        if ground.target.condition.measure in ("ECOG", "Karnofsky"):
            return True
        values = (each for each in ground.verdict.cited[:1] if each.concept in self._fitness)
        return any(not is_normal(each.fact.amount, ground.target.lab) for each in values)

    def _is_unfit(self, ground: Ground) -> bool:
        """Whether the patient is ill in a way that tells against them, whichever list the item belongs to."""
        leaf, verdict = ground.target.condition, ground.verdict
        if leaf.measure == "ECOG":
            return ground.target.admits(Amount(0, 0, "")) is not verdict.holds
        if leaf.measure == "age":
            return ground.criterion.role == "inclusion" and bool(leaf.at_least or leaf.above) and not leaf.at_most
        if leaf.bounds:
            return self._is_poor_result(ground)
        return ground.criterion.role == "inclusion" and bool(verdict.holds or leaf.sex)

    def _is_another_cancer(self, ground: Ground) -> bool:
        """The one marker that an inclusion asks for is not there, or an early cancer meets a trial for a late one."""
        leaf, hedges = ground.target.condition, ground.hedges
        if ground.criterion.role == "exclusion" or ground.verdict.holds or hedges.allows or hedges.is_after_not:
            return False
        if leaf.result:
            markers = {each for each in hedges.concepts if each.kind is Kind.BIOMARKER}
            cancers = self._knowledge.cancers.intersection(hedges.concepts) - self._knowledge.unsited_cancers
            return markers <= set(ground.target.roots) and len(cancers) < 2
        stages = [stage for each in ground.criterion.leaves() for stage in each.stage]
        is_late = bool(leaf.stage) and all(stage.startswith(("III", "IV")) for stage in stages)
        return is_late and not says("early").search(hedges.sentence) and bool(_EARLY.search(ground.verdict.reason))

    def _is_staged_early(self, ground: Ground) -> bool:
        """Some trials call stage IIB locally advanced."""
        cited = ground.verdict.cited
        is_cancer = all(each.concept in self._knowledge.cancers and each.fact.is_affirmed for each in cited)
        is_borderline = any(_BORDERLINE.search(note.text) for note in ground.chart.notes)
        return is_cancer and not ground.verdict.holds and not is_borderline

    def _of_stage(self, ground: Ground) -> Doubt | None:
        """A chart repeats the stage at diagnosis long after the cancer has come back."""
        if ground.verdict.holds:
            if "IV" in ground.target.condition.stage and not ground.asked.isdisjoint(self._knowledge.metastases):
                return Doubt.OWN
            return Doubt.EXCEPTION if ground.hedges.allows or ground.hedges.allows_later else None
        if ground.target.condition.stage and any(
            each.assertion is Assertion.NEGATED and each.concept not in self._knowledge.metastases
            for each in ground.verdict.cited
        ):
            return Doubt.DENIAL
        leaf = ground.target.condition
        asks_for_spread = _asks_for_advanced(leaf) or any(stage.startswith("IV") for stage in leaf.stage)
        since = max((finding.fact.note.date or datetime.date.min for finding in ground.verdict.cited), default=None)
        later = (note.text for note in ground.chart.notes if since and (note.date or since) >= since)
        has_recurred = asks_for_spread and not all(
            _DENIED.search(text[max(0, word.start() - 60) : word.start()])
            for text in later
            for word in says("advancing", "chart").finditer(text)
        )
        return Doubt.RECURRED if has_recurred else None

    def _of_value(self, ground: Ground, finding: Finding) -> Doubt | None:
        criterion, target, amount = ground.criterion, ground.target, finding.fact.amount
        if not amount:
            return Doubt.NOT_SO
        if _is_normal_if_molar(amount, target):
            return Doubt.NO_UNIT
        if amount.is_vague and finding.fact.context.past and target.condition.when == "now":
            return Doubt.UNTIMELY
        if criterion.unread and ground.hedges.allows and target.lab:
            return Doubt.EXCEPTION
        is_only_limit = (
            sum(bool(leaf.bounds) for leaf in criterion.leaves() if leaf.concepts == target.condition.concepts) < 2
        )
        if (
            criterion.role == "inclusion"
            and target.lab
            and is_only_limit
            and _IN_ONE_CASE.search(ground.hedges.sentence)
        ):
            return Doubt.FOR_SOME
        if target.condition.measure == "lines of therapy":
            return Doubt.NOT_MEANT if finding.fact.inputs else None
        if target.condition.measure == "ECOG":
            return None if says("performance").search(criterion.question) else Doubt.NOT_MEANT
        if target.condition.measure == "Karnofsky" and amount.low < amount.high:
            # Tables that turn ECOG into Karnofsky differ by ten points.
            return Doubt.GUESSED if target.admits(amount._replace(high=amount.high + 10)) is None else None
        is_cancer_trial = bool(ground.own) and ground.own <= self._tumors
        is_plain = len(set(target.bounds.values())) > 1 or (is_cancer_trial and finding.concept in self._organ_function)
        if target.lab and _LOST_SIGN.search(ground.hedges.sentence) and not is_plain:
            return Doubt.GUESSED
        if target.lab and says("earlier").search(ground.hedges.sentence):
            return Doubt.UNTIMELY
        is_on_terms = _DESPITE.search(ground.hedges.sentence)
        if criterion.role == "exclusion" and (is_on_terms or self._was_a_test_dropped(ground)):
            return Doubt.READ_IN_PART
        # "Adequate organ function" was read with the usual limits, which may not be this trial's.
        if target.lab and _USUAL.search(criterion.question) and not re.search(r"\d", criterion.question):
            return Doubt.GUESSED
        if target.lab and finding.concept in self._harmless_if_low and amount.high < target.lab.normal[0]:
            return Doubt.NOT_MEANT
        is_misread = criterion.role == "inclusion" and self._turns_away_the_healthy(ground, finding)
        if not (is_normal(amount, target.lab) or is_misread):
            return None
        # An inclusion may ask for a high blood pressure, but an exclusion seldom turns away a normal one.
        is_of_fitness = ground.own <= self._tumors and finding.concept in self._organ_function
        return Doubt.MISFILED if criterion.role == "exclusion" or is_of_fitness else None

    def _turns_away_the_healthy(self, ground: Ground, finding: Finding) -> bool:
        """As "AST at most 2.5" would, where the "times the limit" was not understood."""
        target = ground.target
        if not target.lab or finding.concept not in self._organ_function or not ground.own <= self._tumors:
            return False
        healthy = sum(target.lab.normal) / 2
        return target.admits(Amount(healthy, healthy, "")) == ground.verdict.holds

    def _was_a_test_dropped(self, ground: Ground) -> bool:
        """As the ejection fraction is from "NYHA II-IV HFrEF (LVEF < 35%)"."""
        knowledge, leaves = self._knowledge, ground.criterion.leaves()
        read = {knowledge.blood_pressure, *(knowledge.named(name) for leaf in leaves for name in leaf.concepts)}
        named = (each for each in ground.hedges.concepts if knowledge.terminology.lab(each))
        return any(knowledge.below(each).isdisjoint(read) for each in named)


def _of_person(ground: Ground) -> Doubt | None:
    criterion, leaf = ground.criterion, ground.target.condition
    is_inclusion = criterion.role == "inclusion"
    if leaf.sex and (
        len({each.sex for each in criterion.leaves()} - {None}) > 1 if is_inclusion else criterion.need == 1
    ):
        return Doubt.FOR_SOME
    if criterion.unread and ground.hedges.allows:
        return Doubt.EXCEPTION
    # "Women under 50 who have had no mammogram" is one of the groups that a trial takes.
    if is_inclusion and leaf.bounds.keys() == {"below"} and " who " in criterion.question:
        return Doubt.CHOICE
    is_guessed = (leaf.bounds.keys() == {"at_most"} or criterion.unread) and _LOST_SIGN.search(criterion.question)
    is_no_age = len(criterion.question.split()) > LONG and not _OF_AGE.search(criterion.question)
    return Doubt.GUESSED if leaf.bounds and (is_guessed or is_no_age) else None


def _of_marker(ground: Ground) -> Doubt | None:
    hedges, is_asked_for = ground.hedges, ground.target.condition.result == "positive"
    if ground.verdict.holds:
        if hedges.allows:
            return Doubt.EXCEPTION
        return Doubt.NOT_MEANT if says("targeting").search(hedges.sentence) else None
    # In "no EGFR mutation, ALK fusion or ROS1 fusion", the "no" may have been lost on the way.
    is_said = "+" in hedges.sentence or says("positive").search(hedges.sentence) or ground.target.condition.values
    return None if not is_asked_for or (is_said and not hedges.is_after_not) else Doubt.READ_IN_PART


def _is_normal_if_molar(amount: Amount, target: Target) -> bool:
    """A bilirubin with decimals is in mg/dL."""
    if not (molar := amount.if_molar) or (molar < amount.low and amount.low % 1):
        return False
    return molar != amount.low and is_normal(Amount(molar, molar, ""), target.lab)


def _asks_for_advanced(leaf: Condition) -> bool:
    return leaf.only_with[:1] in (("advanced",), ("locally advanced",))


def _has_guessed_bounds(target: Target) -> bool:
    """No protocol asks for one exact size or result, so a sign was lost."""
    is_measured = (target.lab and not target.lab.is_scale) or target.attribute == SIZE
    return bool(is_measured) and len(target.bounds) > len(set(target.bounds.values()))


def _is_said_otherwise(ground: Ground, targets: Sequence[Target], judged: Mapping[Target, Judged]) -> bool:
    """A criterion that gives one test two limits, or asks both for and against a thing, speaks of two cases."""
    own = ground.target
    if own.bounds:
        alike = (each for each in targets if each.roots == own.roots and each.bounds and not _make_a_range(each, own))
        return bool(own.roots) and any(judged[each][0].holds is not ground.verdict.holds for each in alike)
    if own.condition.result:
        return any(each.roots == own.roots and each.condition.result != own.condition.result for each in targets)
    plain = [replace(leaf, absent=None) for leaf in ground.criterion.leaves() if leaf.concepts]
    return ground.criterion.role == "inclusion" and plain.count(replace(own.condition, absent=None)) > 1


def _make_a_range(one: Target, other: Target) -> bool:
    """As "below 45 or above 80" does."""
    return one.bounds.keys().isdisjoint(other.bounds) and set(one.bounds.values()).isdisjoint(other.bounds.values())


def _asked_for(condition: Condition) -> Iterator[str]:
    if not (condition.absent or condition.result or condition.only_with or condition.check):
        yield from ("metastatic cancer",) if "IV" in condition.stage else condition.concepts
        for part in condition.parts:
            yield from _asked_for(part)
