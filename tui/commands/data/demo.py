from pathlib import Path

import click

from chartsift.store.demo.build import build_demo
from chartsift.tui.commands.data import open as open_


@click.command()
@click.option(
    "--path", type=click.Path(dir_okay=False, path_type=Path), help="Where to keep it.  [default: your data folder]"
)
def command(path: Path | None) -> None:
    """Build a project of synthetic charts, and open it."""
    click.get_current_context().invoke(open_.command, path=build_demo(path))
