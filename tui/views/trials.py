"""A trial's tables, for its screen and its commands."""

from collections.abc import Sequence
from typing import NamedTuple

from rich.text import Text

from chartsift.engine.plurals import counted
from chartsift.engine.trials.outlook import Mark, Outlook, Weight, checks_in
from chartsift.store.report.tables import number
from chartsift.store.trials.log import LogEntry
from chartsift.store.workflows.trials.clinic import Clinic, Match
from chartsift.store.workflows.trials.columns import Column
from chartsift.store.workflows.trials.grid import Row, TrialGrid, View
from chartsift.tui.display import one_line
from chartsift.tui.views.grid import Grid


class Look(NamedTuple):
    sign: str
    style: str
    meaning: str


LOOKS: dict[str, Look] = {
    Mark.FITS: Look("✓", "good", "fits"),
    Mark.CLEAR: Look("·", "muted", "no sign of this exclusion"),
    Mark.SILENT: Look("○", "caution", "check: the chart does not say"),
    Mark.UNDECIDED: Look("?", "muted", "check: unknown or failed"),
    Mark.DOUBT: Look("×", "caution", "check: against, but cannot exclude"),
    Mark.AGED: Look("«", "caution", "check: against, on old evidence"),
    Mark.OUTDATED: Look("!", "caution", "check: the label is old"),
    Mark.PENDING: Look("…", "muted", "check: not screened as it now stands"),
    Mark.BLIND: Look("b", "muted", "hidden while under double review"),
    Mark.ASK: Look("v", "muted", "ask at the visit"),
    Mark.UNASKED: Look("-", "faint", "not asked: no sign of the disease"),
    Mark.AGAINST: Look("✗", "bad", "excludes"),
}
OUTLOOK_STYLES = {Outlook.LIKELY: "met", Outlook.POSSIBLE: "", Outlook.NO_SIGN: "muted", Outlook.EXCLUDED: "bad"}
VIEWS = {
    View.RANKED: "From likely eligible to excluded",
    View.CANDIDATES: "Likely and possible",
    View.CHANGES: "New or changed since the screening before",
    View.OLD_LABELS: "With a label older than new evidence",
    View.WAITING: "Eligible after a washout",
    View.SETTLED: "Settled in the pre-screening log",
    View.NO_SIGN: "With no sign of the trial's disease",
    View.EXCLUDED: "Excluded",
}
_SIGNS = str.maketrans({mark: look.sign for mark, look in LOOKS.items()})


def outlook_text(outlook: Outlook) -> Text:
    return Text(outlook, OUTLOOK_STYLES[outlook])


def tally(grid: TrialGrid) -> Text:
    parts = [Text.assemble(f"{grid.counts[outlook]:,} ", outlook_text(outlook)) for outlook in Outlook]
    if grid.previous:
        parts.append(Text.assemble(f"{len(grid.rows_in(View.CHANGES)):,} ", ("new or changed", "accent")))
    if settled := len(grid.rows_in(View.SETTLED)):
        parts.append(Text(f"{settled:,} settled"))
    if old := len(grid.with_old_labels):
        parts.append(Text.assemble(f"{old:,} ", ("with old labels", "caution")))
    return Text(", ").join(parts)


def disease_line(grid: TrialGrid) -> Text | None:
    if grid.disease is None:
        return None
    whose = "as you named it" if grid.trial.disease is not None else "as found in the trial"
    taken = f"Disease, {whose}: {' or '.join(grid.disease)}"
    return one_line(taken if grid.disease else "No disease was taken, so no one is listed apart", "muted")


def clinic_line(clinic: Clinic) -> Text:
    patients = counted(len({match.row.patient_id for match in clinic.matches}), "patient")
    days = " and ".join(sorted({str(grid.as_of) for grid in clinic.grids if grid.as_of}))
    line = Text(f"{patients} for {counted(len(clinic.grids), 'trial')}" + (f", as of {days}" if days else ""))
    if pending := max(grid.pending for grid in clinic.grids):
        line.append(f". Screen again: stale for {counted(pending, 'patient')}", "caution")
    return line


def clinic_table(matches: Sequence[Match], width: int) -> Grid:
    table = Grid("Trials by patient", ["Patient", "Next visit", "Trial", "Outlook", "To check", ""])
    for grid, row, appointments in matches:
        who = map(one_line, (row.patient_id, appointments[0] if appointments else "", grid.trial.id))
        about = shortened(". ".join(filter(None, [row.remarks, grid.trial.title])), width)
        table.rows.append([*who, outlook_text(row.outlook), number(checks_in(row.marks)), about])
    return table


def log_table(entries: Sequence[LogEntry]) -> Grid:
    rows = [list(map(one_line, (e.made_at[:16], e.reviewer, e.patient_id, e.trial, e, e.comment))) for e in entries]
    return Grid("Pre-screening log", ["When", "Who", "Patient", "Trial", "Status", "Comment"], rows)


