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
LONGEST_ABBREVIATION, FEW_WORDS = 5, 3
LATELY, A_SEASON, A_YEAR = (datetime.timedelta(days) for days in (21, 92, 365))
_WAS_ON = re.compile(r"(?i)\b(?:was|were|had been|previously|formerly|past\b.*\bbeen) (?:on|taking|using)\b")
_GOES_ON = re.compile(r"(?i)\bcontinue \Z")
_NOT_YET_ON = re.compile(r"(?i)\bon (?:a |the )?(?:trial|study|protocol|call|\w+day)\b")
_IS_ON = re.compile(r"(?i)\b(?:on|takes|taking|receiv\w+|continues?|cycle \d)\b")
_PROVISO = re.compile(r"(?i)\b(?:if|provided|unless|those who)\b")
_WINDOW = re.compile(r"(?i)\b(?:within|last|past|preceding) (?:the )?(?:\w+ ){1,2}(?:day|week|month|year)")
_CLAUSE_END = re.compile(r";|\b(?:but|with|on|since|who|and is|and has)\b")
_YEAR = re.compile(r"(?<!since )(?<![\d.,])\b((?:19|20)\d\d)\b(?! ?(?:mg|mcg|units|IU))")
_MINUS = re.compile(r" ?\(?[-−]\)?(?:[,;.]|$)|[-−] ")
_OF_PAIN = re.compile(
    r"(?i)\b(?:pain|tightness|discomfort|pressure|murmur)\b.*(?:with|no|without) +(?:to|across|down|into)\b"
)
_NODES = re.compile(r"(?i)\b(?:nodes?|nodal|sentinel)\b")
_BY_VEIN = re.compile(r"(?<!tage )\b(?:IV|[Ii]ntravenous(?:ly)?)\b")
_SETTLED = re.compile(r"(?i)\b(?:no|not|never|non|s/p|treated|stable|was|were|previously|resect\w+|SRS)\b")
_INVASIVE = re.compile(r"(?i)(?<!non-)(?<!no )(?<!for )(?<!of )\b(?:invasive|infiltrating)\b")
_KIDNEY_FAILURE = re.compile(r"(?i)\b(?:renal|kidney)(?: or \w+)? failure")
_OTHER = re.compile(r"(?i)(?<!or )(?<!and )\bother\b(?! clinical| trial| stud)")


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
        self._in_situ = kinds_listed("in_situ", knowledge)
        self._kidney = knowledge.below(knowledge.named("chronic kidney disease"))
        self._allergies = {knowledge.drug_allergy, knowledge.named("allergy")}
        self._symptoms = knowledge.below(knowledge.named("signs and symptoms"))

    def is_grave(self, ground: Ground) -> bool:
        """Whether the chart has what the criterion bars by name: a weighty disease, or a drug inside its window."""
        if not ground.verdict.holds or not (ground.criterion.role == "exclusion" or ground.hedges.is_after_not):
            return False
        leaf, roots = ground.target.condition, ground.target.roots
        is_named = (
            each.concept in self._weighty and not self._weighty.isdisjoint(roots) for each in ground.verdict.cited
        )
        is_dosed = (leaf.within and each.concept.kind is Kind.DRUG and each.fact.dated for each in ground.verdict.cited)
        is_had = leaf.when == "ever" and not says("setting").search(ground.hedges.sentence)
        is_had &= bool(roots) and all(root.kind is Kind.DRUG for root in roots) and leaf.about == "patient"
        return any(is_named) or any(is_dosed) or is_had

    def doubt(self, ground: Ground) -> Doubt | None:
        leaf = ground.target.condition
        excepted = filter(None, map(self._knowledge.terminology.find, leaf.leave_out))
        is_of_its_kind = all(each.kind is root.kind for each in excepted for root in ground.target.roots)
        is_understood = leaf.leave_out and is_of_its_kind and not _PROVISO.search(ground.hedges.sentence)
        is_unsettled = ground.verdict.holds and self.is_grave(ground) and any(map(_is_unsettled, ground.verdict.cited))
        is_excepted = (ground.hedges.allows and not is_understood) or ground.hedges.allows_later
        if is_excepted and not (is_unsettled and says("settled").search(ground.criterion.question)):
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
        if name and leaf.only_with in ((), ("acute",)) and self._is_the_trials_own(concept, name, ground.own):
            return Doubt.OWN
        if name in ground.asked and not (leaf.only_with or leaf.within or leaf.check):
            return Doubt.OWN
        if not self._is_meant(ground, finding, name):
            return Doubt.NOT_MEANT
        if name and concept in self._knowledge.cancer_therapies and leaf.when == "now":
            return Doubt.STOPPABLE
        # The last words of a list may narrow all of it, as in "fistula or abscess near the tooth".
        is_plain = concept in self._weighty or concept in self._knowledge.cancers or concept.kind is Kind.DRUG
        if not (is_plain or concept in self._knowledge.cancer_therapies) and _is_read_in_part(ground):
            return Doubt.READ_IN_PART
        if not self._is_so(ground, finding):
            return Doubt.NOT_SO
        return None if self._is_timely(ground, finding) else Doubt.UNTIMELY

    def _is_sound_denial(self, ground: Ground, finding: Finding) -> bool:
        """A denial is of its day, and a trial's disease is often one that the patient had not had before."""
        criterion, concept, knowledge = ground.criterion, finding.concept, self._knowledge
        # What was last told of before the window may have happened again, or may yet be done.
        if finding.out_of_window and not (ground.target.condition.within and concept in knowledge.episodes):
            return False
        if concept.kind is Kind.CONDITION and concept not in ground.target.roots and concept not in knowledge.habit_of:
            return False
        if criterion.role == "exclusion" or ground.hedges.is_after_not or concept in self._symptoms:
            return False
        # A lone "Hepatic" or "Surgery" is a heading.
        is_disease = concept in ground.hedges.concepts and concept.kind is not Kind.PROCEDURE
        if (
            (" " not in criterion.question and not is_disease)
            or concept in self._tests
            or says("at_most").search(ground.hedges.sentence)
        ):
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
        is_short_of_failure = concept in self._kidney and not says("failed", "chart").search(finding.fact.description)
        if is_short_of_failure and _KIDNEY_FAILURE.search(ground.hedges.sentence):
            return False
        # In "metastases (lung, liver, bone)", the organs are places.
        is_place = name not in ground.hedges.concepts and "metasta" in ground.hedges.sentence
        if is_place and concept.kind is Kind.CONDITION and concept not in knowledge.cancers | knowledge.metastases:
            return False
        is_taken = concept.kind is Kind.DRUG and leaf.about == "patient"
        if (
            is_taken
            and says("cannot_take").search(ground.hedges.sentence)
            and not says("use").search(ground.hedges.sentence)
        ):
            return False
        # Most invasive cancers have some in situ beside them.
        if concept in self._in_situ and _INVASIVE.search(finding.fact.note.text):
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
        blood = knowledge.blood_cancers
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
            (not is_told and says("offered", "chart").search(fact.before) and not _GOES_ON.search(fact.before))
            or (says("warded_off", "chart").match(fact.after.lstrip()) and not finding.value)
            or (not is_told and _is_to_come(fact))
            or (fact.name.isupper() and len(fact.name) > LONGEST_ABBREVIATION and fact.after.startswith(":"))
            or (fact.name.lower() == "radiation" and _OF_PAIN.search(fact.before + fact.after))
            or _MINUS.match(fact.after)
            or (finding.concept in self._knowledge.metastases and _NODES.search(fact.statement + fact.before))
            or says("taken_back", "chart").search(_CLAUSE_END.split(fact.after)[0])
        ):
            return False
        is_treatment = fact.concept.kind is Kind.DRUG or finding.concept in self._knowledge.cancer_therapies
        if not is_treatment and not (leaf.phrases and _only_says("talked_of", fact)):
            return True
        if finding.concept not in ground.target.roots and says("incidental", "chart").search(fact.statement):
            return False
        if _only_says("talked_of", fact):
            return False
        if is_told or finding.concept not in self._knowledge.cancer_therapies:
            return True
        # Oncologists name many regimens that they do not give.
        cues = ["given"] if leaf.within else ["given", "had"]
        cues += [] if leaf.within or "plan" in fact.section.heading.lower() else ["in_turn"]
        return any(says(cue, "chart").search(_NOT_YET_ON.sub("", fact.before + fact.after)) for cue in cues)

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
        is_drug = fact.concept.kind is Kind.DRUG and leaf.about == "patient"
        if is_drug and (leaf.within or leaf.when == "now") and not fact.dated and _only_says("over", fact):
            return False
        if finding.concept in knowledge.women_only and leaf.when == "now" and _only_says("over", fact):
            return False
        is_event = finding.concept in knowledge.episodes or fact.concept.kind is Kind.PROCEDURE
        if is_event and leaf.within and not (fact.dated or fact.context.fresh or fact.course.start):
            return bool(says("lately", "chart").search(fact.before + fact.after))
        if fact.concept.kind is Kind.PROCEDURE and leaf.when == "now" and not _is_since(finding, ground.chart, A_YEAR):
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
        is_passing = finding.concept in self._symptoms and not (is_of_the_past and fact.context.listed)
        if is_passing and (fact.context.past or not _is_since(finding, ground.chart, LATELY)):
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


def _only_says(cue: str, fact: Fact) -> bool:
    said = fact.before + fact.after
    if not says(cue, "chart").search(fact.after if fact.section.kind == "medications" else said):
        return False
    return not says("given", "chart").search(_WAS_ON.sub("", said))


def _is_read_in_part(ground: Ground) -> bool:
    sentence = ground.hedges.sentence.lower()
    unread = (words for words in ground.criterion.unread if words.strip() and words != ground.target.condition.check)
    return any(words.lower().split()[-1] in sentence for words in unread)


def _is_to_come(fact: Fact) -> bool:
    """As in "cisplatin and etoposide will start next week"."""
    if fact.concept.kind is Kind.CONDITION or says("had", "chart").search(fact.before):
        return False
    return bool(says("to_come", "chart").search(fact.after.split(";")[0])) and not _IS_ON.search(fact.before)


def _is_unsettled(finding: Finding) -> bool:
    said = finding.fact.description
    return bool(says("unsettled", "chart").search(said)) and not _SETTLED.search(
        finding.fact.before + finding.fact.after
    )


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
