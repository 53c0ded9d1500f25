"""The jobs under way: progress, rate and time left."""

import datetime
from typing import TYPE_CHECKING

from rich.text import Text
from textual.widgets import Static

from chartsift.tui.display import bar, one_line
from chartsift.tui.jobs import Job
from chartsift.tui.shell import Shell


class JobBar(Static):
    if TYPE_CHECKING:
        app: Shell

    DEFAULT_CSS = "JobBar { padding: 0 1; background: $surface; text-wrap: nowrap; text-overflow: ellipsis; }"

    def on_mount(self) -> None:
        self.app.jobs_moved.subscribe(self, self._draw)
        self._lines = 0
        self._draw()

    def _draw(self, _: None = None) -> None:
        jobs = self.app.jobs
        self.display = bool(jobs)
        self.update(Text("\n").join(map(_line, jobs)), layout=len(jobs) != self._lines)
        self._lines = len(jobs)


def _line(job: Job) -> Text:
    parts = [one_line(job.title, "bold")]
    if not job.progress:
        parts.append(Text("starting", "muted"))
    else:
        done, total, unit = job.progress
        parts += [bar(done / total, 12), Text(f"{done:,} of {total:,}")] if total else [Text(f"{done:,} {unit}")]
        if rate := job.rate:
            parts.append(Text(f"{rate:,.{0 if rate >= 10 else 1}f}/s", "muted"))
            if total:
                parts.append(Text(f"{datetime.timedelta(seconds=round(max(0, total - done) / rate))} left"))
    return Text("  ").join([*parts, Text.assemble(("^x", "key"), " cancel")])
