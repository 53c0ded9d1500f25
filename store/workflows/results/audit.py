"""Auditing the screened-out: a random sample of the cases answered by silence, and what its review says of the rest."""

from collections import defaultdict
from dataclasses import dataclass
from enum import StrEnum
from itertools import count

from chartsift.engine.errors import ChartsiftError
from chartsift.engine.questions.question import Question
from chartsift.engine.records import NOT_MET, UNKNOWN, Basis, Case
from chartsift.engine.stats.intervals import Estimate
from chartsift.engine.stats.missed import Checked, missed_share, upper_bound
from chartsift.store.answers.log import get_answer
from chartsift.store.answers.questions import current_questions, get_question
from chartsift.store.answers.sources import GOLD, find_source, get_source, latest_run
from chartsift.store.project import Project
from chartsift.store.results.comparisons import Apart, compare, silent_value
from chartsift.store.review.samples import Design, Sample, find_sample, list_members, list_samples
from chartsift.store.review.scope import Scope, in_scope
from chartsift.store.workflows.progress import Listener, unheard

SIZE = 100
"""With no miss among this many, at most 3% were missed."""


class AuditOutcome(StrEnum):
    MISSED = "missed"
    RIGHT = "right"
    UNSETTLED = "unsettled"
    TO_REVIEW = "to review"


@dataclass(frozen=True)
class Audit:
    sample: Sample
    question: Question
    cases: dict[AuditOutcome, list[Case]]
    strata: list[Checked]

    @property
    def population(self) -> int:
        return sum(stratum.population for stratum in self.strata)

    @property
    def share(self) -> Estimate:
        return missed_share(self.strata)

    @property
    def estimate(self) -> float | None:
        return None if self.share.value is None else self.share.value * self.population

    @property
    def at_most(self) -> int:
        return upper_bound(self.strata)


def draw_audit(
    project: Project,
    question: str,
    *,
    size: int = SIZE,
    seed: int = 1,
    run: str | None = None,
    cohort: str | None = None,
    progress: Listener = unheard,
) -> Sample:
    from chartsift.store.workflows.review.draw_sample import draw_sample

    asked = get_question(project, question)
    id_, audited = asked.id, get_source(project, run) if run else latest_run(project)
    if audited and audited.is_run and silent_value(project, asked, audited) is None:
        raise ChartsiftError(f"Run {audited.name} answered no case of {id_} by silence, so there is nothing to audit")
    names = (f"audit-{id_}" + (f"-{number}" if number > 1 else "") for number in count(1))
    name = next(name for name in names if not find_sample(project, name))
    # The strata record what silence answered, which a later run may change.
    design = Design(size, seed, (id_,), stratified=True, basis=Basis.SILENCE, run=run, cohort=cohort)
    return draw_sample(project, name, design, progress=progress)


def list_audits(project: Project) -> list[Audit]:
    asked = {question.id for question in current_questions(project)}
    drawn = (sample for sample in list_samples(project) if sample.design.basis is Basis.SILENCE)
    return [_audit(project, sample) for sample in drawn if sample.questions[0] in asked]


def _audit(project: Project, sample: Sample) -> Audit:
    question = get_question(project, sample.questions[0])
    run, gold = find_source(project, str(sample.design.run)), get_source(project, GOLD)
    within = in_scope(project, Scope(sample.name), question)
    labels = compare(project, question, gold, gold, within)
    truths = {Case(case.patient_id, case.note_id): case.truth for case in labels.scored}
    unsettled = {*labels.apart[Apart.DISPUTED], *labels.apart[Apart.UNDECIDED]}
    cases: dict[AuditOutcome, list[Case]] = {finding: [] for finding in AuditOutcome}
    findings: defaultdict[str, list[AuditOutcome]] = defaultdict(list)
    population: defaultdict[str, float] = defaultdict(float)
    for member in list_members(project, sample):
        case = Case(member.patient_id, member.note_id)
        finding = AuditOutcome.UNSETTLED if case in unsettled else AuditOutcome.TO_REVIEW
        if case in truths:
            stored = None if member.stratum else get_answer(project, run, question, *case)
            silent = stored.answer.value if stored else member.stratum
            # Where silence left a case unknown, it is missed if it meets the criterion.
            finding = (
                AuditOutcome.RIGHT
                if truths[case] == (NOT_MET if silent == UNKNOWN else silent)
                else AuditOutcome.MISSED
            )
        cases[finding].append(case)
        findings[member.stratum].append(finding)
        population[member.stratum] += member.weight
    kinds = AuditOutcome.MISSED, AuditOutcome.RIGHT, AuditOutcome.UNSETTLED
    strata = [Checked(round(population[name]), *map(found.count, kinds)) for name, found in findings.items()]
    return Audit(sample, question, cases, strata)
