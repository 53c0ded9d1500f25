"""Verdicts against a patient that more likely come of the wording than of the chart. They are checked by a person."""

from collections.abc import Collection

from chartsift.engine.eligibility.findings import Finding, Verdict
from chartsift.engine.eligibility.targets import Target
from chartsift.engine.facts.knowledge import Knowledge
from chartsift.engine.terminology.concepts import Concept
from chartsift.engine.trials.disease import signs_list
from chartsift.engine.trials.sections import Role

FEWEST_KINDS_OF_A_BROAD_NAME = 30


class Misgivings:
    def __init__(self, knowledge: Knowledge) -> None:
        self._knowledge = knowledge
        self._commonplace, self._organ_function = map(self._kinds_of, ("commonplace", "organ_function"))

    def about(self, verdict: Verdict, role: Role, targets: Collection[Target]) -> bool:
        return bool(verdict.cited) and all(
            self._is_normal(finding, role) or self._is_commonplace(finding, targets) for finding in verdict.cited
        )

    def _is_normal(self, finding: Finding, role: Role) -> bool:
        """An inclusion may ask for a high blood pressure, but an exclusion seldom turns away a normal one."""
        amount, lab = finding.fact.amount, self._knowledge.terminology.lab(finding.concept)
        if not (amount and lab) or (lab.normal_low is None and lab.normal_high is None):
            return False
        is_within = lab.normal[0] <= amount.low and amount.high <= lab.normal[1]
        return is_within and (role == "exclusion" or finding.concept in self._organ_function)

    def _is_commonplace(self, finding: Finding, targets: Collection[Target]) -> bool:
        concept, below = finding.concept, self._knowledge.below
        names = [root for target in targets for root in target.roots if concept in below(root)]
        are_broad = all(len(below(name)) >= FEWEST_KINDS_OF_A_BROAD_NAME for name in names)
        return concept in self._commonplace and bool(names) and are_broad and self._commonplace.isdisjoint(names)

    def _kinds_of(self, name: str) -> set[Concept]:
        return set().union(*(self._knowledge.below(self._knowledge.named(each)) for each in signs_list(name)))
