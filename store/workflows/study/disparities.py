"""Who has the outcome and who has not: the table of characteristics, and the odds by each factor."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from importlib.util import find_spec
from typing import TYPE_CHECKING, Any

import msgspec

from chartsift.engine.errors import ChartsiftError
from chartsift.engine.questions.open_types import Number
from chartsift.engine.questions.types import AnswerType
from chartsift.engine.study.cells import as_number, level_key
from chartsift.engine.study.characteristics import Characteristic, characteristic
from chartsift.engine.study.filters import known_column
from chartsift.engine.study.variables import MOST_LEVELS, Levels, Numbers, Variable, levels_of, variable_of
from chartsift.store.corpus.patients import DATES, patient_columns
from chartsift.store.project import Project
from chartsift.store.workflows.progress import Listener, Progress, unheard
from chartsift.store.workflows.study.outcome import Outcome, questions_among
from chartsift.store.workflows.study.plan import Factor, StudyPlan
from chartsift.store.workflows.study.quality import measure

if TYPE_CHECKING:
    from chartsift.engine.study.odds import Model

ANY_OTHER = "any other"
# The published study's reference levels. Where a factor has none of them, its largest level is the reference.
_USUAL_REFERENCES = {"white", "non-hispanic white", "english", "female", "not met", "never", "absent"}


@dataclass(frozen=True)
class FactorOdds:
    """A factor's model without and with the covariates. The two are the same where there are none."""

    unadjusted: "Model"
    adjusted: "Model"
    is_pooled: bool = False
    """Every level but the reference is taken as one."""


@dataclass(frozen=True)
class Disparities:
    quality: Outcome
    variables: dict[str, Variable]
    """Each has a value for every patient of the denominator, in its order."""
    characteristics: list[Characteristic]
    too_varied: list[str]
    covariates: tuple[str, ...]
    odds: list[FactorOdds]

    def as_json(self) -> dict[str, Any]:
        tables = {"characteristics": self.characteristics, "too_varied": self.too_varied, "odds": self.odds}
        return {**self.quality.as_json(), **msgspec.to_builtins(tables)}


def study(project: Project, plan: StudyPlan, *, progress: Listener = unheard) -> Disparities:
    return find_disparities(project, plan, measure(project, plan, progress=progress), progress=progress)


def find_disparities(
    project: Project, plan: StudyPlan, quality: Outcome, *, progress: Listener = unheard
) -> Disparities:
    if not find_spec("statsmodels"):
        raise ChartsiftError("Disparities need SciPy and statsmodels. In the clone, run: pip install '.[stats]'")
    if not quality.denominator:
        needed = f"a known {quality.plan.outcome.column}" if quality.plan.outcome else "a diagnosis date"
        raise ChartsiftError(f"No patient of {quality.plan.cohort} has {needed}, so there is no one to compare")
    outcome = [patient.patient_id not in quality.gaps for patient in quality.denominator]
    variables = _variables(quality, patient_columns(project), plan.factors or ())
    variables |= {id_: _answers(quality, id_, type_) for id_, type_ in questions_among(project, plan.columns).items()}
    own = quality.plan.outcome and quality.plan.outcome.column
    too_varied = [name for name, each in variables.items() if isinstance(each, Levels) and each.is_too_varied]
    usable = [
        name
        for name, each in variables.items()
        if name not in (*DATES, "split", own, *too_varied) and len(set(each.values) - {None}) > 1
    ]
    described, factors = plan.characteristics or usable, plan.factors_among(usable)
    for name in (*described, *(factor.column for factor in factors)):
        if (name if name in variables else known_column(name, variables)) in too_varied:
            raise ChartsiftError(f"{name} has more than {MOST_LEVELS} levels. Import it again with them grouped")
    covariates = tuple(
        name if name in variables else known_column(name, variables) for name in plan.covariates_among(usable)
    )
    odds: list[FactorOdds] = []
    for done, factor in enumerate(factors):
        progress(Progress(done, len(factors), "factors"))
        others = [variables[name] for name in covariates if name != factor.column]
        odds += _odds(variables[factor.column], factor, others, outcome)
    table = [characteristic(variables[name], outcome) for name in described]
    unlisted = [] if plan.characteristics else [name for name in too_varied if name not in DATES]
    return Disparities(quality, variables, table, unlisted, covariates, odds)


def _variables(quality: Outcome, columns: Sequence[str], factors: Sequence[Factor]) -> dict[str, Variable]:
    """A column of numbers that is given a reference level is a column of codes."""
    coded = {factor.column for factor in factors if factor.reference}
    return {
        name: (levels_of if name in coded else variable_of)(name, [one.cell(name) for one in quality.denominator])
        for name in columns
    }


def _answers(quality: Outcome, id_: str, type_: AnswerType) -> Variable:
    cells = [one.cell(id_) for one in quality.denominator]
    return Numbers(id_, list(map(as_number, cells))) if isinstance(type_, Number) else levels_of(id_, cells)


def _odds(
    variable: Variable, factor: Factor, covariates: Sequence[Variable], outcome: list[bool]
) -> Iterator[FactorOdds]:
    # NumPy is slow to import, and the quality measure does without it.
    from chartsift.engine.study.odds import odds_by

    reference = _reference(variable, factor.reference) if isinstance(variable, Levels) else None
    versions = [variable]
    if isinstance(variable, Levels) and len(variable.counts) > 2:
        versions.append(Levels(variable.name, [v if v in (None, reference) else ANY_OTHER for v in variable.values]))
    for version in versions:
        unadjusted = odds_by(version, reference, [], outcome)
        adjusted = odds_by(version, reference, covariates, outcome) if covariates else unadjusted
        yield FactorOdds(unadjusted, adjusted, is_pooled=version is not variable)


def _reference(variable: Levels, asked: str) -> str:
    levels = [level for level, _ in variable.counts.most_common()]
    if len(levels) < 2:
        raise ChartsiftError(f"{variable.name} cannot be a factor: it has fewer than two levels in this cohort")
    wanted = {level_key(asked)} if asked else _USUAL_REFERENCES
    found = next((level for level in levels if level_key(level) in wanted), None)
    if asked and not found:
        raise ChartsiftError(f"No patient of the cohort has {variable.name} {asked!r}. They have: {', '.join(levels)}")
    return found or levels[0]
