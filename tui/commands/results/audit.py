import json
import shlex
from pathlib import Path

import click

from chartsift.engine.errors import ChartsiftError
from chartsift.store.project import Project
from chartsift.store.report.sections.audits import audit_table
from chartsift.store.workflows.results.audit import SIZE, draw_audit, list_audits
from chartsift.store.workflows.results.evaluation_json import audit_json
from chartsift.tui.console import json_option, print_grids, progress_bar, project_argument, say


@click.command()
@project_argument
@click.option("--draw", "question", metavar="QUESTION", help="Draw a new audit of this question.")
@click.option("--size", type=click.IntRange(1), default=SIZE, show_default=True, help="How many cases to draw.")
@click.option("--seed", type=int, default=1, show_default=True, help="The same seed draws the same cases.")
@click.option("--run", metavar="NAME", help="The run whose silence is audited.  [default: the latest]")
@click.option("--cohort", metavar="NAME", help="Draw from this cohort alone.")
@json_option
def command(
    path: Path, question: str | None, size: int, seed: int, run: str | None, cohort: str | None, as_json: bool
) -> None:
    """Estimate how many of the patients answered by silence were missed, from a reviewed sample of them."""
    with Project(path) as project:
        if question:
            with progress_bar("Drawing") as progress:
                sample = draw_audit(project, question, size=size, seed=seed, run=run, cohort=cohort, progress=progress)
            review = shlex.join(["chartsift", "review", str(path), "--sample", sample.name])
            say(f"Drew {sample.size:,} cases. Label them with: {review}")
        audits = list_audits(project)
    if not audits:
        raise ChartsiftError("The project has no audit yet. Draw one with --draw QUESTION")
    if as_json:
        click.echo(json.dumps({audit.sample.name: audit_json(audit) for audit in audits}, indent=2))
    else:
        print_grids([audit_table(audits)])
