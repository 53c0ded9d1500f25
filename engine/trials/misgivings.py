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
from chartsift.engine.terminology.concepts import Concept
from chartsift.engine.trials.clues import is_normal
from chartsift.engine.trials.grounds import Ground, NamedGrounds, kinds_listed
from chartsift.engine.trials.hedges import Hedges, hedges_of, says

LONG, MOST_INCLUSIONS = 15, 12
_LOST_SIGN = re.compile(r"(?<![<>≤≥/])(?<!or )= ?\d|\d ?= ?[A-Za-z]")
_CHOICES = re.compile(r"(?i)\b(?:one|1|two|2)(?: or more)? of the following[^.]*(?:\.\s+\S.*){2}")
_USUAL = re.compile(r"(?i)adequate|normal (?:\w+,? ){0,4}function")
_OF_AGE = re.compile(r"(?i)\b(?:age[ds]?|years?|yrs?|old\w*|young\w*|adults?|child\w*|minors?)\b")
_DENIED = re.compile(r"(?i)\b(?:no|not|without|free|risk|nor)\b[^.;]*$")


class Misgivings:
    def __init__(self, trials: Iterable[tuple[Sequence[Criterion], Sequence[str]]], knowledge: Knowledge) -> None:
        """Each trial is its criteria and its diseases."""
        self._knowledge = knowledge
        self._trials = {criterion.id: trial for trial in trials for criterion in trial[0]}
        self._named, self._organ_function = NamedGrounds(knowledge), kinds_listed("organ_function", knowledge)
        self._tumors = knowledge.below(knowledge.named("neoplasm")) | knowledge.cancers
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
        # Choices that run over several sentences are each read as required.
        if criterion.role == "inclusion" and _CHOICES.search(criterion.question) and not criterion.need:
            return True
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
        criterion, is_inclusion = ground.criterion, ground.criterion.role == "inclusion"
        if leaf.sex and is_inclusion and len({each.sex for each in criterion.leaves()} - {None}) > 1:
            return False
        if leaf.sex and not is_inclusion and criterion.need == 1:
            return False
        if leaf.measure == "age" or leaf.sex or leaf.died:
            is_ceiling = leaf.bounds.keys() == {"at_most"}
            is_guessed = (is_ceiling or criterion.unread) and _LOST_SIGN.search(criterion.question)
            is_no_age = len(criterion.question.split()) > LONG and not _OF_AGE.search(criterion.question)
            return not ((criterion.unread and ground.hedges.allows) or (leaf.bounds and (is_guessed or is_no_age)))
        # In a long sentence that was read in part, any word may have been taken to reach too far, or not far enough.
        is_long = criterion.unread and len(ground.hedges.sentence.split()) > LONG
        if is_long and not (self._is_poor_result(ground) or self._named.is_grave(ground)):
            return False
        if _has_guessed_bounds(ground.target):
            return False
        if leaf.stage or leaf.attribute:
            return self._is_sound_stage(ground)
        if leaf.bounds:
            return all(self._is_sound_value(ground, finding) for finding in ground.verdict.cited[:1])
        if leaf.result:
            return self._is_sound_marker(ground)
        # In "DCIS or LCIS without invasion", the last words may be of both.
        *others, last = criterion.leaves()
        is_shared = others == [leaf] and last.check.startswith("without ")
        return not is_shared and self._named.is_sound(ground)

    def _is_poor_result(self, ground: Ground) -> bool:
        """No trial is for those whose performance or organs fail its limit, however it is worded."""
        if ground.target.condition.measure in ("ECOG", "Karnofsky"):
            return True
        values = (each for each in ground.verdict.cited[:1] if each.concept in self._organ_function)
        return any(not is_normal(each.fact.amount, ground.target.lab) for each in values)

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
        if target.condition.measure == "ECOG":
            return bool(says("performance").search(criterion.question))
        if target.condition.measure == "Karnofsky" and amount.low < amount.high:
            # Tables that turn ECOG into Karnofsky differ by ten points.
            return target.admits(amount._replace(high=amount.high + 10)) is not None
        # The sign that a registry lost was guessed, or the value is asked of another time than the latest.
        if target.lab and (_LOST_SIGN.search(ground.hedges.sentence) or says("earlier").search(ground.hedges.sentence)):
            return False
        if criterion.role == "exclusion" and self._was_a_test_dropped(ground):
            return False
        # "Adequate organ function" was read with the usual limits, which may not be this trial's.
        if target.lab and _USUAL.search(criterion.question) and not re.search(r"\d", criterion.question):
            return False
        is_misread = criterion.role == "inclusion" and self._turns_away_the_healthy(ground, finding)
        if not (is_normal(amount, target.lab) or is_misread):
            return True
        # An inclusion may ask for a high blood pressure, but an exclusion seldom turns away a normal one.
        is_of_fitness = ground.own <= self._tumors or _has_lost_its_heading(self._trials[criterion.id][0])
        is_of_fitness &= finding.concept in self._organ_function
        return criterion.role == "inclusion" and not is_of_fitness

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

    def _is_sound_marker(self, ground: Ground) -> bool:
        hedges, is_asked_for = ground.hedges, ground.target.condition.result == "positive"
        if ground.verdict.holds:
            return not (hedges.allows or says("targeting").search(hedges.sentence))
        # In "no EGFR mutation, ALK fusion or ROS1 fusion", the "no" may have been lost on the way.
        is_said = "+" in hedges.sentence or says("positive").search(hedges.sentence) or ground.target.condition.values
        return not is_asked_for or bool(is_said and not hedges.is_after_not)


def _has_guessed_bounds(target: Target) -> bool:
    """No protocol asks for one exact size or result, so a sign was lost."""
    is_measured = (target.lab and not target.lab.is_scale) or target.attribute == SIZE
    return bool(is_measured) and len(target.bounds) > len(set(target.bounds.values()))


def _has_lost_its_heading(criteria: Sequence[Criterion]) -> bool:
    """A long list with no exclusions has most likely filed them under its inclusions."""
    return len(criteria) > MOST_INCLUSIONS and all(each.role == "inclusion" for each in criteria)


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
