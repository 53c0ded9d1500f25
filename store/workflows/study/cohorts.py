"""Making and removing cohorts, and looking at the patient table."""

from dataclasses import dataclass

from msgspec.structs import replace

from chartsift.engine.errors import ChartsiftError
from chartsift.engine.records import MET
from chartsift.engine.study.cells import level_key
from chartsift.engine.study.filters import Filter, parse_filters
from chartsift.engine.study.variables import Numbers, variable_of
from chartsift.store.answers.members import patients_with_answers
from chartsift.store.answers.questions import current_questions
from chartsift.store.corpus.cohorts import (
    EVERYONE,
    Cohort,
    delete_cohort,
    find_cohort,
    get_cohort,
    list_cohorts,
    put_cohort,
)
from chartsift.store.corpus.patients import DATES, Patient, patient_columns
from chartsift.store.project import Project
from chartsift.store.workflows.progress import Listener, Progress, unheard
from chartsift.store.workflows.study.plan import save_plan, saved_plan

LEVELS_NAMED = 12


@dataclass(frozen=True)
class PatientTable:
    columns: list[str]
    members: dict[Cohort, list[Patient]]
    """Everyone comes first."""


def patient_table(project: Project) -> PatientTable:
    cohorts = EVERYONE, *list_cohorts(project)
    patients = patients_with_answers(project, (id_ for cohort in cohorts for id_ in cohort.questions))
    return PatientTable(patient_columns(project), {cohort: cohort.among(patients) for cohort in cohorts})


def describe_column(patients: list[Patient], column: str) -> str:
    """The range of its dates or numbers, or else its commonest levels."""
    cells = [cell for patient in patients if (cell := patient.cell(column))]
    if column in DATES and cells:
        return f"{min(cells)} to {max(cells)}"
    if isinstance(variable := variable_of(column, cells), Numbers):
        numbers = [value for value in variable.values if value is not None]
        others = f", and {len(cells) - len(numbers):,} not numbers" if len(numbers) < len(cells) else ""
        return f"{min(numbers):,.10g} to {max(numbers):,.10g}{others}"
    counts = variable.counts
    named = [f"{level} ({count:,})" for level, count in counts.most_common(LEVELS_NAMED)]
    return ", ".join(named) + (f" and {len(counts) - LEVELS_NAMED:,} more" if len(counts) > LEVELS_NAMED else "")


def read_filters(project: Project, definition: str) -> tuple[Filter, ...]:
    types = {question.id: question.type for question in current_questions(project)}
    return parse_filters(definition, ["patient_id", *patient_columns(project)], types)


def read_outcome(project: Project, typed: str) -> Filter | None:
    """A filter, or a criterion's id alone."""
    if not typed.strip():
        return None
    is_criterion = any(
        each.is_criterion and each.id.casefold() == typed.strip().casefold() for each in current_questions(project)
    )
    filters = read_filters(project, f"{typed} = {MET}" if is_criterion else typed)
    if len(filters) > 1:
        raise ChartsiftError("An outcome is one condition, such as EF < 40")
    outcome = Cohort("outcome", filters)
    return _checked_cohort(outcome, patients_with_answers(project, outcome.questions)).filters[0]


def _checked_cohort(typed: Cohort, patients: list[Patient]) -> Cohort:
    """A value that no patient has is refused: a slip in one would leave patients out without a word."""
    filters = []
    for each in typed.filters:
        if each.is_question:
            # Its type has checked its values, and the next run may give them.
            filters.append(each)
            continue
        cells = {patient.cell(each.column) for patient in patients}
        # A value such as "Lung, NOS" may have been typed without its quotes.
        if (whole := ", ".join(each.values)) and level_key(whole) in set(map(level_key, cells)):
            each = replace(each, values=(whole,))
        filters.append(each)
        for value in () if each.is_ordering else each.values:
            alone = Filter(each.column, each.comparison.lstrip("!"), (value,))
            if not any(map(alone.test, cells)):
                raise ChartsiftError(f"No patient has {alone}. They have: {describe_column(patients, each.column)}")
        if each.is_ordering and all(each.test(cell) is None for cell in cells):
            raise ChartsiftError(f"{each} cannot be tested on: {describe_column(patients, each.column)}")
    return Cohort(typed.name, tuple(filters))


def add_cohort(
    project: Project, name: str, definition: str, *, force: bool = False, progress: Listener = unheard
) -> str:
    """Returns an account for the user."""
    typed = Cohort(name.strip(), read_filters(project, definition))
    patients = patients_with_answers(project, typed.questions)
    progress(Progress(len(patients), None, "patients"))
    cohort, known = _checked_cohort(typed, patients), find_cohort(project, name)
    if not cohort.name or known == EVERYONE:
        raise ChartsiftError(f"A cohort needs a name, other than {EVERYONE.name}")
    if known and known.filters != cohort.filters and not force:
        raise ChartsiftError(f"The cohort {known.name} is already {known.definition}. Edit it, or give --force")
    put_cohort(project, replace(cohort, name=known.name) if known else cohort)
    return f"Cohort {cohort.name}: {len(cohort.among(patients)):,} of {len(patients):,} patients"


def remove_cohort(project: Project, name: str) -> str:
    cohort, plan = get_cohort(project, name), saved_plan(project)
    if cohort == EVERYONE:
        raise ChartsiftError(f"{EVERYONE.name} is the whole project, and cannot be removed")
    with project.transaction():
        delete_cohort(project, cohort)
        if plan.cohort == cohort.name:
            save_plan(project, replace(plan, cohort=EVERYONE.name))
    return f"Removed the cohort {cohort.name}, which was {cohort.definition}. Its patients are kept"
