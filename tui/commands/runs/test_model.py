import click

from chartsift.engine.llm.endpoint import Endpoint
from chartsift.tui.commands.options.model import endpoint_options
from chartsift.tui.console import say


@click.command()
@endpoint_options
def command(endpoint: Endpoint | None, hosts: tuple[str, ...]) -> None:
    """Test a model's endpoint with one made-up chart."""
    if not endpoint:
        raise click.UsageError("Name the model with --model and --base-url")
    # Listing the commands imports each of them, and the SDK is slow to import.
    from chartsift.store.workflows.runs.check_endpoint import check_endpoint

    say(check_endpoint(endpoint, hosts))
