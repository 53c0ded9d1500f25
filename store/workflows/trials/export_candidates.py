"""A trial's candidates as a spreadsheet: the list of patients to call. It holds no note text."""

from collections.abc import Callable, Iterator
from pathlib import Path

from chartsift.engine.errors import ChartsiftError
from chartsift.engine.trials.outlook import TO_CHECK, Mark
from chartsift.store.project import Project
from chartsift.store.workflows.progress import Listener, unheard
from chartsift.store.workflows.trials.grid import Row, TrialGrid, View, trial_grid
from chartsift.store.writers.tables import write_csv, write_xlsx
from chartsift.store.writers.whole_file import whole_file

_WRITERS: dict[str, Callable[[Iterator[list[str]], Path], None]] = {".csv": write_csv, ".xlsx": write_xlsx}
_WORDS: dict[str, str] = {
    Mark.FITS: "fits",
    Mark.CLEAR: "no sign of it",
    Mark.SILENT: "check: not stated",
    Mark.UNDECIDED: "check: unknown",
    Mark.DOUBT: "check: against",
    Mark.AGED: "check: old evidence",
    Mark.OUTDATED: "check: old label",
    Mark.PENDING: "check: not screened",
    Mark.AGAINST: "excludes",
}


def export_candidates(
    project: Project,
    out: Path,
    trial_id: str | None = None,
    *,
    view: View = View.CANDIDATES,
    source: str | None = None,
    cohort: str | None = None,
    force: bool = False,
    progress: Listener = unheard,
) -> str:
    """Returns an account for the user."""
    if not (write := _WRITERS.get(out.suffix.lower())):
        raise ChartsiftError(f"{out.name} does not end in .csv or .xlsx")
    with whole_file(project, out, force=force) as scratch:
        grid = trial_grid(project, trial_id, source=source, cohort=cohort)
        if not grid.run:
            raise ChartsiftError(f"{grid.trial.id} has not been screened yet")
        rows = grid.rows_in(view)
        write(_table(grid, rows), scratch)
    account = f"Wrote {len(rows):,} patient{'' if len(rows) == 1 else 's'} for {grid.trial.id} to {out}"
    return account + (f". Screen again: answers are missing or stale for {grid.pending:,}" if grid.pending else "")


def _table(grid: TrialGrid, rows: list[Row]) -> Iterator[list[str]]:
    yield [
        *("rank", "patient_id", "outlook", "news", "excluded_by", "to_check", "trial", "as_of"),
        *(f"{column.name}: {column.text}" for column in grid.columns),
    ]
    for rank, row in enumerate(rows, 1):
        yield [
            *(str(rank), row.patient_id, row.outlook, grid.news(row)),
            *(" ".join(grid.names(row, marks)) for marks in ([Mark.AGAINST], TO_CHECK)),
            *(grid.trial.id, str(grid.as_of or "")),
            *(_WORDS[mark] + (" (label)" if index in row.labels else "") for index, mark in enumerate(row.marks)),
        ]
