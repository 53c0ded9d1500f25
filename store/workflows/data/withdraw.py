"""Withdrawing a patient from the study."""

from msgspec.structs import replace

from chartsift.engine.errors import ChartsiftError
from chartsift.store.answers.imported_labels import ids_by_loose_form
from chartsift.store.corpus.admission import loosely
from chartsift.store.corpus.cohorts import list_cohorts, put_cohort
from chartsift.store.corpus.withdrawal import delete_patient, holdings, needs_scrubbing, scrub
from chartsift.store.project import Project
from chartsift.store.workflows.progress import Listener, Progress, unheard

_SHOWN = {"notes": "notes", "fact_rows": "rows", "answers": "answers and labels", "exchanges": "model calls"}


def at_stake(project: Project, patient_id: str) -> str:
    """What withdrawing a patient would delete."""
    held = holdings(project, patient_id)
    if not (held or needs_scrubbing(project)):
        near = ids_by_loose_form(project).get(loosely(patient_id))
        raise ChartsiftError(f"The project has no patient {patient_id}{f', but has {near}' if near else ''}")
    return ", ".join(f"{noun}: {held.get(table, 0):,}" for table, noun in _SHOWN.items())


def withdraw(project: Project, patient_id: str, *, progress: Listener = unheard) -> str:
    """Returns an account for the user. If it is interrupted, giving it again finishes it."""
    deleted = at_stake(project, patient_id)
    progress(Progress(0, 1, "patient"))
    if not holdings(project, patient_id):
        return finish_withdrawal(project)
    _strike_from_cohorts(project, patient_id)
    delete_patient(project, patient_id)
    scrub(project)
    return (
        f"Withdrew patient {patient_id} ({deleted})."
        " Exports, packets, backups and the imported files still hold what they held"
    )


def finish_withdrawal(project: Project, *, progress: Listener = unheard) -> str:
    """Wipes what a withdrawal that failed part way left in the file."""
    scrub(project)
    return "Finished a withdrawal that had stopped part way"


def _strike_from_cohorts(project: Project, patient_id: str) -> None:
    """A cohort may list its patients by id."""
    for cohort in list_cohorts(project):
        filters = tuple(
            replace(each, values=tuple(value for value in each.values if value.casefold() != patient_id.casefold()))
            if each.column == "patient_id" and not each.is_ordering
            else each
            for each in cohort.filters
        )
        put_cohort(project, replace(cohort, filters=filters))
