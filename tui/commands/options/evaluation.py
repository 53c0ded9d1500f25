"""The options that the commands of evaluation share."""

import click

from chartsift.store.answers.sources import GOLD

against_option = click.option(
    "--against", metavar="SOURCE", default=GOLD, show_default=True, help="What counts as the truth."
)
