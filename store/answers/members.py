"""Who is in a cohort. Members are worked out when asked for, so they are never out of date."""

from collections.abc import Iterable

import msgspec

from chartsift.engine.errors import ChartsiftError
from chartsift.engine.study.filters import clash
from chartsift.store.answers.dataset import DatasetCell, entries
from chartsift.store.answers.questions import current_questions, get_question
from chartsift.store.answers.sources import Source
from chartsift.store.corpus.cohorts import Cohort, get_cohort
from chartsift.store.corpus.patients import Patient, iter_patients, patient_columns
from chartsift.store.project import Project


def names_to_filter(project: Project) -> list[str]:
    """The patient table's columns, then the questions."""
    return [*patient_columns(project), *(question.id for question in current_questions(project))]


def patients_with_answers(project: Project, question_ids: Iterable[str], run: Source | None = None) -> list[Patient]:
    """Each of these questions is one more column, which holds its value in the dataset."""
    columns, values = patient_columns(project), {}
    for id_ in set(question_ids):
        if id_ in columns:
            raise ChartsiftError(clash(id_, id_))
        values[id_] = entries(project, get_question(project, id_), run)
    patients = list(iter_patients(project))
    for patient in patients if values else ():
        patient.attributes.update(
            {id_: own.get(patient.patient_id, DatasetCell()).value for id_, own in values.items()}
        )
    return patients


def members_of(project: Project, cohort: Cohort) -> list[Patient]:
    return cohort.among(patients_with_answers(project, cohort.questions))


def in_cohort(project: Project, name: str) -> str:
    """An SQL condition on `subject.patient_id`, with no parameters. It reads the whole patient table: build it once."""
    members = [patient.patient_id for patient in members_of(project, get_cohort(project, name))]
    listed = project.execute("select quote(?)", [msgspec.json.encode(members).decode()]).fetchone()[0]
    return f"subject.patient_id in (select value from json_each({listed}))"
