"""Whether a disease, a drug or a procedure that a chart names is a sound ground to rule its patient out."""

import datetime
import re
from collections.abc import Sequence
from typing import NamedTuple

from chartsift.engine.eligibility.findings import Bearing, Finding, Verdict
from chartsift.engine.eligibility.judges.reasons import bearing_so
from chartsift.engine.eligibility.targets import Target
from chartsift.engine.facts.fact import Fact
from chartsift.engine.facts.knowledge import Knowledge
from chartsift.engine.questions.criteria import Criterion
from chartsift.engine.reader import ChartFacts
from chartsift.engine.records import Assertion
from chartsift.engine.terminology.concepts import Concept, Kind
from chartsift.engine.text.wordlists import data_file, phrases
from chartsift.engine.trials.doubts import Doubt
from chartsift.engine.trials.hedges import Hedges, says

FEWEST_KINDS_OF_A_BROAD_NAME = 20
LONGEST_ABBREVIATION, FEW_WORDS = 5, 8
LATELY, A_SEASON, A_YEAR = (datetime.timedelta(days) for days in (21, 92, 365))
_PROVISO = re.compile(r"(?i)\b(?:if|provided|unless|those who)\b")
_WINDOW = re.compile(r"(?i)\b(?:within|last|past|preceding) (?:the )?(?:\w+ ){1,2}(?:day|week|month|year)")
_CLAUSE_END = re.compile(r";|\b(?:but|with|on|since|who|and is|and has)\b")
_YEAR = re.compile(r"(?<!since )(?<![\d.,])\b((?:19|20)\d\d)\b(?! ?(?:mg|mcg|units|IU))")
_MINUS = re.compile(r" ?\(?[-−]\)?(?:[,;.]|$)|[-−] ")
_NODES = re.compile(r"(?i)\b(?:nodes?|nodal|sentinel)\b")
_BY_VEIN = re.compile(r"(?<!tage )\b(?:IV|[Ii]ntravenous(?:ly)?)\b")
_OTHER = re.compile(r"(?i)(?<!or )(?<!and )\bother\b")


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


def kinds_listed(name: str, knowledge: Knowledge) -> frozenset[Concept]:
    listed = phrases(data_file("misgivings", __package__)["concepts"][name])
    return frozenset[Concept]().union(*(knowledge.below(knowledge.named(each)) for each in listed))


