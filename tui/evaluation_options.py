"""The options that the commands of evaluation share."""

import click

from chartsift.store.sources import GOLD

against_option = click.option(
    "--against", metavar="SOURCE", default=GOLD, show_default=True, help="What counts as the truth."
)
json_option = click.option("--json", "as_json", is_flag=True, help="Print the figures as JSON.")
