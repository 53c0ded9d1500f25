"""The performance status study, as a report gives it: counts alone, with no list of patients."""

from dataclasses import replace

from msgspec import structs

from chartsift.engine.errors import ChartsiftError
from chartsift.engine.stats.intervals import Estimate
from chartsift.store.project import Project
from chartsift.store.report.document import Flow, Part, Step
from chartsift.store.report.sections.disparities import characteristics_table, odds_table
from chartsift.store.report.sections.quality import measure_table
from chartsift.store.report.tables import Mark, Plot
from chartsift.store.workflows.progress import Listener
from chartsift.store.workflows.study.disparities import Disparities, find_disparities
from chartsift.store.workflows.study.plan import saved_plan
from chartsift.store.workflows.study.quality import Quality, measure_quality


def study_parts(project: Project, cohort: str | None, run: str | None, progress: Listener) -> list[Part]:
    """With the project's saved plan. What cannot be worked out is left out, with the reason in its place."""
    plan = saved_plan(project)
    plan = structs.replace(plan, cohort=cohort or plan.cohort, run=run or plan.run)
    quality = measure_quality(project, plan, progress=progress)
    parts: list[Part] = [_flow(quality), measure_table(quality)]
    try:
        study = _without_names(find_disparities(project, plan, quality, progress=progress))
    except ChartsiftError as error:
        return [*parts, f"The characteristics and odds ratios are left out. {error}."]
    parts.append(characteristics_table(study))
    return [*parts, odds_table(study), _forest(study)] if study.odds else parts


def _flow(quality: Quality) -> Flow:
    leaving = [[(f"left out: {group.title}", len(group.patients)) for group in step.left_out] for step in quality.flow]
    kept = [step.kept for step in quality.flow]
    steps = [Step(group.title, len(group.patients), out) for group, out in zip(kept, [*leaving[1:], []], strict=True)]
    steps[-1] = steps[-1]._replace(left_out=[("with no score", len(quality.undocumented.patients))])
    return Flow(f"The flow of {quality.plan.cohort}", [*steps, Step("With a score", quality.measure.documented)])


def _without_names(study: Disparities) -> Disparities:
    """In a small cohort, a column of names or record numbers passes for a characteristic with a level for each."""
    naming = {
        each.name
        for each in study.characteristics
        if each.levels and 2 * sum(level.all == 1 for level in each.levels.values()) > len(each.levels)
    }
    characteristics = [each for each in study.characteristics if each.name not in naming]
    odds = [each for each in study.odds if each.adjusted.factor not in naming]
    return replace(study, characteristics=characteristics, odds=odds)


def _forest(study: Disparities) -> Plot:
    marks = [
        Mark(f"{factor.adjusted.factor}: {odds.level}", Estimate(odds.odds_ratio, odds.interval))
        for factor in study.odds
        for odds in factor.adjusted.odds
    ]
    kind = "Adjusted odds" if study.covariates else "Odds"
    return Plot(f"{kind} of a documented score, against each reference level", marks, reference=1, log=True)