class NamedGrounds:
    def __init__(self, knowledge: Knowledge) -> None:
        self._knowledge = knowledge
        self._weighty, self._slight, self._acute, self._tests = (
            kinds_listed(name, knowledge) for name in ("weighty", "slight", "acute", "tests")
        )
        self._slight |= {knowledge.named("skin cancer")}
        self._allergies = {knowledge.drug_allergy, knowledge.named("allergy")}
        self._symptoms = knowledge.below(knowledge.named("signs and symptoms"))

    def is_grave(self, ground: Ground) -> bool:
        """Whether an exclusion names a weighty disease itself, and the chart has it."""
        found = (finding.concept for finding in ground.verdict.cited)
        is_named = any(each in self._weighty and each in ground.target.roots for each in found)
        return is_named and bool(ground.verdict.holds) and ground.criterion.role == "exclusion"

    def doubt(self, ground: Ground) -> Doubt | None:
        leaf = ground.target.condition
        excepted = filter(None, map(self._knowledge.terminology.find, leaf.leave_out))
        is_of_its_kind = all(each.kind is root.kind for each in excepted for root in ground.target.roots)
        is_understood = leaf.leave_out and is_of_its_kind and not _PROVISO.search(ground.hedges.sentence)
        if (ground.hedges.allows and not is_understood) or ground.hedges.allows_later:
            return Doubt.EXCEPTION
        if not ground.verdict.holds:
            is_sound = all(self._is_sound_denial(ground, finding) for finding in ground.verdict.cited)
            return None if is_sound else Doubt.DENIAL
        if ground.hedges.is_judged and not (leaf.only_with or leaf.within or leaf.another):
            return Doubt.JUDGED
        doubt: Doubt | None = Doubt.NOT_SO
        for finding in bearing_so(ground.findings, Bearing.FOR) or ground.verdict.cited:
            if not (doubt := self._of_finding(ground, finding)):
                break
        return doubt

    def of_barred(self, target: Target, own: frozenset[Concept], asked: frozenset[Concept]) -> Doubt | None:
        """Whatever the chart may say."""
        leaf, knowledge = target.condition, self._knowledge
        if leaf.when == "now" and not knowledge.cancer_therapies.isdisjoint(target.roots):
            return Doubt.STOPPABLE
        is_narrowed = leaf.only_with or leaf.within or leaf.check or leaf.bounds or leaf.result
        is_own = any(root in asked or not own.isdisjoint(knowledge.below(root)) for root in target.roots)
        return Doubt.OWN if is_own and not is_narrowed and not leaf.another else None

    def _of_finding(self, ground: Ground, finding: Finding) -> Doubt | None:
        leaf, concept = ground.target.condition, finding.concept
        names = [root for root in ground.target.roots if concept in self._knowledge.below(root)]
        name = min(names, key=lambda root: len(self._knowledge.below(root)), default=None)
        if name and not leaf.only_with and self._is_the_trials_own(concept, name, ground.own):
            return Doubt.OWN
        if name in ground.asked and not (leaf.only_with or leaf.within or leaf.check):
            return Doubt.OWN
        if not self._is_meant(ground, finding, name):
            return Doubt.NOT_MEANT
        if name and concept in self._knowledge.cancer_therapies and leaf.when == "now":
            return Doubt.STOPPABLE
        if not self._is_so(ground, finding):
            return Doubt.NOT_SO
        return None if self._is_timely(ground, finding) else Doubt.UNTIMELY

    def _is_sound_denial(self, ground: Ground, finding: Finding) -> bool:
        """A denial is of its day, and a trial's disease is often one that the patient had not had before."""
        criterion, concept, knowledge = ground.criterion, finding.concept, self._knowledge
        if finding.out_of_window and not ground.target.condition.within:
            return False
        if concept.kind is Kind.CONDITION and concept not in ground.target.roots and concept not in knowledge.habit_of:
            return False
        if criterion.role == "exclusion" or ground.hedges.is_after_not or concept in self._symptoms:
            return False
        is_own = concept in knowledge.cancers or any(knowledge.are_related(concept, own) for own in ground.own)
        if is_own and concept not in knowledge.habit_of:
            return False
        if concept in knowledge.cancer_therapies:
            return finding.assertion is Assertion.NEGATED and bool(says("tried").search(ground.hedges.sentence))
        # An inclusion that asks for a grave history beside the trial's own disease is often a misfiled exclusion.
        may_be_misfiled = concept.kind is Kind.CONDITION and says("past").search(ground.hedges.sentence)
        return not (criterion.unread or may_be_misfiled) or concept in knowledge.habit_of

    def _is_meant(self, ground: Ground, finding: Finding, name: Concept | None) -> bool:
        """Whether the criterion's authors had this in mind."""
        concept, knowledge, leaf = finding.concept, self._knowledge, ground.target.condition
        # "Allergy to the drugs of the study" is not one to any drug.
        if " to " in ground.hedges.sentence and not self._allergies.isdisjoint(ground.target.roots):
            return False
        if not name:
            # One word of many may have been meant only with the others.
            is_fragment = " " not in finding.fact.name and len(ground.hedges.sentence.split()) > FEW_WORDS
            is_unsure = ground.hedges.is_judged or is_fragment or len(finding.fact.name) <= LONGEST_ABBREVIATION
            return not (leaf.phrases and is_unsure)
        if (
            concept in self._tests
            or concept.kind is Kind.BIOMARKER
            or (concept in self._slight and name not in self._slight)
        ):
            return False
        beside = (each for each in ground.findings if each.fact.likeness == finding.fact.likeness)
        if concept in knowledge.unsited_cancers and any(each.concept in self._slight for each in beside):
            return False
        is_class_by_vein = concept.kind is Kind.DRUG and concept != name and _BY_VEIN.search(ground.hedges.sentence)
        if is_class_by_vein and not _BY_VEIN.search(finding.fact.description):
            return False
        if concept in knowledge.cancer_therapies or concept in knowledge.cancers or concept == name:
            return True
        if concept.kind is Kind.DRUG:
            return not _OTHER.search(ground.hedges.sentence)
        is_broad = len(knowledge.below(name)) >= FEWEST_KINDS_OF_A_BROAD_NAME
        if concept.kind is Kind.PROCEDURE:
            return not is_broad or bool(leaf.within or leaf.only_with)
        is_acute = concept in self._acute and _is_since(finding, ground.chart, LATELY)
        return not is_broad or concept in self._weighty or bool(leaf.only_with) or is_acute

    def _is_the_trials_own(self, concept: Concept, name: Concept, diseases: frozenset[Concept]) -> bool:
        """No trial excludes its disease as such, nor the attack or the spread for which the patient is seen."""
        knowledge = self._knowledge
        if concept in knowledge.metastases | knowledge.unsited_cancers and name not in knowledge.metastases:
            is_of_cancer = any(not knowledge.cancers.isdisjoint(knowledge.below(own)) for own in diseases)
            return is_of_cancer and knowledge.named("cancer") in knowledge.below(name)
        # One cancer of the blood turns into another.
        blood = knowledge.below(knowledge.named("hematologic malignancy"))
        if concept in blood and not blood.isdisjoint(diseases) and blood <= knowledge.below(name):
            return True
        return any(
            knowledge.are_related(concept, own)
            and (name == own or name not in knowledge.below(own) or own in knowledge.episodes)
            for own in diseases
        )

    def _is_so(self, ground: Ground, finding: Finding) -> bool:
        """Whether the chart says it as a fact."""
        fact, leaf = finding.fact, ground.target.condition
        if leaf.about != "patient":
            return leaf.about in ("allergy", "family")
        is_told = fact.dated or fact.context.past or fact.section.kind == "medications"
        if (
            (not is_told and says("offered", "chart").search(fact.before))
            or (says("warded_off", "chart").match(fact.after.lstrip()) and not finding.value)
            or _MINUS.match(fact.after)
            or (finding.concept in self._knowledge.metastases and _NODES.search(fact.statement + fact.before))
            or says("taken_back", "chart").search(_CLAUSE_END.split(fact.after)[0])
        ):
            return False
        if fact.concept.kind is not Kind.DRUG:
            return True
        if finding.concept not in ground.target.roots and says("incidental", "chart").search(fact.statement):
            return False
        if is_told or finding.concept not in self._knowledge.cancer_therapies:
            return True
        # Oncologists name many regimens that they do not give.
        cues = ("given",) if leaf.within else ("given", "had")
        return any(says(cue, "chart").search(fact.before + fact.after) for cue in cues)

    def _is_timely(self, ground: Ground, finding: Finding) -> bool:
        """Whether it is of the time that the criterion has in mind."""
        fact, leaf, knowledge = finding.fact, ground.target.condition, self._knowledge
        sentence = ground.hedges.sentence
        if (
            (leaf.within or leaf.when == "now")
            and finding.concept not in self._weighty
            and _tells_of_another_year(fact, leaf.within)
        ):
            return False
        if leaf.within:
            return "hour" not in sentence
        if leaf.about != "patient" or finding.concept in knowledge.cancer_therapies:
            return True
        is_of_the_past = says("past").search(sentence)
        if finding.assertion is Assertion.STOPPED and not is_of_the_past:
            return False
        # The period that its sentence gives may have been meant for this too.
        if leaf.when != "now" and _WINDOW.search(sentence):
            return _is_since(finding, ground.chart, A_SEASON)
        if finding.concept in self._symptoms and (fact.context.past or not _is_since(finding, ground.chart, LATELY)):
            return False
        if is_of_the_past or fact.concept.kind is not Kind.CONDITION:
            return True
        is_acute = "acute" in sentence.lower() and "acute" not in finding.concept.name
        if finding.concept in self._weighty and not is_acute:
            return True
        if is_acute or (finding.concept in knowledge.passes_in and finding.concept not in knowledge.cancers):
            return _is_since(finding, ground.chart, LATELY)
        # One form of the trial's disease gives way to another, as smoldering myeloma does.
        is_own = any(knowledge.are_related(finding.concept, own) for own in ground.own)
        last = _last_day(ground.chart)
        return not last or last - (fact.note.date or last) <= A_YEAR * (1 if is_own else 3)


def _tells_of_another_year(fact: Fact, window: str | None) -> bool:
    """As "ulcer 2005" does. A drug's year with no word before it is not read as a date."""
    if fact.dated and not window and fact.note.date and fact.concept.kind is Kind.CONDITION:
        return not fact.dated.since and fact.note.date - fact.dated.latest > 3 * A_YEAR
    if fact.dated or not fact.note.date or (window and "year" in window) or fact.section.kind == "medications":
        return False
    is_going_on = says("given", "chart").search(fact.before)
    return not is_going_on and any(int(year) < fact.note.date.year - 1 for year in _YEAR.findall(fact.after))


def _last_day(chart: ChartFacts) -> datetime.date | None:
    return max((note.date for note in chart.notes if note.date), default=None)


def _is_since(finding: Finding, chart: ChartFacts, period: datetime.timedelta) -> bool:
    if finding.fact.context.past and not finding.fact.dated:
        return False
    return not (finding.date and (last := _last_day(chart))) or last - finding.date <= period
