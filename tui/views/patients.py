"""The patient table's columns and cohorts."""

from chartsift.store.corpus.cohorts import Cohort
from chartsift.store.report.tables import number
from chartsift.store.workflows.study.cohorts import PatientTable, describe_column
from chartsift.tui.display import one_line
from chartsift.tui.views.grid import Grid


def cohorts_grid(table: PatientTable) -> Grid:
    grid = Grid("Cohorts", ["Cohort", "Patients", "With notes", "Filter"])
    for cohort, members in table.members.items():
        counts = len(members), sum(bool(patient.note_count) for patient in members)
        grid.rows.append([one_line(cohort.name), *map(number, counts), one_line(cohort.definition, "muted")])
    return grid


def columns_grid(table: PatientTable, cohort: Cohort) -> Grid:
    members = table.members[cohort]
    grid = Grid(f"Columns: {cohort.name}", ["Column", "Missing", "Values"])
    for column in table.columns:
        missing = sum(not patient.cell(column) for patient in members)
        values = one_line(describe_column(members, column), "muted")
        grid.rows.append([one_line(column), number(missing), values])
    return grid
