"""What the performance-status commands share."""

from typing import Any

import click
from msgspec.structs import replace

from chartsift.store.project import Project
from chartsift.store.workflows.study.plan import StudyPlan, saved_plan

cohort_option = click.option("--cohort", metavar="NAME", help="A cohort, or everyone.  [default: the study's]")
run_option = click.option(
    "--run", metavar="NAME", help="Whose answers to use where there is no gold.  [default: latest]"
)


def plan_with(project: Project, **given: Any) -> StudyPlan:
    """The project's own plan, but for the options that were given."""
    return replace(saved_plan(project), **{name: value for name, value in given.items() if value is not None})
