import datetime
import sys
from pathlib import Path

import click

from chartsift.engine.llm.endpoint import Endpoint
from chartsift.engine.llm.route import agreed_route
from chartsift.engine.llm.settings import CALLS_AT_ONCE, TIMEOUT_SECONDS, ModelSettings, Protocol, Spending
from chartsift.engine.llm.tokens import Price
from chartsift.store.answers.sources import RunSettings
from chartsift.store.project import Project
from chartsift.store.workflows.runs.run import RunRequest, run
from chartsift.tui.commands.options.model import endpoint_options
from chartsift.tui.console import progress_bar, project_argument, say

FINISHED_WITH_FAILURES = 3

_POSITIVE = click.IntRange(1)


@click.command()
@project_argument
@click.option("--name", help="A name that exists continues that run.  [default: named for its method]")
@click.option("--question", "questions", metavar="ID", multiple=True, help="Ask only this question. May be repeated.")
@click.option("--cohort", metavar="NAME", help="Ask only of this cohort's patients.")
@click.option("--sample", metavar="NAME", help="Ask only of this sample.")
@click.option("--as-of", metavar="DATE", type=click.DateTime(["%Y-%m-%d"]), help="The day that counts as now.")
@click.option(
    "--workers",
    "--concurrency",
    metavar="N",
    type=_POSITIVE,
    help=f"Processes for the rules, or calls at once for a model.  [default: one a core, or {CALLS_AT_ONCE}]",
)
@click.option("--cluster", metavar="ADDRESS", help="Run the rules on this Dask scheduler's workers.")
@endpoint_options
@click.option("--full-text", is_flag=True, help="Send the model whole charts in place of summaries.")
@click.option("--protocol", type=click.Choice(list(map(str, Protocol))), help="paper: every pair, in one word.")
@click.option("--context-tokens", metavar="N", type=_POSITIVE, help="Cut prompts to fit a context of this size.")
@click.option("--timeout", metavar="SECONDS", type=click.FloatRange(0, min_open=True), help="The wait for a reply.")
@click.option("--token-cap", metavar="N", type=_POSITIVE, help="Stop before the model has used more tokens.")
@click.option("--price", metavar="PROMPT/REPLY", help="The price of a million tokens, such as 2.50/10.")
@click.option("--try", "patients", metavar="N", type=_POSITIVE, help="Ask the model about this many patients alone.")
@click.option("--estimate", "only_estimate", is_flag=True, help="Count the calls and tokens, and send nothing.")
def command(
    path: Path,
    name: str | None,
    questions: tuple[str, ...],
    cohort: str | None,
    sample: str | None,
    as_of: datetime.datetime | None,
    workers: int | None,
    cluster: str | None,
    endpoint: Endpoint | None,
    hosts: tuple[str, ...],
    full_text: bool,
    protocol: str | None,
    context_tokens: int | None,
    timeout: float | None,
    token_cap: int | None,
    price: str | None,
    patients: int | None,
    only_estimate: bool,
) -> None:
    """Answer the questions, by the rules or with a model.

    Exits 3 if some answers failed, or the token cap left some unasked.
    """
    if not endpoint and any((full_text, protocol, context_tokens, timeout, token_cap, price, patients, only_estimate)):
        raise click.UsageError("That option is for a model, which needs both --model and --base-url")
    asked_by = Protocol(protocol or Protocol.STANDARD)
    model = ModelSettings(endpoint, full_text, asked_by, context_tokens) if endpoint else None
    spending = Spending(timeout or TIMEOUT_SECONDS, token_cap, Price.parse(price) if price else None, patients)
    settings = RunSettings(as_of.date() if as_of else None, model, cohort=cohort, sample=sample)
    request = RunRequest(name, settings, questions, workers, hosts, cluster, spending)
    with Project(path) as project:
        if only_estimate:
            click.echo(_estimate(project, request, quick=False))
            return
        if endpoint:
            route = agreed_route(endpoint, hosts)
            say(f"{endpoint.model} at {route}: {_estimate(project, request, quick=True)}")
        with progress_bar("Running") as progress:
            report = run(project, request, progress=progress)
    say(report)
    if report.failed or report.stopped:
        sys.exit(FINISHED_WITH_FAILURES)


def _estimate(project: Project, request: RunRequest, *, quick: bool) -> str:
    # It brings in the screening engine, which a run of the extractor starts sooner without.
    from chartsift.store.workflows.runs.estimate import estimate

    with progress_bar("Estimating") as progress:
        return str(estimate(project, request, quick=quick, progress=progress))
