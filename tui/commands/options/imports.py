"""The options that the import commands share."""

from pathlib import Path

import click

from chartsift.store.readers.dates import DateOrder

date_order_option = click.option(
    "--date-order",
    type=click.Choice([order.value for order in DateOrder], case_sensitive=False),
    callback=lambda _context, _option, value: value and DateOrder(value),
    help="Month or day first, for dates such as 01/02/2024.  [default: from the column]",
)
distinct_ids_option = click.option(
    "--distinct-ids", is_flag=True, help="Ids that differ only by leading zeros, as 007 and 7, are two patients."
)
dry_run_option = click.option("--dry-run", is_flag=True, help="Give the same account, and change nothing.")
rejected_option = click.option(
    "--rejected",
    metavar="FILE",
    type=click.Path(dir_okay=False, path_type=Path),
    help="List every rejected row's place and cause in a CSV file.",
)