def shortened(text: str, width: int) -> Text:
    line = one_line(text)
    line.truncate(width, overflow="ellipsis")
    return line


def criteria_table(columns: Sequence[Column], understood: Sequence[bool], width: int) -> Grid:
    rows = [
        [
            one_line(column.name),
            Text(column.role),
            Text("" if column.weight is Weight.ORDINARY else column.weight, "accent"),
            Text("yes" if is_read else "no", "good" if is_read else "muted"),
            shortened(column.text, width),
        ]
        for column, is_read in zip(columns, understood, strict=True)
    ]
    return Grid("Criteria", ["", "Role", "Marked", "Understood", "Criterion"], rows)


def patients_table(grid: TrialGrid, rows: Sequence[Row], title: str) -> Grid:
    split = sum(column.role == "inclusion" for column in grid.columns)
    order = sorted(range(len(grid.columns)), key=lambda index: grid.columns[index].role == "exclusion")
    table = Grid(title, ["Patient", "Outlook", "News", "To check", "Inclusions", "Exclusions", "Excluded by", ""])
    for row in rows:
        signs = "".join(row.marks[index] for index in order).translate(_SIGNS)
        cells = signs[:split], signs[split:], " ".join(grid.names(row, [Mark.AGAINST])), row.remarks
        who = one_line(row.patient_id), outlook_text(row.outlook), Text(grid.news(row))
        table.rows.append([*who, number(checks_in(row.marks)), *map(one_line, cells)])
    used = {mark for row in rows for mark in row.marks}
    table.caption = "\n".join(f"{look.sign} {look.meaning}" for mark, look in LOOKS.items() if mark in used)
    return table


def funnel_table(grid: TrialGrid, width: int) -> Grid:
    """After the first two rows, each is a step of `grid.funnel`."""
    everyone, apart, blank = len(grid.rows), grid.counts[Outlook.NO_SIGN], [Text()] * 3
    table = Grid("Funnel", ["", "Removes", "Left", "In all", "Alone", "Check", "Criterion"])
    table.rows.append([Text(), Text(justify="right"), number(everyone), *blank, Text("All patients", "bold")])
    table.rows.append([Text(), number(apart), number(everyone - apart), *blank, Text("No sign: listed apart", "muted")])
    for step in grid.funnel:
        column = grid.columns[step.column]
        figures = (step.removes, step.left, step.excludes, step.alone, step.to_check)
        cells = [number(figure, tone="" if figure else "muted") for figure in figures]
        table.rows.append([one_line(column.name, "accent"), *cells, shortened(column.text, width)])
    table.caption = (
        "Each criterion removes the most of those left. In all: those it excludes, with or without another."
        " Alone: those who would be candidates but for it. Check: candidates with it still to check."
    )
    return table


def changes_table(grid: TrialGrid) -> Grid:
    rows = [
        [
            one_line(change.row.patient_id),
            outlook_text(change.was) if change.was else Text("new", "accent"),
            outlook_text(change.row.outlook),
            one_line(" ".join(grid.columns[index].name for index in change.columns)),
        ]
        for change in grid.changes.values()
        if not grid.is_settled(change.row)
    ]
    since = f"the screening as of {grid.previous.as_of}" if grid.previous else "the screening before"
    return Grid(f"New or changed since {since}", ["Patient", "Was", "Now", "Differs on"], rows)


def old_labels_table(grid: TrialGrid) -> Grid:
    rows = [
        [one_line(row.patient_id), one_line(grid.columns[index].name), outlook_text(row.outlook), Text(label.outdated)]
        for row in grid.with_old_labels
        for index, label in row.labels.items()
        if label.outdated
    ]
    return Grid("Labels to look at again", ["Patient", "Criterion", "Now", "Because"], rows)


def advice(grid: TrialGrid) -> Text | None:
    """What to do next on the trials screen."""
    if not grid.columns:
        return Text.assemble("This trial lists no criteria. Press ", ("t", "key"), " for another.")
    if not grid.run:
        return Text.assemble("Not screened yet. Press ", ("ctrl+r", "key"), " to screen.")
    if grid.pending:
        stale = f"Answers are missing or stale for {counted(grid.pending, 'patient')}."
        return Text.assemble((stale, "caution"), " Press ", ("ctrl+r", "key"), " to screen.")
    if not grid.as_of:
        return Text.assemble("This is as of each latest note. Press ", ("ctrl+r", "key"), " to screen as of a day.")
    for index, column in enumerate(grid.columns):
        marks = (row.marks[index] for row in grid.rows if index not in row.labels)
        if column.weight is Weight.DEFINING and set(marks) == {Mark.UNDECIDED}:
            unread = f"{one_line(column.name)} defines the trial, and is unknown for everyone."
            return Text.assemble((unread, "caution"), " Press ", ("ctrl+e", "key"), " on it to edit.")
    return None
