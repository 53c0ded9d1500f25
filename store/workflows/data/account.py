"""The account of an import: every row read is added, already there or rejected."""

import csv
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path

from chartsift.engine.errors import ChartsiftError
from chartsift.store.corpus.admission import WITHDRAWN
from chartsift.store.project import Project
from chartsift.store.readers.rows import Rejection
from chartsift.store.writers.cells import guarded
from chartsift.store.writers.whole_file import whole_file

REJECTIONS_KEPT = 500

_HEADER = "file,line,cause"

RejectionLog = Callable[[Rejection], object]


@dataclass
class ImportReport:
    noun: str
    added: int = 0
    updated: int = 0
    already_there: int = 0
    rejected_count: int = 0
    rejected: list[Rejection] = field(default_factory=list)
    """The first of them, since a file may hold a million."""
    of_withdrawn: int = 0
    """How many of them were a withdrawn patient's."""
    skipped: Counter[str] = field(default_factory=Counter)
    """Rows that rightly gave nothing of their own, by what they were."""
    remarks: list[str] = field(default_factory=list)
    dry_run: bool = False

    def reject(self, rejection: Rejection, log: RejectionLog | None = None) -> None:
        self.rejected_count += 1
        self.of_withdrawn += rejection.cause == WITHDRAWN
        if len(self.rejected) < REJECTIONS_KEPT:
            self.rejected.append(Rejection(rejection.place, rejection.cause))
        if log:
            log(rejection)

    @property
    def read(self) -> int:
        return self.added + self.updated + self.already_there + self.rejected_count + self.skipped.total()

    def __str__(self) -> str:
        counts = [f"{self.read:,} read", f"{self.added:,} added"]
        counts += [f"{self.updated:,} updated"] if self.updated else []
        counts += [f"{self.already_there:,} already there", f"{self.rejected_count:,} rejected"]
        others = [f"  {what}: {rows:,}" for what, rows in self.skipped.items() if rows]
        others += [f"  Rejected as their patient was withdrawn: {self.of_withdrawn:,}"] if self.of_withdrawn else []
        title = f"{self.noun}, in a dry run that changed nothing" if self.dry_run else self.noun
        return "\n".join([f"{title}: {', '.join(counts)}", *others, *(f"  {line}" for line in self.remarks)])


@contextmanager
def rejection_log(project: Project, out: Path | None, inputs: Sequence[Path]) -> Iterator[RejectionLog | None]:
    """Lists every rejected row in a CSV file, if one is named. It holds places and causes, and no note text."""
    if not out:
        yield None
        return
    if out.is_file() and not _is_earlier_list(out):
        raise ChartsiftError(f"{out} exists, and is no list of rejected rows. Choose another name")
    with (
        whole_file(project, out, force=True, inputs=inputs) as scratch,
        scratch.open("w", encoding="utf-8-sig", errors="replace", newline="") as file,
    ):
        writer = csv.writer(file)
        writer.writerow(_HEADER.split(","))
        yield lambda row: writer.writerow((guarded(row.place.file), row.place.line or "", guarded(row.cause)))


def _is_earlier_list(path: Path) -> bool:
    start = f"{_HEADER}\r\n".encode("utf-8-sig")
    with path.open("rb") as file:
        return file.read(len(start)) == start
