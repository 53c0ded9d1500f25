"""The study, as a report gives it: counts alone, with no list of patients."""

from dataclasses import replace

from msgspec import structs

from chartsift.engine.errors import ChartsiftError
from chartsift.engine.stats.intervals import Estimate
from chartsift.engine.study.variables import Levels
from chartsift.store.project import Project
from chartsift.store.report.document import Flow, FlowStep, Part
from chartsift.store.report.identifiers import names_patients
from chartsift.store.report.sections.disparities import characteristics_table, odds_table
from chartsift.store.report.sections.hidden_study import (
    has_small_side,
    hidden_characteristics,
    hidden_measure,
    with_shown_odds,
)
from chartsift.store.report.sections.quality import measure_table
from chartsift.store.report.small_counts import LARGEST_HIDDEN, hidden_steps, is_small
from chartsift.store.report.tables import Plot, PlotMark
from chartsift.store.workflows.progress import Listener
from chartsift.store.workflows.study.disparities import Disparities, find_disparities
from chartsift.store.workflows.study.outcome import Outcome
from chartsift.store.workflows.study.plan import saved_plan
from chartsift.store.workflows.study.quality import measure

_HIDING = (
    f"Counts of patients from 1 to {LARGEST_HIDDEN} are hidden, with every figure that would give one away."
    " A hidden count need not itself be small. Levels with a hidden count have no odds ratio, and patients who"
    " are left out of a model may go uncounted."
)


def measured(project: Project, cohort: str | None, run: str | None, progress: Listener) -> Outcome:
    """With the project's saved plan."""
    plan = saved_plan(project)
    plan = structs.replace(plan, cohort=cohort or plan.cohort, run=run or plan.run)
    return measure(project, plan, progress=progress)


def study_parts(project: Project, quality: Outcome, progress: Listener, *, small_counts: bool) -> list[Part]:
    """What cannot be worked out is left out, with the reason in its place."""
    flow = _flow(quality, small_counts)
    parts: list[Part] = [flow, measure_table(quality)] if small_counts else [_HIDING, flow, hidden_measure(quality)]
    if not small_counts and is_small(len(quality.denominator)):
        return [*parts, "The characteristics and odds ratios are hidden."]
    try:
        study = _without_names(find_disparities(project, saved_plan(project), quality, progress=progress))
    except ChartsiftError as error:
        # What follows the first sentence may list a column's values.
        return [*parts, f"The characteristics and odds ratios are left out. {str(error).partition('. ')[0]}."]
    parts.append(characteristics_table(study) if small_counts else hidden_characteristics(study))
    study = study if small_counts else with_shown_odds(study)
    return [*parts, odds_table(study), _forest(study)] if study.odds else parts


def _flow(quality: Outcome, small_counts: bool) -> Flow:
    leaving = [[(f"left out: {group.title}", len(group.patients)) for group in step.left_out] for step in quality.flow]
    kept = [step.kept for step in quality.flow]
    steps = [
        FlowStep(group.title, len(group.patients), out) for group, out in zip(kept, [*leaving[1:], []], strict=True)
    ]
    steps = steps if small_counts else hidden_steps(steps)
    shown = small_counts or not has_small_side(quality)
    steps[-1] = steps[-1]._replace(left_out=[(quality.terms.lacking, len(quality.gaps) if shown else None)])
    last = FlowStep(quality.documented.title, len(quality.documented.patients) if shown else None)
    return Flow(f"The flow of {quality.plan.cohort}", [*steps, last])


def _without_names(study: Disparities) -> Disparities:
    """In a small cohort, a column of names or record numbers passes for a characteristic with a level for each."""
    columns = (each for each in study.variables.values() if isinstance(each, Levels))
    naming = {each.name for each in columns if names_patients(each.counts.values())}
    characteristics = [each for each in study.characteristics if each.name not in naming]
    odds = [each for each in study.odds if each.adjusted.factor not in naming]
    return replace(study, characteristics=characteristics, odds=odds)


def _forest(study: Disparities) -> Plot:
    marks = [
        PlotMark(f"{factor.adjusted.factor}: {odds.level}", Estimate(odds.odds_ratio, odds.interval))
        for factor in study.odds
        for odds in factor.adjusted.odds
    ]
    kind = "Adjusted odds" if study.covariates else "Odds"
    return Plot(f"{kind} of {study.quality.terms.event}, against each reference level", marks, reference=1, log=True)
