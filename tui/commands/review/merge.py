from pathlib import Path

import click

from chartsift.store.project import Project
from chartsift.store.workflows.review.merge_packet import merge_packet
from chartsift.tui.console import project_argument, say


@click.command()
@project_argument
@click.argument("packets", metavar="PACKET...", nargs=-1, required=True, type=click.Path(path_type=Path))
def command(path: Path, packets: tuple[Path, ...]) -> None:
    """Merge the labels of packets back. Merging one again adds only what is new."""
    with Project(path) as project:
        for packet in packets:
            report = merge_packet(project, packet)
            for question, case, doubt in report.flagged:
                say(f"{question} {' '.join(filter(None, case))}: {doubt}")
            say(report)
