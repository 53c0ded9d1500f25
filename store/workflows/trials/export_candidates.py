"""Candidates as a spreadsheet: the list of patients to call or, with note text, the investigator's sheet."""

from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

from chartsift.engine.errors import ChartsiftError
from chartsift.engine.plurals import counted
from chartsift.engine.trials.outlook import TO_CHECK, Mark
from chartsift.store.corpus.notes import get_note
from chartsift.store.project import Project
from chartsift.store.workflows.progress import Listener, unheard
from chartsift.store.workflows.trials.cases import answers_of_row, misgivings_of_row
from chartsift.store.workflows.trials.clinic import Match, clinic, matches_in
from chartsift.store.workflows.trials.grid import Row, TrialGrid, View
from chartsift.store.workflows.trials.ranking import trial_grid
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
    Mark.ASK: "ask at the visit",
    Mark.UNASKED: "not asked",
    Mark.AGAINST: "excludes",
}
_MORE = ("to_ask", "eligible_from", "hospice", "status", "appointments")
_WHY = "why_not_excluded"


def export_candidates(
    project: Project,
    out: Path,
    trial_id: str | None = None,
    *,
    all_trials: bool = False,
    view: View = View.CANDIDATES,
    source: str | None = None,
    cohort: str | None = None,
    this_week: bool = False,
    with_text: bool = False,
    force: bool = False,
    progress: Listener = unheard,
) -> str:
    """Returns an account for the user."""
    if not (write := _WRITERS.get(out.suffix.lower())):
        raise ChartsiftError(f"{out.name} does not end in .csv or .xlsx")
    with whole_file(project, out, force=force) as scratch:
        if all_trials:
            grids, matches = clinic(project, views=(view,), this_week=this_week, cohort=cohort)
        else:
            grids = [trial_grid(project, trial_id, source=source, cohort=cohort)]
            if not grids[0].run:
                raise ChartsiftError(f"{grids[0].trial.id} has not been screened yet")
            matches = matches_in(project, grids, (view,), this_week=this_week)
        write(
            _sheet(project, matches)
            if with_text
            else _by_patient(project, matches)
            if all_trials
            else _by_rank(project, grids[0], matches),
            scratch,
        )
    patients = counted(len({match.row.patient_id for match in matches}), "patient")
    account = f"Wrote {patients} for {counted(len(grids), 'trial') if all_trials else grids[0].trial.id} to {out}"
    pending = max(grid.pending for grid in grids)
    return account + (f". Screen again: answers are missing or stale for {pending:,}" if pending else "")


def _by_rank(project: Project, grid: TrialGrid, matches: Sequence[Match]) -> Iterator[list[str]]:
    yield [
        *("rank", "patient_id", "outlook", "news", "excluded_by", "to_check", "trial", "as_of"),
        *(f"{column.name}: {column.text}" for column in grid.columns),
        *_MORE,
        _WHY,
    ]
    for rank, match in enumerate(matches, 1):
        row = match.row
        cells = (_said(row, index) for index in range(len(row.marks)))
        about = *_outlook(match), grid.trial.id, str(grid.as_of or "")
        yield [str(rank), row.patient_id, *about, *cells, *_more(match), _why_not_excluded(project, match)]


def _by_patient(project: Project, matches: Sequence[Match]) -> Iterator[list[str]]:
    yield [
        "patient_id",
        "trial",
        "outlook",
        "news",
        "excluded_by",
        "to_check",
        *_MORE,
        "as_of",
        "disease",
        "title",
        _WHY,
    ]
    why = {id(match): _why_not_excluded(project, match) for match in _trial_by_trial(matches)}
    for match in matches:
        grid = match.grid
        about = str(grid.as_of or ""), "; ".join(grid.disease or ()), grid.trial.title
        yield [match.row.patient_id, grid.trial.id, *_outlook(match), *_more(match), *about, why[id(match)]]


def _sheet(project: Project, matches: Sequence[Match]) -> Iterator[list[str]]:
    """Each candidate's criteria, and last among them the checklist for the visit."""
    blocks = {id(m): list(_lines(project, m)) for m in _trial_by_trial(matches)}
    yield [
        "patient_id",
        "trial",
        "outlook",
        "criterion",
        "role",
        "wording",
        "finding",
        "value",
        "date",
        "quote",
        "reason",
        _WHY,
    ]
    for match in matches:
        yield from blocks[id(match)]


def _lines(project: Project, match: Match) -> Iterator[list[str]]:
    grid, row, _ = match
    answers, outlook = answers_of_row(project, grid, row), ", ".join(filter(None, [row.outlook, row.remarks]))
    why = misgivings_of_row(project, grid, row)
    for index in sorted(range(len(answers)), key=lambda index: row.marks[index] == Mark.ASK):
        column, answer = grid.columns[index], answers[index]
        found = answer.evidence if answer else ()
        cited = [evidence for evidence in found if evidence.cited]
        quotes = (each.quote(get_note(project, row.patient_id, each.note_id, each.revision)) for each in cited)
        yield [
            *(row.patient_id, grid.trial.id, outlook, column.name, column.role, column.text, _said(row, index)),
            "\n".join(each.value for each in cited).strip(),
            "\n".join(str(each.date or "") for each in cited).strip(),
            "\n".join(" ".join(quote.split()) for quote in quotes),
            answer.reason if answer else "",
            why.get(index, ""),
        ]


def _trial_by_trial(matches: Sequence[Match]) -> list[Match]:
    """Each trial has a screener to build."""
    return sorted(matches, key=lambda match: match.grid.trial.id)


def _why_not_excluded(project: Project, match: Match) -> str:
    grid, row, _ = match
    return "; ".join(
        f"{grid.columns[index].name}: {why}" for index, why in misgivings_of_row(project, grid, row).items()
    )


def _said(row: Row, index: int) -> str:
    return _WORDS[row.marks[index]] + (" (label)" if index in row.labels else "")


def _outlook(match: Match) -> list[str]:
    grid, row, _ = match
    return [row.outlook, grid.news(row), *(" ".join(grid.names(row, marks)) for marks in ([Mark.AGAINST], TO_CHECK))]


def _more(match: Match) -> list[str]:
    grid, row, appointments = match
    flags = str(row.eligible_from or ""), "yes" if row.in_hospice else "", str(row.entry or "")
    return [" ".join(grid.names(row, [Mark.ASK])), *flags, " ".join(map(str, appointments))]
