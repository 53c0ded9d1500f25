import json
from pathlib import Path

import click

from chartsift.engine.errors import ChartsiftError
from chartsift.store.answers.members import names_to_filter
from chartsift.store.project import Project
from chartsift.store.report.sections.quality import flow_table, measure_table, no_score_table
from chartsift.store.workflows.study.cohorts import read_outcome
from chartsift.store.workflows.study.disparities import Disparities, find_disparities
from chartsift.store.workflows.study.outcome import Outcome
from chartsift.store.workflows.study.plan import read_columns, read_days, read_factors, read_target
from chartsift.store.workflows.study.quality import Quality, measure
from chartsift.tui.commands.options.study import cohort_option, plan_with, run_option
from chartsift.tui.console import json_option, print_grids, progress_bar, project_argument


@click.command()
@project_argument
@cohort_option
@click.option(
    "--outcome", metavar="FILTER", help='A criterion, or a filter such as "EF < 40".  [default: ECOG is documented]'
)
@click.option("--window", metavar="DAYS", help="The last day after diagnosis that counts.  [default: 60]")
@click.option("--target", metavar="PERCENT", help="The share to reach.  [default: 75]")
@click.option(
    "--factor",
    multiple=True,
    metavar="COLUMN[=REFERENCE]",
    help="A factor to model; repeat it, or use commas.  [default: race, ethnicity, language, sex, marital status]",
)
@click.option(
    "--adjust", multiple=True, metavar="COLUMN", help="Covariates, or none.  [default: age, sex, comorbidity]"
)
@click.option("--describe", multiple=True, metavar="COLUMN", help="The characteristics to compare.  [default: all]")
@run_option
@click.option("--measure-only", is_flag=True, help="Leave out the disparities, which need the stats extra.")
@json_option
def command(
    path: Path,
    cohort: str | None,
    outcome: str | None,
    window: str | None,
    target: str | None,
    factor: tuple[str, ...],
    adjust: tuple[str, ...],
    describe: tuple[str, ...],
    run: str | None,
    measure_only: bool,
    as_json: bool,
) -> None:
    """The study of an outcome: flow, its share, characteristics, odds ratios and forest plot.

    A question's id can stand wherever a column can. Settings saved in the app take the place of the defaults.
    """
    with Project(path) as project:
        columns = names_to_filter(project)
        plan = plan_with(
            project,
            cohort=cohort,
            run=run,
            outcome=read_outcome(project, outcome or ""),
            days=None if window is None else read_days(window),
            target=None if target is None else read_target(target),
            factors=read_factors(",".join(factor), columns),
            covariates=read_columns(",".join(adjust), columns),
            characteristics=read_columns(",".join(describe), columns),
        )
        with progress_bar("Measuring") as progress:
            quality = measure(project, plan, progress=progress)
        try:
            disparities = None if measure_only else find_disparities(project, plan, quality)
        except ChartsiftError:
            # The measure stands without them.
            _print(quality, None, as_json)
            raise
    _print(quality, disparities, as_json)


def _print(quality: Outcome, disparities: Disparities | None, as_json: bool) -> None:
    if as_json:
        click.echo(json.dumps((disparities or quality).as_json(), indent=2))
        return
    unexplained = [no_score_table(quality)] if isinstance(quality, Quality) and quality.gaps else []
    print_grids([flow_table(quality), measure_table(quality), *unexplained])
    if disparities:
        from chartsift.tui.views.forest import disparity_tables

        print_grids(disparity_tables(disparities))
