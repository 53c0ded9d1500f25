"""What the project recorded of how an evaluation's answers and labels were made."""

from collections import Counter, defaultdict
from dataclasses import dataclass

from chartsift.engine.records import Basis
from chartsift.store.answers.members import patients_with_answers
from chartsift.store.answers.sources import Source, SourceKind, rules_behind
from chartsift.store.corpus.cohorts import Cohort, get_cohort
from chartsift.store.corpus.notes import corpus_size
from chartsift.store.models.usage import Usage, usage_of
from chartsift.store.project import Project
from chartsift.store.results.origins import adjudicators, basis_counts, gold_makers, reviewers_within
from chartsift.store.review.samples import Sample, list_members, list_samples
from chartsift.store.workflows.results.evaluate import Evaluation
from chartsift.store.workflows.review.agreement import Agreement, agreements


@dataclass(frozen=True)
class Drawn:
    sample: Sample
    population: int


@dataclass(frozen=True)
class Provenance:
    patients: int
    notes: int
    cohort: Cohort | None
    in_cohort: list[int]
    """How many patients with notes are left after each of its filters."""
    """How many of the patients with notes."""
    samples: list[Drawn]
    """Those that gave any scored case."""
    usage: Usage | None
    bases: dict[str, Counter[Basis]]
    """How the source's answers came about, for the criteria and for performance status."""
    makers: Counter[SourceKind]
    """The true values, by the kind of source that gave them."""
    reviewers: list[str]
    rulings: Counter[tuple[str, bool]]
    """The adjudicated values, by who gave them and whether they had themselves reviewed the case."""
    agreements: list[Agreement]
    rules: dict[str, list[str]]
    """What made the answers of the source and of any baseline, by their names."""


def provenance(project: Project, evaluation: Evaluation, baseline: Source | None) -> Provenance:
    scope, scored = evaluation.scope, evaluation.scored
    makers = [gold_makers(project, result.question, evaluation.against, result.within) for result in scored]
    reviewers = {name for result in scored for name in reviewers_within(project, result.question, result.within)}
    bases: defaultdict[str, Counter[Basis]] = defaultdict(Counter)
    for result in scored:
        subject = result.question.topic
        bases[subject] += basis_counts(project, result.question, evaluation.source, result.within)
    rulings = [adjudicators(project, result.question, evaluation.against, result.within) for result in scored]
    cohort = get_cohort(project, scope.cohort) if scope.cohort else None
    return Provenance(
        *corpus_size(project),
        cohort,
        _left_by_each_filter(project, cohort) if cohort else [],
        _samples(project, evaluation),
        usage_of(project, evaluation.source),
        bases,
        sum(makers, Counter()),
        sorted(reviewers),
        sum(rulings, Counter()),
        agreements(project, scope) if len(reviewers) > 1 else [],
        {run.name: rules_behind(project, run) for run in (evaluation.source, baseline) if run},
    )


def _left_by_each_filter(project: Project, cohort: Cohort) -> list[int]:
    patients = [one for one in patients_with_answers(project, cohort.questions) if one.note_count]
    return [len(Cohort("", cohort.filters[: last + 1]).among(patients)) for last in range(len(cohort.filters))]


def _samples(project: Project, evaluation: Evaluation) -> list[Drawn]:
    drawn, named = [], (evaluation.scope.sample or "").strip().casefold()
    for sample in list_samples(project):
        members = list_members(project, sample)
        cases = {member[:2] for member in members}
        scored = (case for result in evaluation.scored if sample.asks(result.question) for case in result.card.cases)
        if sample.name.casefold() == named if named else any((c.patient_id, c.note_id) in cases for c in scored):
            drawn.append(Drawn(sample, round(sum(member.weight for member in members))))
    return drawn
