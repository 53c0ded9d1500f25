"""Weighting the cases of a stratified sample back to the population that it was drawn from."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from msgspec.structs import replace

from chartsift.engine.questions.question import Question, Unit
from chartsift.engine.stats.bootstrap import Scored
from chartsift.engine.stats.sampling import Member
from chartsift.engine.stats.scorecard import weigh
from chartsift.store.project import Project
from chartsift.store.results.origins import members_within, was_reviewed
from chartsift.store.review.samples import Sample, get_sample, list_samples
from chartsift.store.review.scope import Scope


class Weighted(NamedTuple):
    cases: Sequence[Scored]
    sample: str | None = None
    """The sample whose weights the cases carry."""
    unscored_strata: tuple[str, ...] = ()
    """Its strata with no scored case, of which the figures can say nothing."""
    skewed_by: tuple[str, ...] = ()
    """Samples drawn by prediction that gave some of these cases, where there are others too and no weights fit."""


def weigh_back(project: Project, question: Question, cases: Sequence[Scored], scope: Scope, within: str) -> Weighted:
    """The sample need not be named: if one stratified sample holds every scored case, its weights apply."""
    skewed_by = []
    for sample in [get_sample(project, scope.sample)] if scope.sample else reversed(list_samples(project)):
        if not cases or not (sample.design.stratified or sample.design.basis):
            continue
        by_patient = not (sample.unit is Unit.NOTE and question.unit is Unit.NOTE)
        members = {_key(member, by_patient): member for member in members_within(project, sample, within)}
        drawn = [(case, member) for case in cases if (member := members.get(_key(case, by_patient)))]
        # A sample of one basis, such as an audit, is no picture of the project: it is weighted only when named.
        if len(drawn) == len(cases) and (scope.sample or not sample.design.basis):
            return _weighted(sample, drawn, list(members.values()), by_patient)
        is_partial = len(cases) < round(sum(member.weight for member in members.values())) or sample.design.basis
        if drawn and is_partial and sample.asks(question) and was_reviewed(project, sample, question):
            skewed_by.append(sample.name)
    return Weighted(cases, skewed_by=tuple(skewed_by))


def _key(case: Scored | Member, by_patient: bool) -> tuple[str, str | None]:
    return case.patient_id, None if by_patient else case.note_id


def _weighted(sample: Sample, drawn: list[tuple[Scored, Member]], members: list[Member], by_patient: bool) -> Weighted:
    population: defaultdict[str, float] = defaultdict(float)
    for member in members:
        population[member.stratum] += member.weight
    cases = weigh([replace(case, stratum=member.stratum) for case, member in drawn], population, by_patient=by_patient)
    return Weighted(cases, sample.name, tuple(sorted(population.keys() - {case.stratum for case in cases})))
